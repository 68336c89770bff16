//===- ProtoConvert.cpp - Edits the tensors of a message in place ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The file is never serialized again: only the spelling of tensors is replaced.
// So comments, layout, field order and unknown fields all stay as they are.
//
//===----------------------------------------------------------------------===//

#include "Formats/Convert.h"
#include "Formats/Protobuf/StringLiteral.h"
#include "Formats/Sniff.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/ProtoFile.h"
#include "Formats/TensorFlow/ProtoParser.h"
#include "Formats/TensorFlow/ProtoWriter.h"
#include "Formats/TensorFlow/Tensor.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;
using Proto = tf::TensorProto;

namespace {
/// A checked tensor that has `tensor_content`.
struct RawTensor {
  Proto proto;
  ShapedType type;
  /// The spelling of the tensor, and that of its content.
  StringRef source;
  SourceField content;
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
};

class Editor {
public:
  Editor(llvm::MemoryBufferRef buffer, MLIRContext *context)
      : file(buffer, context), bytes(buffer.getBuffer()) {}

  /// Parses the file, lets `edit` see each tensor, and writes the result.
  LogicalResult run(const ReadOptions &options, raw_ostream &os,
                    RawTensorFn edit);

  void replace(StringRef range, std::string text) {
    edits.emplace_back(range, std::move(text));
  }

  /// Replaces a text field, whose comments then follow `text`.
  void replaceField(const SourceField &field, std::string text);

  ProtoFile file;

private:
  StringRef bytes;
  std::vector<std::pair<StringRef, std::string>> edits;
};
} // namespace

LogicalResult TensorFinder::visitTensor(StringRef source, int depth) {
  RawTensor tensor;
  auto findField = [&](int number) {
    SourceField last;
    scanFields(encoding, source, Proto::descriptor(),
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
  tensor.content = findField(Proto::kTensorContentFieldNumber);
  return visit(tensor, depth);
}

LogicalResult TensorFinder::find(StringRef source, const gpb::Descriptor *type,
                                 int depth) {
  if (depth > maxNesting)
    return diagnose(source.data(), DiagnosticSeverity::Error)
           << "messages are nested more than " << maxNesting << " deep";
  if (type == Proto::descriptor() && failed(visitTensor(source, depth)))
    return failure();
  LogicalResult result = success();
  const gpb::FieldDescriptor *seenTensor = nullptr;
  scanFields(encoding, source, type, [&](const SourceField &field) {
    const gpb::Descriptor *nested = field.getMessageType();
    if (!nested)
      return true;
    // A parser merges the two, but here each would be converted by itself.
    if (nested == Proto::descriptor() && !field.descriptor->is_repeated() &&
        std::exchange(seenTensor, field.descriptor) == field.descriptor)
      result = diagnose(field.whole.data(), DiagnosticSeverity::Error)
               << "one tensor is written in several parts";
    else
      result = find(field.value, nested, depth + 1);
    return succeeded(result);
  });
  return result;
}

LogicalResult Editor::run(const ReadOptions &options, raw_ostream &os,
                          RawTensorFn edit) {
  // The types of strings and variants belong to no dialect.
  file.getContext()->allowUnregisteredDialects();
  if (failed(file.parse(options.kind)))
    return failure();
  auto diagnose = [&](const char *position, DiagnosticSeverity severity) {
    return file.diagnose(position, severity);
  };
  TensorFinder finder{file.getEncoding(), file.getContext(), diagnose, edit};
  if (failed(finder.find(file.getBody(), file.getRoot().GetDescriptor(), 0)))
    return failure();

  llvm::sort(edits, [](const auto &a, const auto &b) {
    return a.first.data() < b.first.data();
  });
  const char *written = bytes.begin();
  for (const auto &[range, text] : edits) {
    os << StringRef(written, range.begin() - written) << text;
    written = range.end();
  }
  os << StringRef(written, bytes.end() - written);
  return success();
}

void Editor::replaceField(const SourceField &field, std::string text) {
  SmallVector<StringRef> comments;
  scanTextTokens(field.whole, [&](StringRef token) {
    if (token.starts_with("#"))
      comments.push_back(token);
  });
  if (!comments.empty()) {
    StringRef before = bytes.take_front(field.whole.data() - bytes.data());
    StringRef line = before.substr(before.rfind('\n') + 1);
    std::string lineBreak = field.whole.contains("\r\n") ? "\r\n" : "\n";
    lineBreak += line.take_front(line.find_first_not_of(" \t"));
    for (StringRef comment : comments)
      (text += lineBreak) += comment;
    text += lineBreak;
  }
  replace(field.whole, std::move(text));
}

//===----------------------------------------------------------------------===//
// Byte order
//===----------------------------------------------------------------------===//

static bool hasRawNumbers(const RawTensor &tensor) {
  Type element = tensor.type.getElementType();
  return !isa<OpaqueType>(element) && getComponentBytes(element) > 1;
}

/// The `metadata` of a variant is whatever its C++ type wrote.
static void warnAboutMetadata(const tf::VariantTensorDataProto &variant,
                              const char *position, ProtoFile &file) {
  static constexpr StringLiteral portable[] = {"tensorflow::TensorList",
                                               "tensorflow::TensorMap"};
  if (variant.metadata().size() > 1 &&
      !llvm::is_contained(portable, variant.type_name()))
    file.diagnose(position, DiagnosticSeverity::Warning)
        << "the metadata of variant type '" << variant.type_name()
        << "' has no known layout, and keeps its byte order";
}

/// Swaps `content`, a copy of `tensor`'s. That of variants is binary messages,
/// which hold tensors in turn. Diagnostics point to `position`.
static LogicalResult swapContent(const RawTensor &tensor,
                                 MutableArrayRef<char> content, int depth,
                                 const char *position, ProtoFile &file) {
  if (tensor.type.getNumElements() == 0)
    return success();
  if (hasRawNumbers(tensor))
    swapComponents(content, getComponentBytes(tensor.type.getElementType()));
  if (tensor.proto.dtype() != tf::DT_VARIANT)
    return success();

  auto diagnose = [&](const char *, DiagnosticSeverity severity) {
    return file.diagnose(position, severity) << "inside a variant: ";
  };
  StringRef original = tensor.proto.tensor_content();
  auto swapNested = [&](RawTensor &nested, int nestedDepth) {
    StringRef range = nested.content.value;
    return swapContent(
        nested, content.slice(range.data() - original.data(), range.size()),
        nestedDepth, position, file);
  };
  TensorFinder finder{ProtoEncoding::Binary, file.getContext(), diagnose,
                      swapNested};
  SmallVector<StringRef> items;
  splitContent(original, tensor.type.getNumElements(), items);
  for (StringRef item : items) {
    tf::VariantTensorDataProto variant;
    // This serves a warning only, for which a part of the message will do.
    (void)variant.ParseFromArray(item.data(), item.size());
    warnAboutMetadata(variant, position, file);
    if (failed(finder.find(item, variant.GetDescriptor(), depth + 1)))
      return failure();
  }
  return success();
}

static LogicalResult swapTensor(RawTensor &tensor, int depth, Editor &editor) {
  std::string content = tensor.proto.tensor_content();
  if (failed(swapContent(tensor, {content.data(), content.size()}, depth,
                         tensor.content.whole.data(), editor.file)))
    return failure();
  if (content == tensor.proto.tensor_content())
    return success();
  if (editor.file.getEncoding() == ProtoEncoding::Binary) {
    editor.replace(tensor.content.value, std::move(content));
    return success();
  }
  if (hasRawNumbers(tensor)) {
    if (std::optional<std::string> literal =
            swapInLiteral(tensor.content.value,
                          getComponentBytes(tensor.type.getElementType()))) {
      editor.replace(tensor.content.value, std::move(*literal));
      return success();
    }
  }
  Proto holder;
  holder.set_tensor_content(std::move(content));
  bool isExact = true;
  editor.replaceField(tensor.content,
                      printProto(holder, TextStyle::OneLine, isExact));
  return success();
}

LogicalResult endian::swapProto(llvm::MemoryBufferRef file,
                                const ReadOptions &options, raw_ostream &os,
                                MLIRContext *context) {
  Editor editor(file, context);
  return editor.run(options, os, [&](RawTensor &tensor, int depth) {
    return swapTensor(tensor, depth, editor);
  });
}

//===----------------------------------------------------------------------===//
// Typed values
//===----------------------------------------------------------------------===//

static void rewriteTensor(const RawTensor &tensor, Editor &editor) {
  auto keep = [&](StringRef reason) {
    editor.file.diagnose(tensor.content.whole.data(),
                         DiagnosticSeverity::Remark)
        << "this tensor_content stays as it is, because " << reason;
  };
  int dtype = tensor.proto.dtype();
  if (isOpaqueDataType(dtype))
    return keep("it holds messages and not values");

  Proto typed;
  typed.set_dtype(tensor.proto.dtype());
  StringRef content = tensor.proto.tensor_content();
  if (tensor.type.getNumElements() == 0) {
    // TensorFlow ignores the content, so no values stand for it.
  } else if (dtype == tf::DT_STRING) {
    SmallVector<StringRef> items;
    splitContent(content, tensor.type.getNumElements(), items);
    for (StringRef item : items)
      typed.add_string_val(item.data(), item.size());
  } else {
    appendTypedValues(content, tensor.type.getElementType(), typed);
  }
  typed.clear_dtype();
  bool isExact = true;
  std::string text = printProto(typed, TextStyle::OneLine, isExact);
  if (!isExact)
    return keep("text cannot carry the payload of a NaN");

  editor.replaceField(tensor.content, std::move(text));
  // The content overruled these, and they would now join the new values.
  scanTextFields(tensor.source, Proto::descriptor(),
                 [&](const SourceField &field) {
                   if (field.is(getValueField(dtype)))
                     editor.replaceField(field, "");
                   return true;
                 });
}

LogicalResult endian::rewriteTensorContent(llvm::MemoryBufferRef file,
                                           const ReadOptions &options,
                                           raw_ostream &os,
                                           MLIRContext *context) {
  Editor editor(file, context);
  if (sniffForeign(file) != FileSyntax::ProtoText)
    return editor.file.diagnose(nullptr)
           << "this file is binary, but only text can be rewritten";
  return editor.run(options, os, [&](RawTensor &tensor, int) {
    rewriteTensor(tensor, editor);
    return success();
  });
}
