//===- ProtoFile.h - A parsed message and its places in a file --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOFILE_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOFILE_H

#include "Formats/Protobuf/Outline.h"

#include "llvm/ADT/BitVector.h"

#include <google/protobuf/message.h>

namespace mlir::endian {

/// A GraphDef, MetaGraphDef, SavedModel or TensorProto, in text or binary.
class ProtoFile {
public:
  ProtoFile(llvm::MemoryBufferRef file, MLIRContext *context,
            size_t chunkOffset = 0);

  LogicalResult parse(FileKind kind);

  MLIRContext *getContext() const { return name.getContext(); }
  StringRef getName() const { return name; }
  ProtoEncoding getEncoding() const { return encoding; }
  const gpb::Message &getRoot() const { return *root; }
  /// The spelling of the root: the file without any byte order mark.
  StringRef getBody() const { return body; }

  /// The occurrences of field `number` in the `type` that `message` spells.
  SmallVector<SourceField, 0>
  findFields(StringRef message, const gpb::Descriptor *type, int number) const;

  /// A `T` that has only field `number` of the one that `message` spells. The
  /// rest of that one need not parse.
  template <typename T>
  T parseField(StringRef message, int number) const {
    T result;
    parseField(message, number, result);
    return result;
  }

  /// The line and column of `position` in text. Binary has 0 for both, as does
  /// a null position. It is fastest for ascending positions.
  Location getLoc(const char *position);

  /// Starts a diagnostic that names the function and node around `position`,
  /// and in binary its offset.
  InFlightDiagnostic
  diagnose(const char *position,
           DiagnosticSeverity severity = DiagnosticSeverity::Error);

  /// Starts a diagnostic at `loc`, which `getLoc` gave, without quoting a long
  /// line: the column is then 0 in the location, and is stated in the text.
  InFlightDiagnostic report(Location loc, DiagnosticSeverity severity);

  /// Where `message`, a part of the root, has field `number`, or failing that
  /// where it starts. This searches the whole file.
  const char *findPosition(const gpb::Message &message, int number) const;

private:
  std::string describeOwners(const char *position) const;
  void parseField(StringRef message, int number, gpb::Message &result) const;

  llvm::MemoryBufferRef buffer;
  /// Where line 1 starts.
  const char *origin;
  StringAttr name;
  StringRef body;
  ProtoEncoding encoding;
  gpb::Arena arena;
  gpb::Message *root = nullptr;

  /// Where `getLoc` has counted lines up to.
  const char *counted, *lineStart;
  unsigned line = 1;
  /// By line number. The first `report` fills it.
  llvm::BitVector isLongLine;
};

/// Returns `message` if it is a `T`, or null.
template <typename T>
const T *getAs(const gpb::Message &message) {
  return message.GetDescriptor() == T::descriptor()
             ? static_cast<const T *>(&message)
             : nullptr;
}

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOFILE_H
