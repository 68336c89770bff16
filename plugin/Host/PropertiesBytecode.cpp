//===- PropertiesBytecode.cpp - Sees properties in bytecode ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/PropertiesBytecode.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
using Concept = BytecodeOpInterface::Concept;
static_assert(sizeof(Concept) == 2 * sizeof(void (*)()),
              "BytecodeOpInterface has a function that is not hooked");

struct StockFunctions : DialectInterface::Base<StockFunctions> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StockFunctions)
  explicit StockFunctions(Dialect *builtin) : Base(builtin) {}

  static StockFunctions &get(MLIRContext *context) {
    auto *builtin = context->getLoadedDialect<BuiltinDialect>();
    auto *functions = builtin->getRegisteredInterface<StockFunctions>();
    return functions ? *functions : builtin->addInterface<StockFunctions>();
  }

  host::PropertiesHooks hooks = {};
  DenseMap<OperationName, Concept> ofOperation;
  size_t numOperationsSeen = 0;
};
} // namespace

static LogicalResult readProperties(DialectBytecodeReader &reader,
                                    OperationState &state) {
  StockFunctions &stock = StockFunctions::get(state.getContext());
  return stock.hooks.read(state.name, reader, [&](DialectBytecodeReader &from) {
    return stock.ofOperation.lookup(state.name).readProperties(from, state);
  });
}

static void writeProperties(const Concept *model, Operation *op,
                            DialectBytecodeWriter &writer) {
  StockFunctions &stock = StockFunctions::get(op->getContext());
  stock.hooks.write(op->getName(), writer, [&](DialectBytecodeWriter &to) {
    stock.ofOperation.lookup(op->getName()).writeProperties(model, op, to);
  });
}

void host::hookPropertiesBytecode(MLIRContext *context, PropertiesHooks hooks) {
  StockFunctions &stock = StockFunctions::get(context);
  ArrayRef<RegisteredOperationName> names = context->getRegisteredOperations();
  if (names.size() == stock.numOperationsSeen)
    return;
  stock.numOperationsSeen = names.size();
  stock.hooks = hooks;
  for (RegisteredOperationName name : names) {
    Concept *model = name.getInterface<BytecodeOpInterface>();
    if (!model || model->readProperties == readProperties)
      continue;
    stock.ofOperation[name] = *model;
    model->readProperties = readProperties;
    model->writeProperties = writeProperties;
  }
}
