//===- ProtoEditor.cpp - Edits a message's tensors in place ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/ProtoEditor.h"

#include "Formats/Protobuf/Lexer.h"
#include "Formats/TensorFlow/Tensor.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/LEB128.h"

using namespace mlir;
using namespace mlir::endian;

bool RawTensor::hasWideNumbers() const {
  Type element = type.getElementType();
  return type.getNumElements() != 0 && !isa<OpaqueType>(element) &&
         getComponentBytes(element) > 1;
}

LogicalResult TensorFinder::visitTensor(StringRef source, int depth) {
  RawTensor tensor;
  auto findField = [&](int number) {
    SourceField last;
    scanFields(encoding, source, tf::TensorProto::descriptor(),
               [&](const SourceField &field) {
                 if (field.is(number))
                   last = field;
                 return true;
               });
    return last;
  };
  if (failed(parseProto(source, encoding, tensor.proto, diagnose)))
    return failure();
  FailureOr<ShapedType> type =
      checkTensor(tensor.proto, context, [&](int number) {
        const char *position = findField(number).whole.data();
        return diagnose(position ? position : source.data(),
                        DiagnosticSeverity::Error);
      });
  if (failed(type))
    return failure();
  if (tensor.proto.tensor_content().empty())
    return success();
  tensor.type = *type;
  tensor.source = source;
  tensor.path = path;
  tensor.content = findField(tf::TensorProto::kTensorContentFieldNumber);
  return visit(tensor, depth);
}

LogicalResult TensorFinder::find(StringRef source, const gpb::Descriptor *type,
                                 int depth) {
  if (depth > maxNesting)
    return diagnose(source.data(), DiagnosticSeverity::Error)
           << "messages are nested more than " << maxNesting << " deep";
  if (type == tf::TensorProto::descriptor() &&
      failed(visitTensor(source, depth)))
    return failure();
  LogicalResult result = success();
  const gpb::FieldDescriptor *seenTensor = nullptr;
  scanFields(encoding, source, type, [&](const SourceField &field) {
    const gpb::Descriptor *nested = field.getMessageType();
    if (!field.descriptor && encoding == ProtoEncoding::Text &&
        hiddenTensor.empty() && field.value.contains("tensor_content"))
      hiddenTensor = field.label;
    if (!nested)
      return true;
    path.push_back(field);
    // A parser merges the two, but here each would be converted by itself.
    if (nested == tf::TensorProto::descriptor() &&
        !field.descriptor->is_repeated() &&
        std::exchange(seenTensor, field.descriptor) == field.descriptor)
      result = diagnose(field.whole.data(), DiagnosticSeverity::Error)
               << "one tensor is written in several parts";
    else
      result = find(field.value, nested, depth + 1);
    path.pop_back();
    return succeeded(result);
  });
  return result;
}

LogicalResult ProtoEditor::visitTensors(const ReadOptions &options,
                                        RawTensorFn visit) {
  // The types of strings and variants belong to no dialect.
  file.getContext()->allowUnregisteredDialects();
  if (failed(file.parse(options.kind)))
    return failure();
  auto diagnose = [&](const char *position, DiagnosticSeverity severity) {
    return file.diagnose(position, severity);
  };
  TensorFinder finder{file.getEncoding(), file.getContext(), diagnose, visit};
  LogicalResult result =
      finder.find(file.getBody(), file.getRoot().GetDescriptor(), 0);
  hiddenTensor = finder.hiddenTensor;
  return result;
}

void ProtoEditor::replaceField(const SourceField &field, std::string text) {
  forEachGap(field.whole, [&](StringRef gap) {
    if (gap.contains('\n'))
      text += gap;
  });
  replace(field.whole, std::move(text));
}

void ProtoEditor::replaceBinaryField(ArrayRef<SourceField> path,
                                     const SourceField &field,
                                     std::string replacement) {
  int64_t growth = replacement.size() - field.whole.size();
  replace(field.whole, std::move(replacement));
  for (const SourceField &outer : llvm::reverse(path)) {
    StringRef range(outer.label.end(), outer.value.begin() - outer.label.end());
    Edit &length =
        edits.try_emplace(range.data(), Edit{range, range.str()}).first->second;
    StringRef old = length.text;
    std::string corrected;
    llvm::raw_string_ostream os(corrected);
    llvm::encodeULEB128(*consumeVarint(old) + growth, os);
    growth += corrected.size() - length.text.size();
    length.text = corrected;
  }
}

LogicalResult ProtoEditor::write(raw_ostream &os) {
  if (!hiddenTensor.empty())
    return file.diagnose(hiddenTensor.data())
           << "the unknown field '" << hiddenTensor
           << "' has tensor_content, which cannot be converted";
  const char *written = bytes.begin();
  for (const Edit &edit : llvm::make_second_range(edits)) {
    os << StringRef(written, edit.range.begin() - written) << edit.text;
    written = edit.range.end();
  }
  os << StringRef(written, bytes.end() - written);
  return success();
}
