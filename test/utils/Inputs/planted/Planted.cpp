//===- Planted.cpp - A pass with bugs of byte order -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each pass --planted-NAME computes `t.result` from a module's attributes,
// rightly on x86-64. A comment marks the line that goes wrong on s390x. Before
// and after it, the pass handles raw bytes in ways that do no harm.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/TargetParser/Host.h"

#include <cstring>

using namespace mlir;

static Attribute makeInteger(Operation *op, int64_t value) {
  return IntegerAttr::get(IntegerType::get(op->getContext(), 64), value);
}

static ShapedType getPairType(Operation *op) {
  return RankedTensorType::get({2}, IntegerType::get(op->getContext(), 32));
}

static DenseElementsAttr getDense(Operation *op) {
  return op->getAttrOfType<DenseElementsAttr>("t.dense");
}

static int64_t getFirst(Operation *op) {
  return *getDense(op).value_begin<int64_t>();
}

static Attribute takeLowHalf(Operation *op) {
  const char *data = getDense(op).getRawData().data();
  int32_t low = *reinterpret_cast<const int32_t *>(data); // BUG: low-half
  return makeInteger(op, low);
}

static Attribute takeLowHalfRightly(Operation *op) {
  int64_t first = *getDense(op).value_begin<int64_t>();
  return makeInteger(op, static_cast<int32_t>(first));
}

static Attribute hashBytes(Operation *op) {
  uint32_t hash = 0;
  for (char byte : getDense(op).getRawData()) // BUG: hash
    hash = hash * 31 + static_cast<uint8_t>(byte);
  return makeInteger(op, hash);
}

static Attribute packBytes(Operation *op) {
  const char bytes[] = {static_cast<char>(getFirst(op)), 0, 0, 0, 2, 0, 0, 0};
  ShapedType type = getPairType(op);
  return DenseElementsAttr::getFromRawBuffer(type, bytes); // BUG: pack
}

static Attribute readBlob(Operation *op) {
  auto attr = op->getAttrOfType<DenseResourceElementsAttr>("t.blob");
  ArrayRef<char> data = attr.getRawHandle().getBlob()->getData();
  int low = *reinterpret_cast<const int16_t *>(data.data()); // BUG: blob
  return makeInteger(op, low);
}

static Attribute makeBlob(Operation *op) {
  alignas(8) static const char bytes[] = {1, 0, 0, 0, 2, 0, 0, 0};
  AsmResourceBlob blob(bytes, 8, nullptr, /*dataIsMutable=*/false);
  return DenseResourceElementsAttr::get(getPairType(op), "made", // BUG: import
                                        std::move(blob));
}

static Attribute copyWords(Operation *op) {
  APInt value(128, getFirst(op));
  uint16_t low = 0;
  std::memcpy(&low, value.getRawData(), sizeof(low)); // BUG: words
  return makeInteger(op, low);
}

static Attribute readArray(Operation *op) {
  auto array = op->getAttrOfType<DenseArrayAttr>("t.array");
  return makeInteger(op, array.getRawData().front()); // BUG: array
}

static Attribute castPointer(Operation *op) {
  int64_t value = getFirst(op);
  return makeInteger(op, *reinterpret_cast<int8_t *>(&value)); // BUG: cast
}

static Attribute lookUp(Operation *op) {
  static const char *const names[] = {nullptr, "b", "c", "d", "e", "f"};
  char index = getDense(op).getRawData().front();
  return makeInteger(op, *names[index % 6]); // BUG: crash
}

static Attribute askHost(Operation *op) {
  std::string triple = llvm::sys::getProcessTriple(); // BUG: host
  return makeInteger(op, triple.front() == 'x' ? 16 : 8);
}

static Value createCast(OpBuilder &builder, Type type, ValueRange inputs) {
  OperationState state(builder.getUnknownLoc(),
                       "builtin.unrealized_conversion_cast", inputs, type);
  return builder.create(state)->getResult(0);
}

static Value createPair(OpBuilder &builder, Value first, Value second) {
  return createCast(builder, builder.getI64Type(), {first, second});
}

static Attribute createOperations(Operation *op) {
  auto builder = OpBuilder::atBlockEnd(&op->getRegion(0).front());
  createPair(builder, // BUG: arguments
             createCast(builder, builder.getI8Type(), {}),
             createCast(builder, builder.getI16Type(), {}));
  return makeInteger(op, 0);
}

static void noteSize(Operation *op) {
  ArrayRef<char> data = getDense(op).getRawData();
  op->setAttr("t.bytes", makeInteger(op, static_cast<int64_t>(data.size())));
}

static void copyDense(Operation *op) {
  ArrayRef<char> data = getDense(op).getRawData();
  ShapedType type = getDense(op).getType();
  op->setAttr("t.twin", DenseElementsAttr::getFromRawBuffer(type, data));
}

namespace {
using Compute = Attribute (*)(Operation *);

struct Planted : PassWrapper<Planted, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Planted)

  Planted(StringRef flag, Compute compute) : flag(flag), compute(compute) {}

  StringRef getArgument() const final { return flag; }

  void runOnOperation() final {
    Operation *op = getOperation();
    noteSize(op);
    op->setAttr("t.result", compute(op));
    copyDense(op);
  }

  StringRef flag;
  Compute compute;
};
} // namespace

static void add(StringRef flag, Compute compute) {
  registerPass([=] { return std::make_unique<Planted>(flag, compute); });
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Planted", "0", [] {
            add("planted-low-half", takeLowHalf);
            add("planted-mended", takeLowHalfRightly);
            add("planted-hash", hashBytes);
            add("planted-pack", packBytes);
            add("planted-blob", readBlob);
            add("planted-import", makeBlob);
            add("planted-words", copyWords);
            add("planted-array", readArray);
            add("planted-cast", castPointer);
            add("planted-crash", lookUp);
            add("planted-host", askHost);
            add("planted-arguments", createOperations);
          }};
}
