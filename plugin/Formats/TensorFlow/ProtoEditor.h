//===- ProtoEditor.h - Edits a message's tensors in place -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The file is never serialized again: only the spelling of tensors is replaced.
// So comments, layout, field order and unknown fields all stay as they are.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOEDITOR_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOEDITOR_H

#include "Formats/TensorFlow/Graph.pb.h"
#include "Formats/TensorFlow/ProtoFile.h"
#include "Formats/TensorFlow/ProtoParser.h"

namespace mlir::endian {

/// A checked tensor that has `tensor_content`.
struct RawTensor {
  tf::TensorProto proto;
  ShapedType type;
  /// The spelling of the tensor, and that of its content.
  StringRef source;
  SourceField content;
  /// The fields that lead to it, the outermost first.
  ArrayRef<SourceField> path;

  /// Whether the content is numbers that have a byte order.
  bool hasWideNumbers() const;
};

using RawTensorFn = function_ref<LogicalResult(RawTensor &, int depth)>;

/// Finds the tensors in a message that is known to parse.
struct TensorFinder {
  LogicalResult find(StringRef source, const gpb::Descriptor *type, int depth);
  LogicalResult visitTensor(StringRef source, int depth);

  ProtoEncoding encoding;
  MLIRContext *context;
  DiagnoseFn diagnose;
  RawTensorFn visit;
  SmallVector<SourceField, 0> path = {};
};

class ProtoEditor {
public:
  ProtoEditor(llvm::MemoryBufferRef buffer, MLIRContext *context)
      : file(buffer, context), bytes(buffer.getBuffer()) {}

  /// Parses the file, and lets `visit` see each tensor.
  LogicalResult visitTensors(const ReadOptions &options, RawTensorFn visit);

  void replace(StringRef range, std::string text) {
    edits.emplace_back(range, std::move(text));
  }

  /// Replaces a text field. Its comments and line ends follow `text`, so the
  /// rest of the file keeps its line numbers.
  void replaceField(const SourceField &field, std::string text);

  /// Writes the file with its replacements.
  void write(raw_ostream &os);

  ProtoFile file;

private:
  StringRef bytes;
  std::vector<std::pair<StringRef, std::string>> edits;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOEDITOR_H
