//===- TFLiteAttrs.cpp - TFLite's tables as attributes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TFLite/TFLiteAttrs.h"

#include "Formats/TFLite/TFLiteSchema.h"

using namespace mlir;
using namespace mlir::endian;
using reflection::BaseType;

static Type getScalarType(BaseType type, Builder &builder) {
  unsigned width = 8 * flatbuffers::GetTypeSize(type);
  if (type == BaseType::Bool)
    return builder.getI1Type();
  if (type == BaseType::Float)
    return builder.getF32Type();
  if (type == BaseType::UByte || type == BaseType::UShort)
    return builder.getIntegerType(width, /*isSigned=*/false);
  return builder.getIntegerType(width);
}

Attribute TFLiteAttrImporter::importScalar(const Table &table,
                                           const reflection::Field &field) {
  BaseType type = field.type()->base_type();
  if (type == BaseType::Float)
    return builder.getF32FloatAttr(flatbuffers::GetFieldF<float>(table, field));
  size_t size = flatbuffers::GetTypeSize(type);
  int64_t value = size == 1   ? flatbuffers::GetFieldI<int8_t>(table, field)
                  : size == 4 ? flatbuffers::GetFieldI<int32_t>(table, field)
                              : flatbuffers::GetFieldI<int64_t>(table, field);
  if (type == BaseType::Bool)
    return builder.getBoolAttr(value != 0);
  if (field.type()->index() >= 0)
    if (const reflection::EnumVal *known = getTFLiteSchema()
                                               .enums()
                                               ->Get(field.type()->index())
                                               ->values()
                                               ->LookupByKey(value))
      return builder.getStringAttr(getText(known->name()));
  return size == 8 ? builder.getI64IntegerAttr(value)
                   : builder.getI32IntegerAttr(value);
}

FailureOr<Attribute>
TFLiteAttrImporter::importVector(const Table &table,
                                 const reflection::Field &field) {
  const flatbuffers::VectorOfAny *vector =
      flatbuffers::GetFieldAnyV(table, field);
  if (!vector)
    return Attribute();
  BaseType element = field.type()->element();
  size_t size = flatbuffers::GetTypeSize(element);
  if (failed(file.charge(vector, vector->size(), size)))
    return failure();
  if (element != BaseType::Obj)
    return Attribute(getDenseFromBytes(
        RankedTensorType::get({vector->size()},
                              getScalarType(element, builder)),
        {reinterpret_cast<const char *>(vector->Data()), vector->size() * size},
        llvm::endianness::little));

  SmallVector<Attribute> tables;
  for (const Table *item : items(
           flatbuffers::GetFieldV<flatbuffers::Offset<Table>>(table, field))) {
    FailureOr<Attribute> attr = importTable(*item, getTableType(*field.type()));
    if (failed(attr))
      return failure();
    tables.push_back(*attr);
  }
  return Attribute(builder.getArrayAttr(tables));
}

FailureOr<Attribute>
TFLiteAttrImporter::importUnion(const Table &table,
                                const reflection::Field &field) {
  const reflection::Object *member = getMemberType(table, field);
  const Table *value = member ? flatbuffers::GetFieldT(table, field) : nullptr;
  if (!value)
    return Attribute();
  return importTable(*value, *member);
}

FailureOr<Attribute>
TFLiteAttrImporter::importField(const Table &table,
                                const reflection::Field &field) {
  switch (field.type()->base_type()) {
  case BaseType::UType:
    return Attribute();
  case BaseType::Union:
    return importUnion(table, field);
  case BaseType::Vector:
    return importVector(table, field);
  case BaseType::Obj:
    if (const Table *nested = flatbuffers::GetFieldT(table, field))
      return importTable(*nested, getTableType(*field.type()));
    return Attribute();
  case BaseType::String:
    if (const flatbuffers::String *text =
            flatbuffers::GetFieldS(table, field)) {
      if (failed(file.charge(text, text->size(), 1)))
        return failure();
      return Attribute(builder.getStringAttr(getText(text)));
    }
    return Attribute();
  default:
    return importScalar(table, field);
  }
}

FailureOr<Attribute>
TFLiteAttrImporter::importTable(const Table &table,
                                const reflection::Object &type) {
  NamedAttrList attrs;
  for (const reflection::Field *field : *type.fields()) {
    if (field->deprecated())
      continue;
    FailureOr<Attribute> attr = importField(table, *field);
    if (failed(attr))
      return failure();
    if (*attr)
      attrs.append(getText(field->name()), *attr);
  }
  return Attribute(attrs.getDictionary(builder.getContext()));
}

LogicalResult TFLiteAttrImporter::append(const void *object, StringRef typeName,
                                         ArrayRef<StringRef> fields,
                                         StringRef prefix,
                                         NamedAttrList &attrs) {
  const auto &table = *static_cast<const Table *>(object);
  const reflection::Object *type = getTFLiteSchema().objects()->LookupByKey(
      ("mlir.endian.tfl." + typeName).str().c_str());
  for (StringRef name : fields) {
    const reflection::Field &field =
        *type->fields()->LookupByKey(name.str().c_str());
    if (!table.CheckField(field.offset()))
      continue;
    FailureOr<Attribute> attr = importField(table, field);
    if (failed(attr))
      return failure();
    if (!*attr)
      continue;
    if (field.type()->base_type() != BaseType::Union) {
      attrs.set(builder.getStringAttr(prefix + name), *attr);
      continue;
    }
    for (NamedAttribute member : cast<DictionaryAttr>(*attr))
      attrs.set(member.getName(), member.getValue());
  }
  return success();
}
