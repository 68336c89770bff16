//===- TFLiteSchema.h - TFLite's schema as data -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TFLITE_TFLITESCHEMA_H
#define ENDIAN_FORMATS_TFLITE_TFLITESCHEMA_H

#include "Formats/TFLite/TFLiteFile.h"

#include <flatbuffers/reflection.h>

namespace mlir::endian {

const reflection::Schema &getTFLiteSchema();

/// The table that `type` names, alone or as a vector's element.
inline const reflection::Object &getTableType(const reflection::Type &type) {
  return *getTFLiteSchema().objects()->Get(type.index());
}

/// The number of the member that the union `field` of `table` holds.
uint8_t getMemberNumber(const flatbuffers::Table &table,
                        const reflection::Field &field);

/// The type of that member. It is null for none, and for one that the schema
/// lacks, whose table the verifier has not looked at.
const reflection::Object *getMemberType(const flatbuffers::Table &table,
                                        const reflection::Field &field);

/// Visits the index of each field of `table` that comes after those of `type`.
void forEachNewerField(const flatbuffers::Table &table,
                       const reflection::Object &type,
                       function_ref<void(unsigned)> visit);

/// Warns once of each field and union member that the schema lacks.
LogicalResult warnAboutNewerParts(TFLiteFile &file);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TFLITE_TFLITESCHEMA_H
