//===- List.cpp - Lists the tensors that have a byte order ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Convert.h"
#include "Formats/Import.h"
#include "Formats/TFLite/TFLiteFile.h"
#include "Formats/TensorFlow/ProtoEditor.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::endian;

using ListFn =
    function_ref<void(const void *place, StringRef dtype, StringRef name)>;

static LogicalResult listProto(llvm::MemoryBufferRef file,
                               const ReadOptions &options, MLIRContext *context,
                               ListFn list) {
  ProtoEditor editor(file, context);
  bool isText = editor.file.getEncoding() == ProtoEncoding::Text;
  return editor.visitTensors(options, [&](RawTensor &tensor, int) {
    // The content of a variant is messages that may hold any tensor.
    if (tensor.hasWideNumbers() || tensor.proto.dtype() == tf::DT_VARIANT)
      list((isText ? tensor.content.label : tensor.content.value).data(),
           tf::DataType_Name(tensor.proto.dtype()), "");
    return success();
  });
}

static LogicalResult listTFLite(llvm::MemoryBufferRef buffer,
                                const ReadOptions &options,
                                MLIRContext *context, ListFn list) {
  // The types of strings and variants belong to no dialect.
  context->allowUnregisteredDialects();
  TFLiteFile file(buffer, options, context);
  if (failed(file.verify()))
    return failure();
  for (const tfl::SubGraph *subgraph : items(file.getModel().subgraphs())) {
    for (const tfl::Tensor *tensor : items(subgraph->tensors())) {
      FailureOr<StringRef> data =
          file.getTensorData(tensor, llvm::endianness::little);
      StringRef name = getText(tensor->name()).take_front(200);
      if (failed(data) || failed(file.charge(tensor, name.size(), 1)))
        return failure();
      Type element = file.getElementType(tensor->type());
      if (!isa<OpaqueType>(element) && getComponentBytes(element) == 1)
        continue;
      StringRef dtype = tfl::EnumNameTensorType(tensor->type());
      if (!data->empty() || tensor->external_buffer())
        list(data->empty() ? static_cast<const void *>(tensor) : data->data(),
             dtype.empty() ? "unknown" : dtype, name);
    }
  }
  return success();
}

LogicalResult endian::listRawTensors(llvm::MemoryBufferRef file,
                                     const ReadOptions &options,
                                     raw_ostream &os, MLIRContext *context) {
  auto list = [&](const void *place, StringRef dtype, StringRef name) {
    llvm::json::Object line{
        {"offset", static_cast<const char *>(place) - file.getBufferStart()},
        {"dtype", dtype}};
    if (!name.empty())
      line["name"] =
          llvm::json::isUTF8(name) ? name.str() : llvm::json::fixUTF8(name);
    os << llvm::json::Value(std::move(line)) << '\n';
  };
  return (isTFLite(file, options.kind) ? listTFLite : listProto)(file, options,
                                                                 context, list);
}
