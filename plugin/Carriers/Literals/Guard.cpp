//===- Guard.cpp - Reports literals that may be wrong ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Literals/Guard.h"

#include "Support/Message.h"
#include "Support/Walk.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::endian;

static void warnOfPadding(LocationAttr location, StringRef type) {
  llvm::errs() << formatMessage(
      location, "warning",
      "a constant of '" + type +
          "' was built from numbers that are too narrow to fill it; the rest "
          "is zero here, and undefined in stock MLIR");
}

void LiteralGuard::notePadded(DenseElementsAttr attr) {
  std::string type;
  llvm::raw_string_ostream(type) << attr.getType();
  auto *guard = attr.getDialect().getRegisteredInterface<LiteralGuard>();
  if (!guard)
    return warnOfPadding({}, type);
  std::lock_guard<std::mutex> lock(guard->mutex);
  guard->padded.insert({attr, type});
}

void LiteralGuard::warnOfPadded(Operation *root) {
  // The walk calls dialects' printers, which may build constants themselves.
  decltype(padded) left;
  {
    std::lock_guard<std::mutex> lock(mutex);
    if (padded.empty())
      return;
    std::swap(left, padded);
  }
  walkElements(root, [&](const Occurrence &found) {
    auto attr = dyn_cast<Attribute>(found.element);
    if (!attr || !left.contains(attr))
      return;
    warnOfPadding(found.op->getLoc(), left[attr]);
    left.erase(attr);
  });
  // Those that are left have been used up, or are another thread's.
  if (!root->getParentOp()) {
    for (auto &[attr, type] : left)
      warnOfPadding(root->getLoc(), type);
    return;
  }
  std::lock_guard<std::mutex> lock(mutex);
  for (auto &entry : left)
    padded.insert(entry);
}

LogicalResult LiteralGuard::verify(Operation *root, Outlook outlook) {
  warnOfPadded(root);
  LogicalResult result = success();
  findFaultyLiterals(root, outlook, faults,
                     [&](Location location, const Twine &message) {
                       result = emitError(location, message);
                     });
  return result;
}

void LiteralGuard::require(Operation *root, Outlook outlook) {
  warnOfPadded(root);
  findFaultyLiterals(root, outlook, faults, stop);
}
