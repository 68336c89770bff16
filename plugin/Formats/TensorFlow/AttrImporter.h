//===- AttrImporter.h - Messages as MLIR attributes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_ATTRIMPORTER_H
#define ENDIAN_FORMATS_TENSORFLOW_ATTRIMPORTER_H

#include "Formats/Elements.h"
#include "Formats/TensorFlow/Graph.pb.h"
#include "Formats/TensorFlow/ProtoFile.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::endian {

using AttrEntries = gpb::RepeatedPtrField<tf::AttrEntry>;

/// Of equal keys the last one counts, as in a map. Returns null for none.
const tf::AttrValue *findAttr(const AttrEntries &entries, StringRef key);

/// After a bad tensor the methods return placeholders, and `hasFailed` is true.
class AttrImporter {
public:
  AttrImporter(ProtoFile &file, ExpansionBudget &budget)
      : file(file), budget(budget), builder(file.getContext()) {}

  bool hasFailed() const { return anyFailure; }

  /// Appends the attributes of a node, a function or a call.
  void appendEntries(const AttrEntries &entries, NamedAttrList &attrs);

  /// Appends each field of `message` that is set and not in `except`.
  void appendFields(const gpb::Message &message, StringRef prefix,
                    ArrayRef<int> except, NamedAttrList &attrs);

  DictionaryAttr importFields(const gpb::Message &message,
                              ArrayRef<int> except = {});

  /// `impliedDtype` is one that a reader can find beside the result.
  Attribute importTensor(const tf::TensorProto &tensor, int impliedDtype = 0);

  Type importType(int dtype);

private:
  Attribute importMessage(const gpb::Message &message);
  Attribute importField(const gpb::Message &message,
                        const gpb::FieldDescriptor *field);
  Attribute importItem(const gpb::Message &message,
                       const gpb::FieldDescriptor *field, int index);
  Attribute importValue(const tf::AttrValue &value);
  Attribute importList(const tf::AttrList &list);
  Attribute importShape(const tf::TensorShapeProto &shape);
  Attribute importFunc(const tf::NameAttrList &func);
  Attribute wrap(StringRef key, Attribute value);

  ProtoFile &file;
  ExpansionBudget &budget;
  Builder builder;
  bool anyFailure = false;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_ATTRIMPORTER_H
