//===- TFOps.cpp - The shapes of tf.Bitcast and tf.Pack -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/TFOps.h"

#include "Support/ElementLayout.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::endian;
using tf::emitOpError;

bool tf::isControl(Value value) {
  Type type = value.getType();
  return !isa<ShapedType>(type) && !ElementLayout::get(type);
}

SmallVector<Value> tf::getDataOperands(Operation *op) {
  SmallVector<Value> operands(op->getOperands());
  llvm::erase_if(operands, isControl);
  return operands;
}

uint64_t tf::getElementBits(Type elementType) {
  ElementLayout layout = *ElementLayout::get(elementType);
  return layout.componentBits * layout.numComponents;
}

InFlightDiagnostic tf::emitOpError(Operation *op) {
  return emitError(op->getLoc()) << "'" << op->getName() << "' op ";
}

/// A quantized type stands for the integers that its constants are stored as.
static Type getStorageType(Type type) {
  auto opaque = dyn_cast<OpaqueType>(type);
  if (!opaque || opaque.getDialectNamespace() != "tf_type")
    return type;
  StringRef name = opaque.getTypeData();
  bool isUnsigned = name.consume_front("quint");
  unsigned width;
  if ((!isUnsigned && !name.consume_front("qint")) ||
      name.getAsInteger(10, width) || width > 32)
    return type;
  return IntegerType::get(type.getContext(), width,
                          isUnsigned ? IntegerType::Unsigned
                                     : IntegerType::Signless);
}

static bool fits(Type declared, ShapedType actual) {
  return getStorageType(getElementTypeOrSelf(declared)) ==
             actual.getElementType() &&
         succeeded(verifyCompatibleShape(declared, actual));
}

LogicalResult tf::verifyConstant(Value value, ElementsAttr attr) {
  if (fits(value.getType(), attr.getShapedType()))
    return success();
  return emitOpError(value.getDefiningOp())
         << "holds " << attr.getType() << ", but its result type is "
         << value.getType();
}

static bool isMadeOfBytes(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  return type.isIntOrFloat() && !isa<FloatTF32Type>(type) &&
         type.getIntOrFloatBitWidth() != 0 &&
         type.getIntOrFloatBitWidth() % 8 == 0;
}

static FailureOr<RankedTensorType> inferBitcast(Operation *op,
                                                ArrayRef<ShapedType> inputs) {
  if (inputs.size() != 1)
    return emitOpError(op) << "needs 1 operand, but has " << inputs.size();
  ShapedType input = inputs.front();

  auto stated = op->getAttrOfType<TypeAttr>("type");
  Type target = getStorageType(stated ? stated.getValue()
                                      : getElementTypeOrSelf(op->getResult(0)));
  for (Type type : {input.getElementType(), target})
    if (!isMadeOfBytes(type))
      return emitOpError(op) << "needs integer, float or complex elements of "
                                "whole bytes, but got "
                             << type;

  uint64_t from = tf::getElementBits(input.getElementType());
  uint64_t to = tf::getElementBits(target);
  auto emitCastError = [&] {
    return emitOpError(op) << "cannot cast " << input << " to " << target
                           << ": ";
  };
  if (std::max(from, to) % std::min(from, to) != 0)
    return emitCastError() << "one width must be a multiple of the other";
  SmallVector<int64_t> shape(input.getShape());
  if (from > to)
    shape.push_back(from / to);
  else if (from < to &&
           (shape.empty() || uint64_t(shape.pop_back_val()) != to / from))
    return emitCastError() << "the last dimension must be " << to / from;
  return RankedTensorType::get(shape, target);
}

/// Reads an integer attribute that may be left out.
static FailureOr<int64_t> getInteger(Operation *op, StringRef name,
                                     int64_t otherwise) {
  Attribute attr = op->getAttr(name);
  if (!attr)
    return otherwise;
  if (auto integer = dyn_cast<IntegerAttr>(attr)) {
    APInt value = integer.getValue();
    if (integer.getType().isUnsignedInteger())
      value = value.zext(value.getBitWidth() + 1);
    if (value.getBitWidth() > 1 && value.isSignedIntN(64))
      return value.getSExtValue();
  }
  return emitOpError(op) << "needs a 64-bit integer as '" << name
                         << "', but got " << attr;
}

static FailureOr<RankedTensorType> inferPack(Operation *op,
                                             ArrayRef<ShapedType> inputs) {
  if (inputs.empty())
    return emitOpError(op) << "needs at least 1 operand";
  ShapedType first = inputs.front();
  for (auto [index, input] : llvm::enumerate(inputs))
    if (input.getShape() != first.getShape() ||
        input.getElementType() != first.getElementType())
      return emitOpError(op)
             << "needs operands of one type, but operand 0 is " << first
             << " and operand " << index << " is " << input;

  int64_t count = inputs.size(), rank = first.getRank() + 1;
  FailureOr<int64_t> statedCount = getInteger(op, "N", count);
  FailureOr<int64_t> axis = getInteger(op, "axis", 0);
  if (failed(statedCount) || failed(axis))
    return failure();
  if (*statedCount != count)
    return emitOpError(op) << "has N = " << *statedCount
                           << ", but the number of operands is " << count;
  if (*axis < -rank || *axis >= rank)
    return emitOpError(op) << "has axis " << *axis << ", but " << first
                           << " needs one from " << -rank << " to " << rank - 1;

  SmallVector<int64_t> shape(first.getShape());
  shape.insert(shape.begin() + (*axis + rank) % rank, count);
  return RankedTensorType::get(shape, first.getElementType());
}

FailureOr<RankedTensorType> tf::inferResultType(Operation *op,
                                                ArrayRef<ShapedType> inputs) {
  if (op->getNumResults() == 0 || !isa<TensorType>(op->getResultTypes()[0]) ||
      !llvm::all_of(op->getResults().drop_front(), isControl))
    return emitOpError(op) << "needs one tensor as its result";

  FailureOr<RankedTensorType> result = hasName(op, bitcastName)
                                           ? inferBitcast(op, inputs)
                                           : inferPack(op, inputs);
  Type declared = op->getResultTypes()[0];
  if (succeeded(result) && !fits(declared, *result))
    return emitOpError(op) << "gives " << *result << ", but its result type is "
                           << declared;
  return result;
}

unsigned tf::getPackAxis(Operation *op, RankedTensorType result) {
  return (*getInteger(op, "axis", 0) + result.getRank()) % result.getRank();
}
