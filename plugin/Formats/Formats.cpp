//===- Formats.cpp - The formats' side of FormatSupport -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Import.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Formats/TensorFlow/ProtoParser.h"
#include "Formats/TensorFlow/ProtoWriter.h"
#include "Formats/TensorFlow/Tensor.h"

#include "mlir/IR/Block.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::endian;

static bool fitsInText(TensorValue value) {
  bool isExact = true;
  if (value.values.isSplat() && value.values.size() > maxProtectedElements) {
    tf::TensorProto tensor;
    encodeTensor(value, tensor);
    printProto(tensor, TextStyle::OneLine, isExact);
  }
  return isExact;
}

namespace {
class Formats final : public FormatSupport {
  LogicalResult importFile(llvm::MemoryBufferRef file,
                           const ReadOptions &options, Block *block,
                           MLIRContext *context) const override {
    // No dialect stands behind TensorFlow's operations and types.
    context->allowUnregisteredDialects();
    Block imported;
    auto *import = isTFLite(file, options.kind) ? importTFLite : importProto;
    if (failed(import(file, options, &imported, context)))
      return failure();
    block->getOperations().splice(block->end(), imported.getOperations());
    return success();
  }

  FailureOr<TensorValue> readTensor(StringRef proto, ProtoEncoding encoding,
                                    llvm::endianness order,
                                    ExpansionBudget &budget,
                                    MLIRContext *context,
                                    EmitErrorFn emitError) const override {
    tf::TensorProto tensor;
    // Inside a tensor, nothing is a mere warning.
    auto diagnose = [&](const char *position, DiagnosticSeverity) {
      InFlightDiagnostic diagnostic = emitError();
      if (position)
        diagnostic << "at byte " << position - proto.data()
                   << " of the TensorProto: ";
      return diagnostic;
    };
    if (failed(parseProto(proto, encoding, tensor, diagnose)))
      return failure();
    if (tensor.dtype() == tf::DT_STRING &&
        !context->allowsUnregisteredDialects())
      return emitError() << "strings have the type !tf_type.string, which "
                            "needs --allow-unregistered-dialect";
    if (isOpaqueDataType(tensor.dtype()))
      return TensorValue{{}, tensor.dtype()};
    FailureOr<TensorValue> value = decodeTensor(
        tensor, order, budget, context, [&](int) { return emitError(); });
    if (succeeded(value) && !fitsInText(*value))
      return emitError() << "text cannot carry so vast a splat of a NaN that "
                            "has a payload";
    return value;
  }

  std::optional<TensorValue>
  getAsTensor(DenseElementsAttr values) const override {
    std::optional<tf::DataType> dtype = getTensorDataType(values);
    auto type = dyn_cast<RankedTensorType>(values.getType());
    if (!dtype || !type || type.getEncoding() || !fitsInText({values, *dtype}))
      return std::nullopt;
    return TensorValue{values, *dtype};
  }

  std::string writeTensor(TensorValue value,
                          ProtoEncoding encoding) const override {
    tf::TensorProto tensor;
    encodeTensor(value, tensor);
    if (encoding == ProtoEncoding::Binary)
      return tensor.SerializeAsString();
    protectNaNs(tensor, value.values);
    bool isExact = true;
    return printProto(tensor, TextStyle::OneLine, isExact);
  }
};
} // namespace

const FormatSupport *mlirEndianGetFormatSupport() {
  static const Formats formats;
  return &formats;
}
