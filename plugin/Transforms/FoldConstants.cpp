//===- FoldConstants.cpp - The endian-fold-constants pass -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Evaluate.h"
#include "Transforms/Passes.h"
#include "Transforms/ReadConstant.h"
#include "Transforms/TFOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANFOLDCONSTANTS
#include "Transforms/Passes.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

/// Returns the numbers that `value` is known to hold, or null.
static ElementsAttr getConstant(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return {};
  Attribute attr;
  if (tf::isConst(op))
    attr = op->getAttr("value");
  else
    matchPattern(op, m_Constant(&attr));
  auto elements = dyn_cast_if_present<ElementsAttr>(attr);
  return elements && holdsNumbers(elements) && !lacksData(elements) &&
                 !holdsZeroWidthNumbers(elements)
             ? elements
             : ElementsAttr();
}

/// The attributes that describe a node, and not what it computes.
static bool isNodeAttr(NamedAttribute attr) {
  StringRef name = attr.getName();
  return name == "name" || name == "device" || name.starts_with("_") ||
         name.contains('.');
}

/// Puts a constant in the place of `op`, under the same name and device, and
/// waiting for whatever `op` and its operands waited for.
static Operation *replaceWithConstant(Operation *op, DenseElementsAttr value) {
  SetVector<Value> controls;
  for (Value operand : op->getOperands()) {
    if (tf::isControl(operand))
      controls.insert(operand);
    else
      for (Value inherited : operand.getDefiningOp()->getOperands())
        if (tf::isControl(inherited))
          controls.insert(inherited);
  }

  OpBuilder builder(op);
  OperationState state(op->getLoc(), tf::constName);
  state.addOperands(controls.getArrayRef());
  state.addTypes(op->getResultTypes());
  state.propertiesAttr =
      builder.getDictionaryAttr(builder.getNamedAttr("value", value));
  for (NamedAttribute attr : op->getRawDictionaryAttrs())
    if (isNodeAttr(attr))
      state.attributes.push_back(attr);
  // A node of a GraphDef has to state its type.
  if (op->hasAttr("name"))
    state.attributes.set("dtype",
                         TypeAttr::get(getElementTypeOrSelf(op->getResult(0))));
  Operation *constant = builder.create(state);
  op->replaceAllUsesWith(constant);
  op->erase();
  return constant;
}

/// Returns null after an error.
static DenseElementsAttr evaluate(Operation *op,
                                  ArrayRef<ElementsAttr> inputs) {
  auto emitError = [&] { return mlir::emitError(op->getLoc()); };
  SmallVector<ShapedType> types;
  for (auto [input, operand] : llvm::zip(inputs, tf::getDataOperands(op))) {
    if (failed(tf::verifyConstant(operand, input)) ||
        failed(verifyPortableType(emitError, input.getType())))
      return {};
    types.push_back(input.getShapedType());
  }
  FailureOr<RankedTensorType> type = tf::inferResultType(op, types);
  if (failed(type))
    return {};
  if (tf::hasName(op, tf::bitcastName))
    return evaluateBitcast(emitError, inputs.front(), *type);
  return evaluatePack(emitError, inputs, tf::getPackAxis(op, *type), *type);
}

namespace {
struct FoldConstantsPass
    : endian::impl::EndianFoldConstantsBase<FoldConstantsPass> {
  void runOnOperation() override;
};
} // namespace

void FoldConstantsPass::runOnOperation() {
  // A graph may use a value before it defines it, so count for each operation
  // the operands that are not constant yet.
  DenseMap<Operation *, size_t> numUnknown;
  std::deque<Operation *> ready;
  getOperation()->walk([&](Operation *op) {
    if (op == getOperation() || !tf::isBitcastOrPack(op) ||
        op->getNumRegions() != 0)
      return;
    numUnknown[op] = llvm::count_if(tf::getDataOperands(op), [](Value value) {
      return !getConstant(value);
    });
    if (numUnknown[op] == 0)
      ready.push_back(op);
  });

  SetVector<Operation *> consumed;
  for (; !ready.empty(); ready.pop_front()) {
    Operation *op = ready.front();
    SmallVector<Value> operands = tf::getDataOperands(op);
    DenseElementsAttr value =
        evaluate(op, llvm::map_to_vector(operands, getConstant));
    if (!value) {
      signalPassFailure();
      continue;
    }
    for (Value operand : operands)
      consumed.insert(operand.getDefiningOp());
    numUnknown.erase(op);
    Value constant = replaceWithConstant(op, value)->getResult(0);
    for (Operation *user : constant.getUsers())
      if (auto entry = numUnknown.find(user);
          entry != numUnknown.end() && --entry->second == 0)
        ready.push_back(user);
  }

  // A node with a name can be fetched by it, so it is never dead.
  for (Operation *op : consumed)
    if (op->use_empty() && !op->hasAttr("name") &&
        getOperation()->isProperAncestor(op))
      op->erase();
}
