//===- TensorReader.h - Reads a module's TensorProtos -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_TENSORREADER_H
#define ENDIAN_DIALECT_TENSORREADER_H

#include "Dialect/FormatSupport.h"

#include "mlir/IR/DialectInterface.h"
#include "llvm/ADT/DenseSet.h"

#include <mutex>

namespace mlir::endian {

/// Holds the expansion of all the TensorProtos in a context's attributes to one
/// limit. A context never frees an attribute, and a tool makes one for each
/// module.
class TensorReader : public DialectInterface::Base<TensorReader> {
public:
  explicit TensorReader(Dialect *dialect) : Base(dialect) {}

  /// Reads a TensorProto whose `tensor_content` is in byte order `order`.
  static FailureOr<TensorValue> read(const FormatSupport &formats,
                                     StringRef proto, ProtoEncoding encoding,
                                     llvm::endianness order,
                                     MLIRContext *context,
                                     FormatSupport::EmitErrorFn emitError);

  /// For each context that has read nothing yet.
  static void setLimit(unsigned limitMiB);

private:
  std::mutex mutex;
  std::optional<ExpansionBudget> budget;
  /// The hashes of the protos that have been paid for. Reading one again gives
  /// the same attribute, which takes no more memory.
  DenseSet<llvm::hash_code> paid;
};

} // namespace mlir::endian

#endif // ENDIAN_DIALECT_TENSORREADER_H
