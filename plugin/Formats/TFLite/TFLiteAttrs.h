//===- TFLiteAttrs.h - TFLite's tables as attributes ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TFLITE_TFLITEATTRS_H
#define ENDIAN_FORMATS_TFLITE_TFLITEATTRS_H

#include "Formats/TFLite/TFLiteFile.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace reflection {
struct Field;
struct Object;
} // namespace reflection

namespace mlir::endian {

/// Reads verified tables by the schema's own description, which spares code for
/// each of the operators' options.
class TFLiteAttrImporter {
public:
  explicit TFLiteAttrImporter(TFLiteFile &file)
      : file(file), builder(file.getContext()) {}

  /// Appends the `fields` of `table`, which is a `typeName`, leaving out those
  /// that are absent. The fields of a union's table are appended in its place.
  LogicalResult append(const void *table, StringRef typeName,
                       ArrayRef<StringRef> fields, StringRef prefix,
                       NamedAttrList &attrs);

private:
  using Table = flatbuffers::Table;

  /// Each gives null for a field that is absent.
  FailureOr<Attribute> importField(const Table &table,
                                   const reflection::Field &field);
  FailureOr<Attribute> importVector(const Table &table,
                                    const reflection::Field &field);
  FailureOr<Attribute> importUnion(const Table &table,
                                   const reflection::Field &field);
  Attribute importScalar(const Table &table, const reflection::Field &field);
  FailureOr<Attribute> importTable(const Table &table,
                                   const reflection::Object &type);

  TFLiteFile &file;
  Builder builder;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TFLITE_TFLITEATTRS_H
