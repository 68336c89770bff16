//===- Internals.h - Reaches into MLIR's private state ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR has no way to wrap what a dialect has registered. These functions hold
// for MLIR 19 and 22; test/Unit/Hooks/InternalsTest.cpp fails where they don't.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_INTERNALS_H
#define ENDIAN_HOST_INTERNALS_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectInterface.h"

namespace mlir::endian {

/// The owner of a dialect's interface, which is null if it has none.
std::unique_ptr<DialectInterface> &getInterfaceSlot(Dialect &dialect,
                                                    TypeID interfaceID);

/// Replaces the dialect's `Interface` with a `Wrapper`, which is constructed
/// from the one it replaces and `args`. Does nothing if there is none.
template <typename Interface, typename Wrapper, typename... Args>
void wrapInterface(Dialect &dialect, Args &&...args) {
  if (!dialect.getRegisteredInterface<Interface>())
    return;
  auto &slot = getInterfaceSlot(dialect, Interface::getInterfaceID());
  std::unique_ptr<Interface> stock(static_cast<Interface *>(slot.release()));
  slot =
      std::make_unique<Wrapper>(std::move(stock), std::forward<Args>(args)...);
}

using RootHook = LogicalResult (*)(Operation *);

/// Calls `hook` whenever a `builtin.module` without a parent is verified,
/// before anything in it is.
void hookRootVerification(Dialect &builtin, RootHook hook);

} // namespace mlir::endian

#endif // ENDIAN_HOST_INTERNALS_H
