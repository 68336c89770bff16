//===- DialectInterfaces.h - Wraps a dialect's interface --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `addInterface` keeps the first registration, so this reaches the private
// `Dialect::registeredInterfaces`. The build fails where that has changed.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_DIALECTINTERFACES_H
#define ENDIAN_HOST_DIALECTINTERFACES_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectInterface.h"

namespace mlir::endian::host {

/// The owner of a dialect's interface, which is null if it has none.
std::unique_ptr<DialectInterface> &getInterfaceSlot(Dialect &dialect,
                                                    TypeID interfaceID);

/// Replaces the dialect's `Interface`, if it has one, with `wrap` of it.
template <typename Interface, typename WrapFn>
void wrapInterface(Dialect &dialect, WrapFn wrap) {
  if (!dialect.getRegisteredInterface<Interface>())
    return;
  auto &slot = getInterfaceSlot(dialect, Interface::getInterfaceID());
  slot = wrap(
      std::unique_ptr<Interface>(static_cast<Interface *>(slot.release())));
}

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_DIALECTINTERFACES_H
