//===- AttrExporter.h - MLIR attributes as messages -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_ATTREXPORTER_H
#define ENDIAN_FORMATS_TENSORFLOW_ATTREXPORTER_H

#include "Formats/Protobuf/Outline.h"
#include "Formats/TensorFlow/Graph.pb.h"

namespace mlir::endian {

/// The inverse of `AttrImporter`, for the attributes of one operation.
class AttrExporter {
public:
  AttrExporter(Location loc, ProtoEncoding encoding)
      : loc(loc), encoding(encoding) {}

  /// Exports those of `attrs` that are the own of a node, function or call.
  LogicalResult exportEntries(DictionaryAttr attrs,
                              gpb::RepeatedPtrField<tf::AttrEntry> &entries);

  /// Sets a field for each of `attrs` that starts with `prefix`, other than
  /// those in `except`.
  LogicalResult exportFields(DictionaryAttr attrs, StringRef prefix,
                             ArrayRef<StringRef> except, gpb::Message &message);

  LogicalResult exportMessage(Attribute attr, gpb::Message &message);

  /// `impliedDtype` is the `dtype` attribute beside `attr`, if there is one.
  LogicalResult exportTensor(Attribute attr, TypeAttr impliedDtype,
                             tf::TensorProto &tensor);

private:
  LogicalResult exportValue(Attribute attr, tf::AttrValue &value);
  LogicalResult exportShape(Attribute attr, tf::TensorShapeProto &shape);
  LogicalResult exportFunc(Attribute attr, tf::NameAttrList &func);
  LogicalResult exportField(Attribute attr, gpb::Message &message,
                            const gpb::FieldDescriptor *field);
  LogicalResult exportItem(Attribute attr, gpb::Message &message,
                           const gpb::FieldDescriptor *field);
  FailureOr<int> exportEnum(Attribute attr, const gpb::EnumDescriptor *type);
  LogicalResult refuse(Attribute attr, const Twine &expected);

  Location loc;
  ProtoEncoding encoding;
  /// The innermost attribute being exported, for diagnostics.
  StringRef current = "value";
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_ATTREXPORTER_H
