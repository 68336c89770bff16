//===- Resources.cpp - Byte order of resource blobs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every parser, printer and bytecode writer reaches a dialect's blobs through
// its `OpAsmDialectInterface`. This wraps that, and leaves the bookkeeping to
// `BlobTable`.
//
//===----------------------------------------------------------------------===//

#include "Loader/Hooks.h"

#include "Carriers/Resources/BlobTable.h"
#include "Host/HostOptions.h"
#include "Host/Internals.h"

#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
/// Passes resources on, with the blobs of `manager` in the output's order.
class OrderedResourceBuilder : public AsmResourceBuilder {
public:
  OrderedResourceBuilder(AsmResourceBuilder &next, BlobTable::Output &output,
                         DialectResourceBlobManager &manager)
      : next(next), output(output), manager(manager) {}

  void buildBool(StringRef key, bool data) override {
    next.buildBool(key, data);
  }
  void buildString(StringRef key, StringRef data) override {
    next.buildString(key, data);
  }
  void buildBlob(StringRef key, ArrayRef<char> data,
                 uint32_t alignment) override {
    BlobEntry *entry = manager.lookup(key);
    if (entry && entry->getBlob() &&
        entry->getBlob()->getData().data() == data.data())
      return output.write(*entry, key, alignment, next);
    next.buildBlob(key, data, alignment);
  }

private:
  AsmResourceBuilder &next;
  BlobTable::Output &output;
  DialectResourceBlobManager &manager;
};

class OrderedAsmInterface : public OpAsmDialectInterface {
public:
  OrderedAsmInterface(std::unique_ptr<OpAsmDialectInterface> stock,
                      BlobTable &table)
      : OpAsmDialectInterface(stock->getDialect()), stock(std::move(stock)),
        table(table) {}

  FailureOr<AsmDialectResourceHandle>
  declareResource(StringRef key) const override {
    if (auto handle = table.getRebinding(getDialect(), key))
      return *handle;
    return stock->declareResource(key);
  }

  LogicalResult parseResource(AsmParsedResourceEntry &parsed) const override {
    if (failed(stock->parseResource(parsed)))
      return failure();
    BlobEntry *entry = getManager().lookup(parsed.getKey());
    if (!entry || !entry->getBlob())
      return success();
    table.addParsed(*entry);
    if (isHostOptionGiven("mlir-very-unsafe-disable-verifier-on-parsing") &&
        !hostOnlyRoundTrips())
      return parsed.emitError()
             << "the byte order of resource '" << parsed.getKey()
             << "' is converted as the input is verified; leave that on";
    return success();
  }

  void buildResources(Operation *op,
                      const SetVector<AsmDialectResourceHandle> &referenced,
                      AsmResourceBuilder &builder) const override {
    BlobTable::Output output(table, op);
    OrderedResourceBuilder ordered(builder, output, getManager());
    stock->buildResources(op, table.mergeShadows(referenced.getArrayRef()),
                          ordered);
  }

  std::string
  getResourceKey(const AsmDialectResourceHandle &handle) const override {
    return stock->getResourceKey(handle);
  }
  AliasResult getAlias(Attribute attr, raw_ostream &os) const override {
    return stock->getAlias(attr, os);
  }
  AliasResult getAlias(Type type, raw_ostream &os) const override {
    return stock->getAlias(type, os);
  }

private:
  DialectResourceBlobManager &getManager() const {
    return getDialect()
        ->getRegisteredInterface<ResourceBlobManagerDialectInterface>()
        ->getBlobManager();
  }

  std::unique_ptr<OpAsmDialectInterface> stock;
  BlobTable &table;
};
} // namespace

void endian::attachResourceHook(Dialect &dialect, FileOrders orders) {
  if (!hasBlobManager(dialect))
    return;
  // A context that gets the registry late hands over its dialects in any order.
  BlobTable *table = BlobTable::find(dialect.getContext());
  if (!table)
    table = &dialect.getContext()
                 ->getLoadedDialect<BuiltinDialect>()
                 ->addInterface<BlobTable>(orders);
  wrapInterface<OpAsmDialectInterface, OrderedAsmInterface>(dialect, *table);
}
