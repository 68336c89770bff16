//===- AttrExporter.cpp - MLIR attributes as messages ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/AttrExporter.h"

#include "Formats/Names.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/ProtoWriter.h"
#include "Formats/TensorFlow/Tensor.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;
using Field = gpb::FieldDescriptor;

/// What `attr` has under `key`, if it is a dictionary.
static Attribute unwrap(Attribute attr, StringRef key) {
  auto dictionary = dyn_cast<DictionaryAttr>(attr);
  return dictionary ? dictionary.get(key) : Attribute();
}

/// The sizes of a `#tf_type.shape`, as they are written.
static std::optional<StringRef> getShapeText(Attribute attr) {
  auto opaque = dyn_cast<OpaqueAttr>(attr);
  if (!opaque || opaque.getDialectNamespace() != "tf_type")
    return std::nullopt;
  StringRef text = opaque.getAttrData();
  if (text.consume_front("shape<") && text.consume_back(">"))
    return text;
  return std::nullopt;
}

/// The field that holds `attr` in an AttrValue, and under the same name in a
/// list, or nothing if there is none.
static StringRef getValueKind(Attribute attr) {
  if (isa<StringAttr>(attr))
    return "s";
  if (isa<BoolAttr>(attr))
    return "b";
  if (isa<IntegerAttr>(attr))
    return "i";
  if (isa<FloatAttr>(attr))
    return "f";
  if (isa<TypeAttr>(attr))
    return "type";
  if (getShapeText(attr) || unwrap(attr, names::shape))
    return "shape";
  if (isa<ElementsAttr>(attr) || unwrap(attr, names::tensor) ||
      unwrap(attr, names::value))
    return "tensor";
  if (isa<FlatSymbolRefAttr>(attr) || unwrap(attr, names::func))
    return "func";
  return {};
}

LogicalResult AttrExporter::refuse(Attribute attr, const Twine &expected) {
  constexpr size_t maxShown = 60;
  std::string shown;
  llvm::raw_string_ostream(shown) << attr;
  if (shown.size() > maxShown)
    shown.replace(maxShown, std::string::npos, "...");
  return emitError(loc) << "cannot export '" << current << "': expected "
                        << expected << ", but got " << shown;
}

//===----------------------------------------------------------------------===//
// Attribute values
//===----------------------------------------------------------------------===//

LogicalResult AttrExporter::exportTensor(Attribute attr, TypeAttr impliedDtype,
                                         tf::TensorProto &tensor) {
  if (auto fields =
          dyn_cast_or_null<DictionaryAttr>(unwrap(attr, names::tensor)))
    return exportFields(fields, /*prefix=*/"", {}, tensor);
  Attribute wrapped = unwrap(attr, names::value);
  auto values = dyn_cast<DenseElementsAttr>(wrapped ? wrapped : attr);
  std::optional<tf::DataType> dtype =
      values ? getTensorDataType(values) : std::nullopt;
  if (!dtype)
    return refuse(attr, "a dense tensor of a type that TensorFlow has");

  auto stated = wrapped ? dyn_cast_or_null<TypeAttr>(unwrap(attr, names::dtype))
                        : impliedDtype;
  std::optional<tf::DataType> quantized =
      stated ? exportDataType(stated.getValue()) : std::nullopt;
  if (quantized && getStorageDataType(*quantized) == *dtype)
    dtype = quantized;
  else if (wrapped)
    return refuse(attr, "a tf.dtype that is stored as the type of tf.value");
  encodeTensor({values, *dtype}, tensor);
  if (encoding == ProtoEncoding::Text)
    protectNaNs(tensor, values);
  return success();
}

LogicalResult AttrExporter::exportShape(Attribute attr,
                                        tf::TensorShapeProto &shape) {
  if (auto fields =
          dyn_cast_or_null<DictionaryAttr>(unwrap(attr, names::shape)))
    return exportFields(fields, /*prefix=*/"", {}, shape);
  std::optional<StringRef> text = getShapeText(attr);
  auto refuseShape = [&] {
    return refuse(attr, "a shape such as #tf_type.shape<2x?>");
  };
  if (!text)
    return refuseShape();
  shape.set_unknown_rank(*text == "*");
  if (text->empty() || shape.unknown_rank())
    return success();
  for (StringRef word : llvm::split(*text, 'x')) {
    int64_t size = -1;
    if (word.trim() != "?" && word.trim().getAsInteger(10, size))
      return refuseShape();
    shape.add_dim()->set_size(size);
  }
  return success();
}

LogicalResult AttrExporter::exportFunc(Attribute attr, tf::NameAttrList &func) {
  Attribute wrapped = unwrap(attr, names::func);
  Attribute callee = wrapped ? wrapped : attr;
  if (auto symbol = dyn_cast<FlatSymbolRefAttr>(callee))
    callee = symbol.getAttr();
  if (!isa<StringAttr>(callee))
    return refuse(attr, "a function such as @name");
  func.set_name(cast<StringAttr>(callee).str());
  return wrapped
             ? exportEntries(cast<DictionaryAttr>(attr), *func.mutable_attr())
             : success();
}

LogicalResult AttrExporter::exportValue(Attribute attr, tf::AttrValue &value) {
  if (isa<UnitAttr>(attr))
    return success();
  auto exportInto = [&](Attribute item, gpb::Message &holder) {
    StringRef kind = getValueKind(item);
    if (kind.empty())
      return refuse(item, "a string, number, type, shape, tensor, function or "
                          "a list of those");
    return exportItem(item, holder,
                      holder.GetDescriptor()->FindFieldByName(kind.str()));
  };
  if (auto name =
          dyn_cast_or_null<StringAttr>(unwrap(attr, names::placeholder))) {
    value.set_placeholder(name.str());
    return success();
  }
  auto items = dyn_cast<ArrayAttr>(attr);
  if (!items)
    return exportInto(attr, value);
  tf::AttrList &list = *value.mutable_list();
  return success(llvm::all_of(items, [&](Attribute item) {
    return succeeded(exportInto(item, list));
  }));
}

LogicalResult
AttrExporter::exportEntries(DictionaryAttr attrs,
                            gpb::RepeatedPtrField<tf::AttrEntry> &entries) {
  for (NamedAttribute attr : attrs) {
    StringRef key = attr.getName();
    if (!key.consume_front(names::escape) && names::isReserved(key))
      continue;
    current = attr.getName();
    tf::AttrEntry &entry = *entries.Add();
    entry.set_key(key.str());
    tf::AttrValue &value = *entry.mutable_value();
    if (failed(key == "value" && getValueKind(attr.getValue()) == "tensor"
                   ? exportTensor(attr.getValue(),
                                  attrs.getAs<TypeAttr>("dtype"),
                                  *value.mutable_tensor())
                   : exportValue(attr.getValue(), value)))
      return failure();
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Any other message, by reflection
//===----------------------------------------------------------------------===//

template <typename T>
static T *getMutableAs(gpb::Message &message) {
  return message.GetDescriptor() == T::descriptor() ? static_cast<T *>(&message)
                                                    : nullptr;
}

LogicalResult AttrExporter::exportMessage(Attribute attr,
                                          gpb::Message &message) {
  if (auto *tensor = getMutableAs<tf::TensorProto>(message))
    return exportTensor(attr, /*impliedDtype=*/{}, *tensor);
  if (auto *shape = getMutableAs<tf::TensorShapeProto>(message))
    return exportShape(attr, *shape);
  if (auto *func = getMutableAs<tf::NameAttrList>(message))
    return exportFunc(attr, *func);
  if (auto *value = getMutableAs<tf::AttrValue>(message))
    return exportValue(attr, *value);
  if (auto fields = dyn_cast<DictionaryAttr>(attr))
    return exportFields(fields, /*prefix=*/"", {}, message);
  return refuse(attr, "a dictionary");
}

FailureOr<int> AttrExporter::exportEnum(Attribute attr,
                                        const gpb::EnumDescriptor *type) {
  if (type == tf::DataType_descriptor()) {
    if (auto typeAttr = dyn_cast<TypeAttr>(attr))
      if (std::optional<tf::DataType> dtype =
              exportDataType(typeAttr.getValue()))
        return static_cast<int>(*dtype);
    return refuse(attr, "a type that TensorFlow has");
  }
  if (auto name = dyn_cast<StringAttr>(attr))
    if (const auto *known = type->FindValueByName(name.str()))
      return known->number();
  if (auto number = dyn_cast<IntegerAttr>(attr))
    if (number.getValue().isSignedIntN(32))
      return static_cast<int>(number.getValue().getSExtValue());
  return refuse(attr, "a " + Twine(type->name()));
}

/// The value of `attr` if it is an integer that a `T` can hold.
template <typename T>
static std::optional<T> getNumber(Attribute attr) {
  auto integer = dyn_cast<IntegerAttr>(attr);
  if (!integer)
    return std::nullopt;
  APSInt value(integer.getValue(),
               integer.getType().isUnsignedInteger() || isa<BoolAttr>(attr));
  if (APSInt::compareValues(value, APSInt::get(std::numeric_limits<T>::min())) <
          0 ||
      APSInt::compareValues(
          value, APSInt::getUnsigned(std::numeric_limits<T>::max())) > 0)
    return std::nullopt;
  return static_cast<T>(value.extOrTrunc(64).getZExtValue());
}

template <>
std::optional<float> getNumber(Attribute attr) {
  auto number = dyn_cast<FloatAttr>(attr);
  if (!number || !number.getType().isF32())
    return std::nullopt;
  return number.getValue().convertToFloat();
}

template <>
std::optional<double> getNumber(Attribute attr) {
  auto number = dyn_cast<FloatAttr>(attr);
  if (!number || !number.getType().isF64())
    return std::nullopt;
  return number.getValue().convertToDouble();
}

LogicalResult AttrExporter::exportItem(Attribute attr, gpb::Message &message,
                                       const Field *field) {
  const gpb::Reflection *reflection = message.GetReflection();
  auto store = [&](auto value, auto set, auto add) {
    if (!value)
      return refuse(attr, "a value that fits " + Twine(field->cpp_type_name()));
    (reflection->*(field->is_repeated() ? add : set))(&message, field, *value);
    return success();
  };
#define STORE(KIND, VALUE)                                                     \
  store(VALUE, &gpb::Reflection::Set##KIND, &gpb::Reflection::Add##KIND)
  switch (field->cpp_type()) {
  case Field::CPPTYPE_INT32:
    return STORE(Int32, getNumber<int32_t>(attr));
  case Field::CPPTYPE_UINT32:
    return STORE(UInt32, getNumber<uint32_t>(attr));
  case Field::CPPTYPE_INT64:
    return STORE(Int64, getNumber<int64_t>(attr));
  case Field::CPPTYPE_UINT64:
    return STORE(UInt64, getNumber<uint64_t>(attr));
  case Field::CPPTYPE_BOOL:
    return STORE(Bool, getNumber<bool>(attr));
  case Field::CPPTYPE_FLOAT:
    return STORE(Float, getNumber<float>(attr));
  case Field::CPPTYPE_DOUBLE:
    return STORE(Double, getNumber<double>(attr));
  case Field::CPPTYPE_STRING: {
    // Newer versions of protobuf overload SetString.
    using Setter = void (gpb::Reflection::*)(gpb::Message *, const Field *,
                                             std::string) const;
    auto text = dyn_cast<StringAttr>(attr);
    return store(text ? std::optional(text.str()) : std::nullopt,
                 static_cast<Setter>(&gpb::Reflection::SetString),
                 &gpb::Reflection::AddString);
  }
  case Field::CPPTYPE_ENUM: {
    FailureOr<int> number = exportEnum(attr, field->enum_type());
    return failed(number) ? failure()
                          : STORE(EnumValue, std::optional(*number));
  }
  case Field::CPPTYPE_MESSAGE:
    break;
  }
#undef STORE
  return exportMessage(attr,
                       field->is_repeated()
                           ? *reflection->AddMessage(&message, field)
                           : *reflection->MutableMessage(&message, field));
}

LogicalResult AttrExporter::exportField(Attribute attr, gpb::Message &message,
                                        const Field *field) {
  if (!field->is_repeated())
    return exportItem(attr, message, field);
  if (auto *holder = getMutableAs<tf::ArgAttrs>(message)) {
    auto entries = dyn_cast<DictionaryAttr>(attr);
    return entries ? exportEntries(entries, *holder->mutable_attr())
                   : refuse(attr, "a dictionary");
  }
  auto items = dyn_cast<ArrayAttr>(attr);
  if (!items)
    return refuse(attr, "an array");
  return success(llvm::all_of(items, [&](Attribute item) {
    return succeeded(exportItem(item, message, field));
  }));
}

LogicalResult AttrExporter::exportFields(DictionaryAttr attrs, StringRef prefix,
                                         ArrayRef<StringRef> except,
                                         gpb::Message &message) {
  for (NamedAttribute attr : attrs) {
    StringRef name = current = attr.getName();
    if (llvm::is_contained(except, name) || name.starts_with(names::escape) ||
        !name.consume_front(prefix))
      continue;
    if (const Field *field =
            message.GetDescriptor()->FindFieldByName(name.str())) {
      if (failed(exportField(attr.getValue(), message, field)))
        return failure();
      continue;
    }
    if (name != names::unknownFields)
      return emitError(loc)
             << "cannot export '" << current << "': a "
             << message.GetDescriptor()->name() << " has no such field";
    auto bytes = dyn_cast<StringAttr>(attr.getValue());
    if (!bytes || !message.GetReflection()
                       ->MutableUnknownFields(&message)
                       ->ParseFromString(bytes.str()))
      return refuse(attr.getValue(), "binary fields");
    if (encoding == ProtoEncoding::Text)
      emitWarning(loc) << "text cannot hold '" << current
                       << "', which is left out";
  }
  return success();
}
