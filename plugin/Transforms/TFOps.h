//===- TFOps.h - The shapes of tf.Bitcast and tf.Pack -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// TensorFlow's dialect is not linked, so its operations are known by name and
// nothing has verified them. The folder and the lowering share these checks.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_TFOPS_H
#define ENDIAN_TRANSFORMS_TFOPS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace mlir::endian::tf {

inline constexpr StringLiteral bitcastName = "tf.Bitcast";
inline constexpr StringLiteral constName = "tf.Const";
inline constexpr StringLiteral packName = "tf.Pack";

inline bool hasName(Operation *op, StringRef name) {
  return op->getName().getStringRef() == name;
}

inline bool isConst(Operation *op) {
  return hasName(op, constName) || hasName(op, "tf.HostConst");
}

inline bool isBitcastOrPack(Operation *op) {
  return hasName(op, bitcastName) || hasName(op, packName);
}

/// As `Operation::emitOpError`, without a note that prints all of a constant.
InFlightDiagnostic emitOpError(Operation *op);

/// Whether `value` is a token that orders the nodes of a graph.
bool isControl(Value value);

/// The operands that are not control tokens.
SmallVector<Value> getDataOperands(Operation *op);

/// Checks that `attr` fits the type of `value`, the constant that holds it.
LogicalResult verifyConstant(Value value, ElementsAttr attr);

/// The bits of an element that `inferResultType` accepted for tf.Bitcast.
uint64_t getElementBits(Type elementType);

/// Returns the static result type of a tf.Bitcast or tf.Pack whose data
/// operands have the static types `inputs`. Reports whatever does not fit.
FailureOr<RankedTensorType> inferResultType(Operation *op,
                                            ArrayRef<ShapedType> inputs);

/// The dimension of `result` that a tf.Pack adds, once it has been checked.
unsigned getPackAxis(Operation *op, RankedTensorType result);

} // namespace mlir::endian::tf

#endif // ENDIAN_TRANSFORMS_TFOPS_H
