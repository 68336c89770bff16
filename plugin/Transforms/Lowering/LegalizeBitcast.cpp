//===- LegalizeBitcast.cpp - The endian-legalize-bitcast pass -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cast becomes `select(target is little-endian, cast, shifts)`. The shifts
// alone would be right everywhere, but LLVM does not turn them back into a
// cast. The condition is itself a cast, of a constant, which LLVM folds when it
// optimizes for a target. The constant is hidden from the translation to LLVM
// IR, which may fold casts under a default, little-endian data layout.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Lowering/Passes.h"

#include "Transforms/BeforeExport.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

#include <numeric>

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANLEGALIZEBITCAST
#include "Transforms/Lowering/LoweringPasses.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

/// The shifts take memory in proportion to this, so a longer cast is refused.
static constexpr int64_t maxPieces = 1 << 16;

template <typename OpT>
static OpT markGuarded(OpT op) {
  op->setAttr(guardedName, UnitAttr::get(op.getContext()));
  return op;
}

namespace {
/// How the vector and arith dialects spell each step.
struct VectorOps {
  using Bitcast = vector::BitCastOp;
  using Extend = arith::ExtUIOp;
  using Or = arith::OrIOp;
  using Select = arith::SelectOp;
  using ShiftLeft = arith::ShLIOp;
  using ShiftRight = arith::ShRUIOp;
  using Truncate = arith::TruncIOp;

  static Value constant(ImplicitLocOpBuilder &b, DenseElementsAttr value) {
    return b.create<arith::ConstantOp>(value);
  }

  static Value shuffle(ImplicitLocOpBuilder &b, Value lanes,
                       ArrayRef<int64_t> mask) {
    return b.create<vector::ShuffleOp>(lanes, lanes, mask);
  }

  /// Casts to a type that has as many lanes.
  static Value retype(ImplicitLocOpBuilder &b, Value value, Type type) {
    auto from = cast<VectorType>(value.getType()), to = cast<VectorType>(type);
    if (from.getShape() != to.getShape())
      value =
          b.create<vector::ShapeCastOp>(to.clone(from.getElementType()), value);
    return value.getType() == to ? value : b.create<Bitcast>(to, value);
  }

  /// The condition of a `Select` between values of `type`.
  static Value isLittleEndian(ImplicitLocOpBuilder &b, Type type) {
    Value one = b.create<vector::ReductionOp>(
        vector::CombiningKind::OR,
        constant(b, DenseElementsAttr::get(VectorType::get(2, b.getI16Type()),
                                           ArrayRef<int16_t>{1, 0})));
    one = b.create<vector::BroadcastOp>(VectorType::get(1, one.getType()), one);
    Value bytes =
        markGuarded(b.create<Bitcast>(VectorType::get(2, b.getI8Type()), one));
    Value isLittle = b.create<Truncate>(
        b.getI1Type(), b.create<vector::ExtractOp>(bytes, int64_t(0)));
    // A select between n-D vectors lowers only with a condition of their shape.
    auto vectorType = cast<VectorType>(type);
    if (vectorType.getRank() == 1)
      return isLittle;
    return b.create<vector::BroadcastOp>(vectorType.clone(b.getI1Type()),
                                         isLittle);
  }
};

/// The same for the LLVM dialect.
struct LLVMOps {
  using Bitcast = LLVM::BitcastOp;
  using Extend = LLVM::ZExtOp;
  using Or = LLVM::OrOp;
  using Select = LLVM::SelectOp;
  using ShiftLeft = LLVM::ShlOp;
  using ShiftRight = LLVM::LShrOp;
  using Truncate = LLVM::TruncOp;

  static Value constant(ImplicitLocOpBuilder &b, TypedAttr value) {
    return b.create<LLVM::ConstantOp>(value.getType(), value);
  }

  static Value shuffle(ImplicitLocOpBuilder &b, Value lanes,
                       ArrayRef<int64_t> mask) {
    return b.create<LLVM::ShuffleVectorOp>(lanes, lanes,
                                           llvm::to_vector_of<int32_t>(mask));
  }

  static Value retype(ImplicitLocOpBuilder &b, Value value, Type type) {
    return value.getType() == type ? value : b.create<Bitcast>(type, value);
  }

  static Value isLittleEndian(ImplicitLocOpBuilder &b, Type) {
    Value one = b.create<LLVM::FreezeOp>(constant(b, b.getI16IntegerAttr(1)));
    Value bytes =
        markGuarded(b.create<Bitcast>(VectorType::get(2, b.getI8Type()), one));
    Value first = b.create<LLVM::ExtractElementOp>(
        bytes, constant(b, b.getI32IntegerAttr(0)));
    return b.create<Truncate>(b.getI1Type(), first);
  }
};

/// One side of a cast. A scalar is a single lane.
struct Lanes {
  int64_t count;
  unsigned bits;

  VectorType getType(Builder &b) const {
    return VectorType::get(count, b.getIntegerType(bits));
  }
};
} // namespace

/// Cuts each lane of `value` into pieces, the least significant first.
template <typename Ops>
static Value split(ImplicitLocOpBuilder &b, Value value, Lanes from, Lanes to) {
  if (from.count == to.count)
    return value;
  int64_t ratio = to.count / from.count;
  SmallVector<int64_t> mask;
  SmallVector<APInt> shifts;
  for (int64_t piece = 0; piece != to.count; ++piece) {
    mask.push_back(piece / ratio);
    shifts.emplace_back(from.bits, piece % ratio * to.bits);
  }
  value = Ops::shuffle(b, value, mask);
  Value amounts = Ops::constant(
      b, DenseElementsAttr::get(cast<VectorType>(value.getType()), shifts));
  value = b.create<typename Ops::ShiftRight>(value, amounts);
  return b.create<typename Ops::Truncate>(to.getType(b), value);
}

/// The inverse of `split`.
template <typename Ops>
static Value join(ImplicitLocOpBuilder &b, Value value, Lanes from, Lanes to) {
  if (from.count == to.count)
    return value;
  int64_t ratio = from.count / to.count;
  VectorType type = to.getType(b);
  Value joined;
  for (int64_t piece = 0; piece != ratio; ++piece) {
    SmallVector<int64_t> mask;
    for (int64_t lane = 0; lane != to.count; ++lane)
      mask.push_back(lane * ratio + piece);
    Value part =
        b.create<typename Ops::Extend>(type, Ops::shuffle(b, value, mask));
    if (joined) {
      Value amount = Ops::constant(
          b, DenseElementsAttr::get(type, APInt(to.bits, piece * from.bits)));
      part = b.create<typename Ops::ShiftLeft>(part, amount);
      part = b.create<typename Ops::Or>(joined, part);
    }
    joined = part;
  }
  return joined;
}

static InFlightDiagnostic emitCastError(Operation *op) {
  return emitError(op->getLoc())
         << "cannot legalize the cast of " << op->getOperand(0).getType()
         << " to " << op->getResult(0).getType() << ": ";
}

static llvm::ElementCount getLaneCount(Type type) {
  if (auto vectorType = dyn_cast<VectorType>(type))
    return llvm::ElementCount::get(vectorType.getNumElements(),
                                   vectorType.isScalable());
  return LLVM::isCompatibleVectorType(type) ? LLVM::getVectorNumElements(type)
                                            : llvm::ElementCount::getFixed(1);
}

static FailureOr<Lanes> getLanes(Operation *op, Type type) {
  llvm::ElementCount count = getLaneCount(type);
  if (count.isScalable())
    return emitCastError(op) << "the vectors need a fixed length";
  Type lane = getElementTypeOrSelf(type);
  if (!lane.isIntOrIndexOrFloat())
    return emitCastError(op) << "the lanes need to be integers or floats";
  unsigned bits =
      lane.isIndex()
          ? DataLayout::closest(op).getTypeSizeInBits(lane).getFixedValue()
          : lane.getIntOrFloatBitWidth();
  return Lanes{count.getFixedValue(), bits};
}

template <typename Ops>
static LogicalResult legalize(Operation *op) {
  Value source = op->getOperand(0), result = op->getResult(0);
  if (op->hasAttr(guardedName) ||
      getLaneCount(source.getType()) == getLaneCount(result.getType()))
    return success();
  FailureOr<Lanes> from = getLanes(op, source.getType());
  if (failed(from))
    return failure();
  FailureOr<Lanes> to = getLanes(op, result.getType());
  if (failed(to))
    return failure();
  int64_t totalBits = from->count * from->bits;
  if (totalBits != to->count * to->bits)
    return emitCastError(op) << "the sizes need to be equal";
  if (totalBits == 0)
    return success();

  // Rows are whole on both sides, so an n-D cast is that of all its lanes.
  unsigned pieceBits = std::gcd(from->bits, to->bits);
  Lanes pieces{totalBits / pieceBits, pieceBits};
  if (pieces.count > maxPieces / llvm::divideCeil(from->bits, 1024))
    return emitCastError(op) << "it has too many lanes; cast it in parts";

  ImplicitLocOpBuilder b(op->getLoc(), op);
  Value value = Ops::retype(b, source, from->getType(b));
  value = split<Ops>(b, value, *from, pieces);
  value = join<Ops>(b, value, pieces, *to);
  value = Ops::retype(b, value, result.getType());
  // An initializer has to fold during translation, and costs nothing to run.
  bool isInitializer = op->getParentOfType<LLVM::GlobalOp>() != nullptr;
  // LLVM folds a plain cast of a constant wrongly, on any target, unless one
  // width divides the other.
  if (!isInitializer && pieceBits == std::min(from->bits, to->bits)) {
    Value isLittle = Ops::isLittleEndian(b, result.getType());
    Value plain = markGuarded(cast<typename Ops::Bitcast>(b.clone(*op)));
    value = b.create<typename Ops::Select>(isLittle, plain, value);
  }
  result.replaceAllUsesWith(value);
  op->erase();
  return success();
}

LogicalResult endian::legalizeLLVMBitcast(Operation *op) {
  return legalize<LLVMOps>(op);
}

namespace {
struct LegalizeBitcastPass
    : endian::impl::EndianLegalizeBitcastBase<LegalizeBitcastPass> {
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if ((isa<vector::BitCastOp>(op) && failed(legalize<VectorOps>(op))) ||
          (isa<LLVM::BitcastOp>(op) && failed(legalizeLLVMBitcast(op))))
        signalPassFailure();
    });
  }
};
} // namespace
