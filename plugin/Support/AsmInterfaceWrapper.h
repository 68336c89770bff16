//===- AsmInterfaceWrapper.h - Forwards to an interface ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_ASMINTERFACEWRAPPER_H
#define ENDIAN_SUPPORT_ASMINTERFACEWRAPPER_H

#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::endian {

/// Does all that the interface it owns does. Subclasses change parts of that.
class AsmInterfaceWrapper : public OpAsmDialectInterface {
public:
  explicit AsmInterfaceWrapper(std::unique_ptr<OpAsmDialectInterface> stock)
      : OpAsmDialectInterface(stock->getDialect()), stock(std::move(stock)) {}

  AliasResult getAlias(Attribute attr, raw_ostream &os) const override {
    return stock->getAlias(attr, os);
  }
  AliasResult getAlias(Type type, raw_ostream &os) const override {
    return stock->getAlias(type, os);
  }
  FailureOr<AsmDialectResourceHandle>
  declareResource(StringRef key) const override {
    return stock->declareResource(key);
  }
  std::string
  getResourceKey(const AsmDialectResourceHandle &handle) const override {
    return stock->getResourceKey(handle);
  }
  LogicalResult parseResource(AsmParsedResourceEntry &entry) const override {
    return stock->parseResource(entry);
  }
  void buildResources(Operation *op,
                      const SetVector<AsmDialectResourceHandle> &referenced,
                      AsmResourceBuilder &builder) const override {
    stock->buildResources(op, referenced, builder);
  }

private:
  std::unique_ptr<OpAsmDialectInterface> stock;
};

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_ASMINTERFACEWRAPPER_H
