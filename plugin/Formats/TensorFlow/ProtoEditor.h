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

#include <map>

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
  /// The first unknown field of text that seems to hold a raw tensor.
  StringRef hiddenTensor = {};
};

class ProtoEditor {
public:
  ProtoEditor(llvm::MemoryBufferRef buffer, MLIRContext *context)
      : file(buffer, context), bytes(buffer.getBuffer()) {}

  /// Parses the file, and lets `visit` see each tensor.
  LogicalResult visitTensors(const ReadOptions &options, RawTensorFn visit);

  void replace(StringRef range, std::string text) {
    edits[range.data()] = {range, std::move(text)};
  }

  /// Replaces a text field. Its comments and line ends follow `text`, so the
  /// rest of the file keeps its line numbers.
  void replaceField(const SourceField &field, std::string text);

  /// Replaces a binary field, and corrects the lengths of the fields around it,
  /// which are `path`.
  void replaceBinaryField(ArrayRef<SourceField> path, const SourceField &field,
                          std::string replacement);

  /// Writes the file with its replacements, unless a tensor was out of reach.
  LogicalResult write(raw_ostream &os);

  ProtoFile file;

private:
  struct Edit {
    StringRef range;
    std::string text;
  };

  StringRef bytes, hiddenTensor;
  /// By the start of their range.
  std::map<const char *, Edit> edits;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOEDITOR_H
