//===- DialectInterfaces.cpp - Wraps a dialect's interface ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/DialectInterfaces.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
using InterfaceMap = DenseMap<TypeID, std::unique_ptr<DialectInterface>>;

InterfaceMap &getInterfaces(Dialect &dialect);

/// An explicit instantiation may name a private member.
template <InterfaceMap Dialect::*Member>
struct InterfaceAccess {
  friend InterfaceMap &getInterfaces(Dialect &dialect) {
    return dialect.*Member;
  }
};
template struct InterfaceAccess<&Dialect::registeredInterfaces>;
} // namespace

std::unique_ptr<DialectInterface> &host::getInterfaceSlot(Dialect &dialect,
                                                          TypeID interfaceID) {
  return getInterfaces(dialect)[interfaceID];
}
