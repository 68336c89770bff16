//===- LowerTF.cpp - The endian-lower-tf pass -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/ElementLayout.h"
#include "Transforms/Lowering/Passes.h"
#include "Transforms/ReadConstant.h"
#include "Transforms/ReplaceConstants.h"
#include "Transforms/TFOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANLOWERTF
#include "Transforms/Lowering/LoweringPasses.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

static IntegerType getBitsType(Type type) {
  return IntegerType::get(type.getContext(), tf::getElementBits(type));
}

static Value getInteger(ImplicitLocOpBuilder &b, Type type, int64_t value) {
  return b.create<arith::ConstantOp>(b.getIntegerAttr(type, value));
}

/// Casts between real numbers of one width.
static Value castBits(ImplicitLocOpBuilder &b, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (isa<FloatType>(type) || isa<FloatType>(value.getType()))
    return b.create<arith::BitcastOp>(type, value);
  // No upstream operation changes the signedness of a scalar. This one vanishes
  // when the conversion to LLVM drops signedness.
  return b.create<UnrealizedConversionCastOp>(type, value).getResult(0);
}

/// Joins integers into one of `type`, the least significant first.
static Value join(ImplicitLocOpBuilder &b, ArrayRef<Value> pieces,
                  IntegerType type) {
  if (pieces.size() == 1)
    return pieces.front();
  Value joined = b.create<arith::ExtUIOp>(type, pieces.front());
  for (size_t i = 1; i != pieces.size(); ++i) {
    Value piece = b.create<arith::ExtUIOp>(type, pieces[i]);
    Value shift = getInteger(b, type, i * type.getWidth() / pieces.size());
    piece = b.create<arith::ShLIOp>(piece, shift);
    joined = b.create<arith::OrIOp>(joined, piece);
  }
  return joined;
}

/// Returns an element as one signless integer, with a real part in its low
/// bits.
static Value toBits(ImplicitLocOpBuilder &b, Value element) {
  IntegerType type = getBitsType(element.getType());
  if (!isa<ComplexType>(element.getType()))
    return castBits(b, element, type);
  Value real = toBits(b, b.create<complex::ReOp>(element));
  Value imaginary = toBits(b, b.create<complex::ImOp>(element));
  return join(b, {real, imaginary}, type);
}

/// Returns the element of `type` that the low bits of `bits` hold.
static Value fromBits(ImplicitLocOpBuilder &b, Value bits, Type type) {
  if (auto complexType = dyn_cast<ComplexType>(type)) {
    Type half = complexType.getElementType();
    Value real = fromBits(b, bits, half);
    Value shift = getInteger(b, bits.getType(), tf::getElementBits(half));
    Value imaginary = fromBits(b, b.create<arith::ShRUIOp>(bits, shift), half);
    return b.create<complex::CreateOp>(type, real, imaginary);
  }
  if (bits.getType() != getBitsType(type))
    bits = b.create<arith::TruncIOp>(getBitsType(type), bits);
  return castBits(b, bits, type);
}

/// Returns bits that start with those of the element of `result` at `indices`.
static Value gatherBits(ImplicitLocOpBuilder &b, Value input,
                        RankedTensorType result, ValueRange indices) {
  auto read = [&](ValueRange at) {
    return toBits(b, b.create<tensor::ExtractOp>(input, at));
  };
  auto inputType = cast<RankedTensorType>(input.getType());
  IntegerType resultBits = getBitsType(result.getElementType());
  if (inputType.getRank() == result.getRank())
    return read(indices);

  if (inputType.getRank() < result.getRank()) {
    Value bits = read(indices.drop_back());
    Value piece =
        b.create<arith::IndexCastUIOp>(bits.getType(), indices.back());
    Value width = getInteger(b, bits.getType(), resultBits.getWidth());
    Value shift = b.create<arith::MulIOp>(piece, width);
    return b.create<arith::ShRUIOp>(bits, shift);
  }

  SmallVector<Value> pieces;
  for (int64_t piece = 0; piece != inputType.getShape().back(); ++piece) {
    SmallVector<Value> at(indices);
    at.push_back(getInteger(b, b.getIndexType(), piece));
    pieces.push_back(read(at));
  }
  return join(b, pieces, resultBits);
}

static Value lowerBitcast(ImplicitLocOpBuilder &b, Value input,
                          RankedTensorType result) {
  if (input.getType() == result)
    return input;
  return b.create<tensor::GenerateOp>(
      result, ValueRange(),
      [&](OpBuilder &nested, Location loc, ValueRange indices) {
        ImplicitLocOpBuilder body(loc, nested);
        Value bits = gatherBits(body, input, result, indices);
        body.create<tensor::YieldOp>(
            fromBits(body, bits, result.getElementType()));
      });
}

static Value lowerPack(ImplicitLocOpBuilder &b, ArrayRef<Value> inputs,
                       unsigned axis, RankedTensorType result) {
  SmallVector<OpFoldResult> offsets(result.getRank(), b.getIndexAttr(0));
  SmallVector<OpFoldResult> strides(result.getRank(), b.getIndexAttr(1));
  SmallVector<OpFoldResult> sizes;
  for (int64_t size : result.getShape())
    sizes.push_back(b.getIndexAttr(size));
  sizes[axis] = b.getIndexAttr(1);

  Value packed = b.create<tensor::EmptyOp>(result, ValueRange());
  if (result.getNumElements() == 0)
    return packed;
  for (auto [index, input] : llvm::enumerate(inputs)) {
    offsets[axis] = b.getIndexAttr(index);
    packed =
        b.create<tensor::InsertSliceOp>(input, packed, offsets, sizes, strides);
  }
  return packed;
}

static FailureOr<Value> lowerConst(ImplicitLocOpBuilder &b, Operation *op) {
  auto value = op->getAttrOfType<ElementsAttr>("value");
  if (failed(tf::verifyConstant(op->getResult(0), value)))
    return failure();
  Type elementType = value.getElementType();
  bool hasSign =
      elementType.isSignedInteger() || elementType.isUnsignedInteger();
  // Upstream's lowerings know only builtin attributes, and arith no signedness.
  if (!lacksData(value) && (isEndianAttr(value) || hasSign)) {
    Attribute builtin = convertToBuiltin(value, op->getLoc());
    if (!builtin)
      return failure();
    value = cast<ElementsAttr>(builtin);
  }
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (!hasSign || !dense)
    return Value(b.create<arith::ConstantOp>(value));
  return lowerBitcast(
      b, b.create<arith::ConstantOp>(dense.bitcast(getBitsType(elementType))),
      cast<RankedTensorType>(dense.getType()));
}

static FailureOr<Value> lowerComputation(ImplicitLocOpBuilder &b,
                                         Operation *op) {
  SmallVector<Value> inputs;
  SmallVector<ShapedType> types;
  for (Value input : tf::getDataOperands(op)) {
    // An operation lowered earlier may have declared less than it knew.
    if (auto cast = input.getDefiningOp<tensor::CastOp>())
      if (!cast.getType().hasStaticShape())
        input = cast.getSource();
    auto type = dyn_cast<RankedTensorType>(input.getType());
    if (!type || !type.hasStaticShape())
      return tf::emitOpError(op)
             << "needs tensors of static shape to be lowered, but got "
             << input.getType();
    inputs.push_back(input);
    types.push_back(type);
  }
  FailureOr<RankedTensorType> result = tf::inferResultType(op, types);
  if (failed(result))
    return failure();
  if (tf::hasName(op, tf::packName))
    return lowerPack(b, inputs, tf::getPackAxis(op, *result), *result);

  for (Type type : {types[0].getElementType(), result->getElementType()})
    if (auto complexType = dyn_cast<ComplexType>(type))
      if (!isa<FloatType>(complexType.getElementType()))
        return tf::emitOpError(op)
               << "needs complex numbers of floats to be lowered, but got "
               << type;
  return lowerBitcast(b, inputs.front(), *result);
}

static bool isNumericConst(Operation *op) {
  if (!tf::isConst(op) || op->getNumResults() == 0)
    return false;
  auto value = op->getAttrOfType<ElementsAttr>("value");
  return value && holdsNumbers(value) && isa<RankedTensorType>(value.getType());
}

static LogicalResult lower(Operation *op) {
  bool isOrdered =
      llvm::any_of(op->getOperands(), tf::isControl) ||
      llvm::any_of(op->getResults(), [](OpResult result) {
        return result.getResultNumber() != 0 && !result.use_empty();
      });
  if (isOrdered)
    return tf::emitOpError(op)
           << "cannot be lowered while it has control edges, which upstream "
              "operations do not carry";

  for (Type type : op->getResultTypes())
    if (auto tensorType = dyn_cast<TensorType>(type))
      if (!ElementLayout::get(tensorType.getElementType()))
        return tf::emitOpError(op)
               << "needs tensors of numbers to be lowered, but got " << type;

  ImplicitLocOpBuilder b(op->getLoc(), op);
  FailureOr<Value> value =
      isNumericConst(op) ? lowerConst(b, op) : lowerComputation(b, op);
  if (failed(value))
    return failure();
  Value result = op->getResult(0);
  if (value->getType() != result.getType())
    *value = b.create<tensor::CastOp>(result.getType(), *value);
  result.replaceAllUsesWith(*value);
  op->erase();
  return success();
}

namespace {
struct LowerTFPass : endian::impl::EndianLowerTFBase<LowerTFPass> {
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (op != getOperation() &&
          (tf::isBitcastOrPack(op) || isNumericConst(op)) && failed(lower(op)))
        signalPassFailure();
    });
  }
};
} // namespace
