//===- Guard.h - Reports literals that may be wrong -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_LITERALS_GUARD_H
#define ENDIAN_CARRIERS_LITERALS_GUARD_H

#include "Carriers/Literals/Refusal.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectInterface.h"
#include "llvm/ADT/MapVector.h"

#include <mutex>

namespace mlir::endian {

/// One for each context, owned by its builtin dialect. Safe across threads.
class LiteralGuard : public DialectInterface::Base<LiteralGuard> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LiteralGuard)

  LiteralGuard(Dialect *builtin, LiteralFaults faults)
      : Base(builtin), faults(std::move(faults)) {}

  /// Has the next check warn that `attr` was built from too few bytes.
  static void notePadded(DenseElementsAttr attr);

  /// Fails, with an error, if a literal under `root` may be wrong.
  LogicalResult verify(Operation *root, Outlook outlook);

  /// Ends the process instead.
  void require(Operation *root, Outlook outlook);

private:
  void warnOfPadded(Operation *root);

  LiteralFaults faults;
  std::mutex mutex;
  /// With the name of each one's type, since it may be freed before its
  /// warning.
  llvm::MapVector<Attribute, std::string> padded;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_LITERALS_GUARD_H
