//===- ProtoConvert.cpp - Changes the byte order of a message -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On a big-endian host, TensorFlow's Python swaps the `value` of some Const
// nodes as it saves and loads: those in the functions of a MetaGraphDef, and
// those outside the functions of a GraphDef. It swaps no other tensor.
//
//===----------------------------------------------------------------------===//

#include "Formats/Convert.h"
#include "Formats/Protobuf/StringLiteral.h"
#include "Formats/TensorFlow/ProtoEditor.h"
#include "Formats/TensorFlow/ProtoOrder.h"
#include "Formats/TensorFlow/ProtoWriter.h"
#include "Formats/TensorFlow/Tensor.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;

/// The `metadata` of a variant is whatever its C++ type wrote.
static bool hasPortableMetadata(const tf::VariantTensorDataProto &variant) {
  static constexpr StringLiteral portable[] = {"tensorflow::TensorList",
                                               "tensorflow::TensorMap"};
  return variant.metadata().size() <= 1 ||
         llvm::is_contained(portable, variant.type_name());
}

/// Swaps `content`, a copy of `tensor`'s. That of variants is binary messages,
/// which hold tensors in turn. Diagnostics point to `position`.
static LogicalResult swapContent(const RawTensor &tensor,
                                 MutableArrayRef<char> content, int depth,
                                 const char *position, ProtoFile &file,
                                 const ReadOptions &options) {
  if (tensor.type.getNumElements() == 0)
    return success();
  if (tensor.hasWideNumbers())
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
        nestedDepth, position, file, options);
  };
  TensorFinder finder{ProtoEncoding::Binary, file.getContext(), diagnose,
                      swapNested};
  SmallVector<StringRef> items;
  splitContent(original, tensor.type.getNumElements(), items);
  for (StringRef item : items) {
    tf::VariantTensorDataProto variant;
    // `checkTensor` has seen that it parses.
    (void)variant.ParseFromArray(item.data(), item.size());
    if (!hasPortableMetadata(variant) && !options.trustByteOrder)
      return file.diagnose(position)
             << "the metadata of variant type '" << variant.type_name()
             << "' has no known layout, so it cannot be converted; "
             << options.trustOption << " leaves it as it is";
    if (failed(finder.find(item, variant.GetDescriptor(), depth + 1)))
      return failure();
  }
  return success();
}

/// Gives `tensor` the new `content`. Where that is the old one with each group
/// of `widths` bytes reversed in turn, text keeps the spelling of each byte.
static void replaceContent(const RawTensor &tensor, std::string content,
                           ArrayRef<size_t> widths, ProtoEditor &editor) {
  if (content == tensor.proto.tensor_content())
    return;
  if (editor.file.getEncoding() == ProtoEncoding::Binary)
    return editor.replace(tensor.content.value, std::move(content));
  std::optional<std::string> literal;
  for (size_t width : widths)
    if (!(literal = swapInLiteral(
              literal ? StringRef(*literal) : tensor.content.value, width)))
      break;
  if (literal)
    return editor.replace(tensor.content.value, std::move(*literal));
  tf::TensorProto holder;
  holder.set_tensor_content(std::move(content));
  bool isExact = true;
  editor.replaceField(tensor.content,
                      printProto(holder, TextStyle::OneLine, isExact));
}

/// Whether `tensor` is a constant of the graph or of a function, if it is one
/// that TensorFlow's swap can reach.
static std::optional<SwappedTensors> getPlace(const RawTensor &tensor,
                                              const ProtoFile &file) {
  // The fields are a node, an attribute, its value and the tensor.
  ArrayRef<SourceField> path = tensor.path.take_back(4);
  if (!tensor.hasWideNumbers() || path.size() < 4 ||
      path[0].getMessageType() != tf::NodeDef::descriptor() ||
      file.parseField<tf::AttrEntry>(path[1].value,
                                     tf::AttrEntry::kKeyFieldNumber)
              .key() != "value" ||
      file.parseField<tf::NodeDef>(path[0].value, tf::NodeDef::kOpFieldNumber)
              .op() != "Const")
    return std::nullopt;
  return path[0].descriptor->containing_type() == tf::GraphDef::descriptor()
             ? SwappedTensors::Graph
             : SwappedTensors::Functions;
}

namespace {
struct ProtoSwapper {
  LogicalResult swap(const RawTensor &tensor, int depth);
  void chooseTensors(const RawTensor &first);
  void exchangeParts(const RawTensor &tensor);

  ProtoEditor editor;
  const ReadOptions &options;
  SwappedTensors chosen;
  bool hasExchanged = false;
};
} // namespace

/// The choice matters from the `first` constant on.
void ProtoSwapper::chooseTensors(const RawTensor &first) {
  chosen = getUsualTensors(editor.file);
  if (getAs<tf::GraphDef>(editor.file.getRoot()))
    editor.file.diagnose(first.content.whole.data(), DiagnosticSeverity::Remark)
        << "a GraphDef does not say which of its constants are big-endian, so "
           "all are converted, as for SerializeToString; state --tensors=all, "
           "or --tensors=functions for a file of tf.io.write_graph";
}

/// TensorFlow reverses a complex number as a whole, which changes its parts'
/// order as well as that of their bytes.
void ProtoSwapper::exchangeParts(const RawTensor &tensor) {
  if (!std::exchange(hasExchanged, true))
    editor.file.diagnose(tensor.content.whole.data(),
                         DiagnosticSeverity::Remark)
        << "TensorFlow's own swap exchanges the real and imaginary parts of "
           "constants like this one, so they are exchanged here too";
  size_t part = getComponentBytes(tensor.type.getElementType());
  size_t widths[] = {2 * part, part};
  std::string content = tensor.proto.tensor_content();
  for (size_t width : widths)
    for (char *at = content.data(); at != &content[content.size()]; at += width)
      std::reverse(at, at + width);
  replaceContent(tensor, std::move(content), widths, editor);
}

LogicalResult ProtoSwapper::swap(const RawTensor &tensor, int depth) {
  std::optional<SwappedTensors> place;
  if (chosen != SwappedTensors::All)
    place = getPlace(tensor, editor.file);
  if (place && chosen == SwappedTensors::Usual)
    chooseTensors(tensor);
  Type element = tensor.type.getElementType();
  if (place && chosen != SwappedTensors::All && chosen != place) {
    if (isa<ComplexType>(element))
      exchangeParts(tensor);
    return success();
  }

  std::string content = tensor.proto.tensor_content();
  if (failed(swapContent(tensor, {content.data(), content.size()}, depth,
                         tensor.content.whole.data(), editor.file, options)))
    return failure();
  SmallVector<size_t, 1> widths;
  if (tensor.hasWideNumbers())
    widths.push_back(getComponentBytes(element));
  replaceContent(tensor, std::move(content), widths, editor);
  return success();
}

LogicalResult endian::swapProto(llvm::MemoryBufferRef file,
                                const ReadOptions &options,
                                llvm::endianness from, SwappedTensors tensors,
                                raw_ostream &os, MLIRContext *context) {
  ProtoSwapper swapper{{file, context}, options, tensors};
  auto swap = [&](RawTensor &tensor, int depth) {
    return swapper.swap(tensor, depth);
  };
  std::optional<SwappedTensors> bigTensors;
  if (from == llvm::endianness::big)
    bigTensors = tensors;
  if (failed(swapper.editor.visitTensors(options, swap)) ||
      failed(checkByteOrder(swapper.editor.file, bigTensors, options)))
    return failure();
  return swapper.editor.write(os);
}
