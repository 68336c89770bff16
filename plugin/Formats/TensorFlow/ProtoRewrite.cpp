//===- ProtoRewrite.cpp - Spells tensor_content as typed values -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Convert.h"
#include "Formats/Import.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/ProtoEditor.h"
#include "Formats/TensorFlow/ProtoOrder.h"
#include "Formats/TensorFlow/ProtoWriter.h"
#include "Formats/TensorFlow/Tensor.h"

using namespace mlir;
using namespace mlir::endian;

static void rewriteTensor(const RawTensor &tensor, ProtoEditor &editor) {
  auto keep = [&](StringRef reason) {
    editor.file.diagnose(tensor.content.whole.data(),
                         DiagnosticSeverity::Remark)
        << "this tensor_content stays as it is, because " << reason;
  };
  int dtype = tensor.proto.dtype();
  if (isOpaqueDataType(dtype))
    return keep("it holds messages and not values");
  // TensorFlow keeps the unused bits of a byte as they are in the content, but
  // fills them with the sign of a typed value.
  Type element = tensor.type.getElementType();
  if (element.isInteger(2) || element.isInteger(4))
    return keep("it has no byte order, and TensorFlow may give typed values of "
                "under 8 bits other bytes");

  tf::TensorProto typed;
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
    appendTypedValues(content, element, typed);
  }
  typed.clear_dtype();
  bool isText = editor.file.getEncoding() == ProtoEncoding::Text;
  bool isExact = true;
  std::string values = isText ? printProto(typed, TextStyle::OneLine, isExact)
                              : typed.SerializeAsString();
  if (!isExact)
    return keep("text cannot carry the payload of a NaN");

  auto replace = [&](const SourceField &field, std::string text) {
    if (isText)
      editor.replaceField(field, std::move(text));
    else
      editor.replaceBinaryField(tensor.path, field, std::move(text));
  };
  // The content overruled any typed values and any earlier content, which would
  // now count.
  scanFields(editor.file.getEncoding(), tensor.source,
             tf::TensorProto::descriptor(), [&](const SourceField &field) {
               if (field.whole.data() == tensor.content.whole.data())
                 replace(field, std::move(values));
               else if (field.is(getValueField(dtype)) ||
                        field.is(tf::TensorProto::kTensorContentFieldNumber))
                 replace(field, "");
               return true;
             });
}

LogicalResult endian::rewriteTensorContent(llvm::MemoryBufferRef file,
                                           const ReadOptions &options,
                                           raw_ostream &os,
                                           MLIRContext *context) {
  ProtoEditor editor(file, context);
  if (isTFLite(file, options.kind))
    return editor.file.diagnose(nullptr)
           << "a TFLite model has no typed values, so it cannot be rewritten";
  auto rewrite = [&](RawTensor &tensor, int) {
    rewriteTensor(tensor, editor);
    return success();
  };
  if (failed(editor.visitTensors(options, rewrite)) ||
      failed(checkByteOrder(editor.file, /*bigTensors=*/std::nullopt, options)))
    return failure();
  return editor.write(os);
}
