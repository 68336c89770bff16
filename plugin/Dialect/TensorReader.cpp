//===- TensorReader.cpp - Reads a module's TensorProtos -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/TensorReader.h"

#include "mlir-endian/Dialect/EndianDialect.h"

using namespace mlir;
using namespace mlir::endian;

static unsigned attributeLimitMiB = ReadOptions().expansionLimitMiB;

void TensorReader::setLimit(unsigned limitMiB) { attributeLimitMiB = limitMiB; }

FailureOr<TensorValue>
TensorReader::read(const FormatSupport &formats, StringRef proto,
                   ProtoEncoding encoding, llvm::endianness order,
                   MLIRContext *context, FormatSupport::EmitErrorFn emitError) {
  TensorReader &reader = *context->getOrLoadDialect<EndianDialect>()
                              ->getRegisteredInterface<TensorReader>();
  llvm::hash_code hash = llvm::hash_value(proto);
  std::lock_guard<std::mutex> lock(reader.mutex);
  ExpansionBudget fresh(attributeLimitMiB);
  if (!reader.budget)
    reader.budget = fresh;
  ExpansionBudget &budget = reader.paid.contains(hash) ? fresh : *reader.budget;
  uint64_t before = budget.getTaken();
  FailureOr<TensorValue> tensor =
      formats.readTensor(proto, encoding, order, budget, context, emitError);
  if (budget.getTaken() != before)
    reader.paid.insert(hash);
  return tensor;
}
