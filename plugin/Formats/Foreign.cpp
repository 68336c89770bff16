//===- Foreign.cpp - Names the formats that are not read ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Foreign.h"

#include "Formats/Protobuf/Outline.h"
#include "Formats/Sniff.h"
#include "Formats/TensorFlow/SavedModel.pb.h"

#include "llvm/ADT/Sequence.h"

#include <array>

using namespace mlir;
using namespace mlir::endian;

namespace {
/// The fields of a binary message, read with no schema. ONNX's numbers are
/// those of its onnx.proto.
class WireFields {
public:
  explicit WireFields(StringRef body) {
    auto visit = [&](const SourceField &field) {
      uint32_t tag = field.getTag(), number = tag >> 3;
      if (field.isCutShort || number >= items.size())
        return false;
      if ((tag & 7) == 2)
        items[number] = field.value;
      else
        scalars[number] = true;
      return true;
    };
    isWhole =
        scanBinaryFields(body, tf::NoneValue::descriptor(), visit).empty();
  }

  bool hasScalar(int number) const { return isWhole && scalars[number]; }
  bool hasItem(int number) const { return isWhole && items[number].data(); }
  WireFields getItem(int number) const { return WireFields(items[number]); }

private:
  std::array<bool, 32> scalars = {};
  std::array<StringRef, 32> items;
  bool isWhole;
};
} // namespace

/// It has a name and outputs, where a GraphDef has a library and nothing.
static bool isOnnxGraph(const WireFields &fields) {
  return fields.hasItem(2) && fields.hasItem(12) && !fields.hasScalar(1);
}

static StringRef nameForeignBinary(StringRef body) {
  WireFields fields(body);
  // An IR version, a graph and the version of an operator set. These would
  // pass for a TensorProto's dtype, integers and strings.
  if (fields.hasScalar(1) && fields.hasItem(7) && !fields.hasScalar(2) &&
      (fields.getItem(8).hasScalar(2) || isOnnxGraph(fields.getItem(7))))
    return "an ONNX model";
  // A data type, where all of TensorFlow's messages have a nested one.
  if (fields.hasScalar(2) && !fields.hasScalar(3)) {
    if (fields.hasItem(3))
      return fields.hasScalar(1) ? "" : "an ONNX sequence or optional";
    if (llvm::any_of(llvm::seq(4, 14),
                     [&](int n) { return fields.hasItem(n); }))
      return "an ONNX tensor";
  }
  return isOnnxGraph(fields) ? "an ONNX graph" : "";
}

static StringRef nameForeignText(StringRef body) {
  static constexpr std::pair<StringLiteral, StringLiteral> telltales[] = {
      {"ir_version", "an ONNX model"},
      {"opset_import", "an ONNX model"},
      {"initializer", "an ONNX graph"},
      {"raw_data", "an ONNX tensor"},
      {"data_type", "an ONNX tensor"},
      {"model_checkpoint_path", "the list of a folder's checkpoints"}};
  StringRef name;
  body.consume_front(utf8ByteOrderMark);
  scanTextFields(body.take_front(1 << 16), tf::NoneValue::descriptor(),
                 [&](const SourceField &field) {
                   for (auto [label, format] : telltales)
                     if (field.label == label)
                       name = format;
                   return name.empty();
                 });
  return name;
}

LogicalResult endian::refuseForeignFile(llvm::MemoryBufferRef file,
                                        MLIRContext *context) {
  FileSyntax syntax = sniffNonMLIR(file);
  StringRef name =
      syntax == FileSyntax::ProtoText     ? nameForeignText(file.getBuffer())
      : syntax == FileSyntax::ProtoBinary ? nameForeignBinary(file.getBuffer())
                                          : nameForeignFile(file);
  if (name.empty())
    return success();
  return emitError(FileLineColLoc::get(context, file.getBufferIdentifier(),
                                       /*line=*/0, /*column=*/0))
         << "this is " << name
         << ", but only TensorFlow's graphs, TensorProtos and TFLite models "
            "can be read";
}
