//===- Wrappers.h - Forward to MLIR's interfaces ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each class does all that the object it is given does, and subclasses change
// parts of that. test/Unit/Support/WrappersTest.cpp fails if MLIR has a virtual
// function that is not forwarded.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_WRAPPERS_H
#define ENDIAN_SUPPORT_WRAPPERS_H

#include "Support/Compat.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::endian {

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

class BytecodeInterfaceWrapper : public BytecodeDialectInterface {
public:
  explicit BytecodeInterfaceWrapper(
      std::unique_ptr<BytecodeDialectInterface> stock)
      : BytecodeDialectInterface(stock->getDialect()), stock(std::move(stock)) {
  }

  Attribute readAttribute(DialectBytecodeReader &reader) const override {
    return stock->readAttribute(reader);
  }
  Type readType(DialectBytecodeReader &reader) const override {
    return stock->readType(reader);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    return stock->readVersion(reader);
  }
  LogicalResult writeAttribute(Attribute attr,
                               DialectBytecodeWriter &writer) const override {
    return stock->writeAttribute(attr, writer);
  }
  LogicalResult writeType(Type type,
                          DialectBytecodeWriter &writer) const override {
    return stock->writeType(type, writer);
  }
  void writeVersion(DialectBytecodeWriter &writer) const override {
    stock->writeVersion(writer);
  }
  LogicalResult
  upgradeFromVersion(Operation *root,
                     const DialectVersion &version) const override {
    return stock->upgradeFromVersion(root, version);
  }
#if ENDIAN_HAS_MLIR_24_BYTECODE
  std::unique_ptr<DialectVersion> parseVersion(StringRef text) const override {
    return stock->parseVersion(text);
  }
  LogicalResult verifyVersion(Operation *root,
                              const DialectVersion &version) const override {
    return stock->verifyVersion(root, version);
  }
#endif

private:
  std::unique_ptr<BytecodeDialectInterface> stock;
};

class ResourceBuilderWrapper : public AsmResourceBuilder {
public:
  explicit ResourceBuilderWrapper(AsmResourceBuilder &stock) : stock(stock) {}

  void buildBool(StringRef key, bool data) override {
    stock.buildBool(key, data);
  }
  void buildString(StringRef key, StringRef data) override {
    stock.buildString(key, data);
  }
  void buildBlob(StringRef key, ArrayRef<char> data,
                 uint32_t alignment) override {
    stock.buildBlob(key, data, alignment);
  }

private:
  AsmResourceBuilder &stock;
};

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_WRAPPERS_H
