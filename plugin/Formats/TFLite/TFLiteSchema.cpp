//===- TFLiteSchema.cpp - TFLite's schema as data -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TFLite/TFLiteSchema.h"

#include "Formats/TFLite_bfbs_generated.h"

#include "llvm/ADT/DenseSet.h"

using namespace mlir;
using namespace mlir::endian;
using flatbuffers::Table;
using flatbuffers::voffset_t;

const reflection::Schema &endian::getTFLiteSchema() {
  // The embedded bytes are not aligned for the numbers in them.
  static const std::vector<uint8_t> bytes(tfl::ModelBinarySchema::data(),
                                          tfl::ModelBinarySchema::data() +
                                              tfl::ModelBinarySchema::size());
  return *reflection::GetSchema(bytes.data());
}

uint8_t endian::getMemberNumber(const Table &table,
                                const reflection::Field &field) {
  // It is in the field before.
  return table.GetField<uint8_t>(field.offset() - sizeof(voffset_t), 0);
}

const reflection::Object *
endian::getMemberType(const Table &table, const reflection::Field &field) {
  uint8_t number = getMemberNumber(table, field);
  const reflection::EnumVal *member = getTFLiteSchema()
                                          .enums()
                                          ->Get(field.type()->index())
                                          ->values()
                                          ->LookupByKey(number);
  return number && member ? &getTableType(*member->union_type()) : nullptr;
}

/// A table's list of fields starts with two sizes.
static unsigned getNumSlots(const Table &table) {
  auto size = flatbuffers::ReadScalar<voffset_t>(table.GetVTable());
  return std::max<unsigned>(size / sizeof(voffset_t), 2) - 2;
}

void endian::forEachNewerField(const Table &table,
                               const reflection::Object &type,
                               function_ref<void(unsigned)> visit) {
  for (unsigned i = type.fields()->size(), e = getNumSlots(table); i < e; ++i)
    if (table.CheckField(flatbuffers::FieldIndexToOffset(i)))
      visit(i);
}

namespace {
/// The verifier has bounded the number and depth of the tables.
struct NewerPartFinder {
  LogicalResult visit(const Table &table, const reflection::Object &type);
  LogicalResult visitField(const Table &table, const reflection::Field &field);

  TFLiteFile &file;
  /// A table's type with a field's index, or a union with a member's number.
  DenseSet<std::pair<const void *, unsigned>> reported = {};
};
} // namespace

LogicalResult NewerPartFinder::visit(const Table &table,
                                     const reflection::Object &type) {
  if (getNumSlots(table) > type.fields()->size() &&
      failed(file.charge(&table, getNumSlots(table), sizeof(voffset_t))))
    return failure();
  forEachNewerField(table, type, [&](unsigned index) {
    if (reported.insert({&type, index}).second)
      file.emitWarning(&table)
          << "unknown field " << index << " in "
          << getText(type.name()).rsplit('.').second << " is not interpreted";
  });
  for (const reflection::Field *field : *type.fields())
    if (failed(visitField(table, *field)))
      return failure();
  return success();
}

LogicalResult NewerPartFinder::visitField(const Table &table,
                                          const reflection::Field &field) {
  const reflection::Type &type = *field.type();
  const reflection::Object *nested = nullptr;
  if (type.base_type() == reflection::Obj) {
    nested = &getTableType(type);
  } else if (type.base_type() == reflection::Union) {
    nested = getMemberType(table, field);
    unsigned number = getMemberNumber(table, field);
    if (number && !nested && reported.insert({&field, number}).second)
      file.emitWarning(&table)
          << "unknown member " << number << " of union '"
          << getText(field.name()) << "' is not interpreted";
  } else if (type.base_type() == reflection::Vector &&
             type.element() == reflection::Obj) {
    for (const Table *item : items(
             flatbuffers::GetFieldV<flatbuffers::Offset<Table>>(table, field)))
      if (failed(visit(*item, getTableType(type))))
        return failure();
  }
  const Table *value = nested ? flatbuffers::GetFieldT(table, field) : nullptr;
  return value ? visit(*value, *nested) : success();
}

LogicalResult endian::warnAboutNewerParts(TFLiteFile &file) {
  return NewerPartFinder{file}.visit(
      reinterpret_cast<const Table &>(file.getModel()),
      *getTFLiteSchema().root_table());
}
