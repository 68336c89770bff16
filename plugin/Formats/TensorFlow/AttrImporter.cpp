//===- AttrImporter.cpp - Messages as MLIR attributes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/AttrImporter.h"

#include "Formats/Names.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/Tensor.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

using namespace mlir;
using namespace mlir::endian;
using Field = gpb::FieldDescriptor;

const tf::AttrValue *endian::findAttr(const AttrEntries &entries,
                                      StringRef key) {
  for (const tf::AttrEntry &entry : llvm::reverse(entries))
    if (entry.key() == key)
      return &entry.value();
  return nullptr;
}

Type AttrImporter::importType(int dtype) {
  return importDataType(dtype, builder.getContext());
}

Attribute AttrImporter::wrap(StringRef key, Attribute value) {
  return builder.getDictionaryAttr(builder.getNamedAttr(key, value));
}

//===----------------------------------------------------------------------===//
// Attribute values
//===----------------------------------------------------------------------===//

Attribute AttrImporter::importTensor(const tf::TensorProto &tensor,
                                     int impliedDtype) {
  if (anyFailure)
    return builder.getUnitAttr();
  FailureOr<TensorValue> decoded =
      decodeTensor(tensor, llvm::endianness::little, budget,
                   builder.getContext(), [&](int number) {
                     return file.diagnose(file.findPosition(tensor, number));
                   });
  if (failed(decoded)) {
    anyFailure = true;
    return builder.getUnitAttr();
  }
  if (!decoded->values)
    return wrap(names::tensor, importFields(tensor));

  int storage = getStorageDataType(decoded->dtype);
  int assumed =
      getStorageDataType(impliedDtype) == storage ? impliedDtype : storage;
  if (assumed == decoded->dtype)
    return decoded->values;
  return builder.getDictionaryAttr(
      {builder.getNamedAttr(names::dtype,
                            TypeAttr::get(importType(decoded->dtype))),
       builder.getNamedAttr(names::value, decoded->values)});
}

Attribute AttrImporter::importShape(const tf::TensorShapeProto &shape) {
  std::string text = shape.unknown_rank() ? "shape<*" : "shape<";
  for (const tf::Dim &dim : shape.dim()) {
    if (shape.unknown_rank() || dim.size() < -1 || !dim.name().empty())
      return wrap(names::shape, importFields(shape));
    if (text.back() != '<')
      text += 'x';
    text += dim.size() == -1 ? "?" : std::to_string(dim.size());
  }
  return OpaqueAttr::get(builder.getStringAttr("tf_type"), text + ">",
                         builder.getNoneType());
}

Attribute AttrImporter::importFunc(const tf::NameAttrList &func) {
  // MLIR cannot read back a reference to an empty name.
  Attribute callee = builder.getStringAttr(func.name());
  if (!func.name().empty()) {
    callee = FlatSymbolRefAttr::get(cast<StringAttr>(callee));
    if (func.attr().empty())
      return callee;
  }
  NamedAttrList attrs;
  attrs.append(names::func, callee);
  appendEntries(func.attr(), attrs);
  return attrs.getDictionary(builder.getContext());
}

Attribute AttrImporter::importList(const tf::AttrList &list) {
  std::vector<const Field *> fields;
  list.GetReflection()->ListFields(list, &fields);
  SmallVector<Attribute> items;
  for (const Field *field : fields)
    for (int i = 0, e = list.GetReflection()->FieldSize(list, field); i < e;
         ++i)
      items.push_back(importItem(list, field, i));
  return builder.getArrayAttr(items);
}

Attribute AttrImporter::importValue(const tf::AttrValue &value) {
  if (value.kind_case() == tf::AttrValue::KIND_NOT_SET)
    return builder.getUnitAttr();
  Attribute item = importItem(
      value, tf::AttrValue::descriptor()->FindFieldByNumber(value.kind_case()),
      /*index=*/-1);
  return value.has_placeholder() ? wrap(names::placeholder, item) : item;
}

void AttrImporter::appendEntries(const AttrEntries &entries,
                                 NamedAttrList &attrs) {
  llvm::SmallDenseSet<StringAttr, 16> seen;
  for (const tf::AttrEntry &entry : llvm::reverse(entries)) {
    StringRef key = entry.key();
    StringAttr name = builder.getStringAttr(
        names::isReserved(key) ? names::escape + key : key);
    if (!seen.insert(name).second)
      continue;
    const tf::AttrValue *dtype = key == "value" && entry.value().has_tensor()
                                     ? findAttr(entries, "dtype")
                                     : nullptr;
    attrs.append(name, dtype
                           ? importTensor(entry.value().tensor(), dtype->type())
                           : importValue(entry.value()));
  }
}

//===----------------------------------------------------------------------===//
// Any other message, by reflection
//===----------------------------------------------------------------------===//

Attribute AttrImporter::importMessage(const gpb::Message &message) {
  if (const auto *tensor = getAs<tf::TensorProto>(message))
    return importTensor(*tensor);
  if (const auto *shape = getAs<tf::TensorShapeProto>(message))
    return importShape(*shape);
  if (const auto *list = getAs<tf::AttrList>(message))
    return importList(*list);
  if (const auto *func = getAs<tf::NameAttrList>(message))
    return importFunc(*func);
  if (const auto *value = getAs<tf::AttrValue>(message))
    return importValue(*value);
  return importFields(message);
}

/// `index` is negative for a field that is not repeated.
Attribute AttrImporter::importItem(const gpb::Message &message,
                                   const Field *field, int index) {
  const gpb::Reflection *reflection = message.GetReflection();
#define GET(KIND)                                                              \
  (index < 0 ? reflection->Get##KIND(message, field)                           \
             : reflection->GetRepeated##KIND(message, field, index))
  switch (field->cpp_type()) {
  case Field::CPPTYPE_INT32:
    return builder.getI64IntegerAttr(GET(Int32));
  case Field::CPPTYPE_UINT32:
    return builder.getI64IntegerAttr(GET(UInt32));
  case Field::CPPTYPE_INT64:
    return builder.getI64IntegerAttr(GET(Int64));
  case Field::CPPTYPE_UINT64:
    return builder.getIntegerAttr(builder.getIntegerType(64, false),
                                  APInt(64, GET(UInt64)));
  case Field::CPPTYPE_FLOAT:
    return builder.getF32FloatAttr(GET(Float));
  case Field::CPPTYPE_DOUBLE:
    return builder.getF64FloatAttr(GET(Double));
  case Field::CPPTYPE_BOOL:
    return builder.getBoolAttr(GET(Bool));
  case Field::CPPTYPE_STRING:
    return builder.getStringAttr(GET(String));
  case Field::CPPTYPE_MESSAGE:
    return importMessage(GET(Message));
  case Field::CPPTYPE_ENUM:
    break;
  }
  int number = GET(EnumValue);
#undef GET
  if (field->enum_type() == tf::DataType_descriptor())
    return TypeAttr::get(importType(number));
  if (const auto *known = field->enum_type()->FindValueByNumber(number))
    return builder.getStringAttr(known->name());
  return builder.getI64IntegerAttr(number);
}

/// Orders the entries of a map by key, since TensorFlow writes them in any.
static void sortEntries(SmallVectorImpl<Attribute> &entries) {
  std::map<std::pair<StringRef, uint64_t>, Attribute> byKey;
  for (Attribute entry : entries) {
    auto text = cast<DictionaryAttr>(entry).getAs<StringAttr>("key");
    auto number = cast<DictionaryAttr>(entry).getAs<IntegerAttr>("key");
    byKey[{text ? text.getValue() : "",
           number ? number.getValue().getZExtValue() : 0}] = entry;
  }
  entries.clear();
  llvm::append_range(entries, llvm::make_second_range(byKey));
}

Attribute AttrImporter::importField(const gpb::Message &message,
                                    const Field *field) {
  if (!field->is_repeated())
    return importItem(message, field, /*index=*/-1);
  const gpb::Reflection *reflection = message.GetReflection();
  const gpb::Descriptor *type = field->message_type();
  if (const auto *holder = getAs<tf::ArgAttrs>(message)) {
    NamedAttrList attrs;
    appendEntries(holder->attr(), attrs);
    return attrs.getDictionary(builder.getContext());
  }
  SmallVector<Attribute> items;
  for (int i = 0, e = reflection->FieldSize(message, field); i < e; ++i)
    items.push_back(importItem(message, field, i));
  if (type && StringRef(type->name()).ends_with("Entry"))
    sortEntries(items);
  return builder.getArrayAttr(items);
}

void AttrImporter::appendFields(const gpb::Message &message, StringRef prefix,
                                ArrayRef<int> except, NamedAttrList &attrs) {
  const gpb::Reflection *reflection = message.GetReflection();
  std::vector<const Field *> fields;
  reflection->ListFields(message, &fields);
  for (const Field *field : fields)
    if (!llvm::is_contained(except, field->number()))
      attrs.append(builder.getStringAttr(prefix + field->name()),
                   importField(message, field));

  const gpb::UnknownFieldSet &unknown = reflection->GetUnknownFields(message);
  if (std::string bytes; !unknown.empty() && unknown.SerializeToString(&bytes))
    attrs.append(builder.getStringAttr(prefix + names::unknownFields),
                 builder.getStringAttr(bytes));
}

DictionaryAttr AttrImporter::importFields(const gpb::Message &message,
                                          ArrayRef<int> except) {
  NamedAttrList attrs;
  appendFields(message, /*prefix=*/"", except, attrs);
  return attrs.getDictionary(builder.getContext());
}
