//===- Attach.cpp - Attaches the carriers to a context --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Host/ knows when something happens to IR, and Carriers/ what to convert.
// Here the two meet.
//
//===----------------------------------------------------------------------===//

#include "Loader/Attach.h"

#include "Carriers/Builtin.h"
#include "Carriers/Bytecode/Bytecode.h"
#include "Carriers/Literals/Guard.h"
#include "Carriers/Resources/BlobTable.h"
#include "Carriers/SPIRV/Embedded.h"
#include "Carriers/VHLO/VHLO.h"
#include "Host/DialectInterfaces.h"
#include "Host/HostOptions.h"
#include "Host/LLVMExport.h"
#include "Host/PassWatch.h"
#include "Host/PropertiesBytecode.h"
#include "Host/RootVerification.h"
#include "Loader/BlobGuard.h"
#include "Support/Environment.h"
#include "Support/Notes.h"
#include "Support/Wrappers.h"
#include "Transforms/BeforeExport.h"
#include "mlir-endian/Register.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
/// The repairs of one context, owned by its builtin dialect.
class Repairs : public DialectInterface::Base<Repairs> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Repairs)

  Repairs(Dialect *builtin, ContextOrders orders, const LiteralFaults &faults);

  static Repairs *find(MLIRContext *context) {
    return context->getLoadedDialect<BuiltinDialect>()
        ->getRegisteredInterface<Repairs>();
  }
  static Repairs &of(Operation *op) { return *find(op->getContext()); }

  void attach(Dialect &dialect);

  /// For IR that has just been read, or that a pass has changed.
  LogicalResult update(Operation *root);
  void beforeOutput(Operation *root);

private:
  void hookProperties();
  void beforePass(const Pass &pass, Operation *op);
  void afterPass(Operation *op);

  OptionsInUse optionsInUse;
  DenseSet<Dialect *> attached;
  BlobGuard &blobs;
  /// Null if the context needs no conversion. The others are then null too.
  std::optional<host::PassWatch> passes;
  std::optional<BlobTable> resources;
  std::optional<BytecodeConverter> bytecode;
  LiteralGuard *literals = nullptr;
  EmbeddedSPIRV spirv;
};

/// The printer asks for the builtin dialect's resources after each whole file.
struct OutputWatch : AsmInterfaceWrapper {
  using AsmInterfaceWrapper::AsmInterfaceWrapper;

  void buildResources(Operation *op,
                      const SetVector<AsmDialectResourceHandle> &referenced,
                      AsmResourceBuilder &builder) const override {
    Repairs::of(op).beforeOutput(op);
    AsmInterfaceWrapper::buildResources(op, referenced, builder);
  }
};
} // namespace

Repairs::Repairs(Dialect *builtin, ContextOrders orders,
                 const LiteralFaults &faults)
    : Base(builtin),
      blobs(builtin->addInterface<BlobGuard>(orders.blobMemory)) {
  // On every host, so that all export the same IR.
  if (isLegalizingWanted())
    host::hookLLVMExport(*builtin, legalizeBeforeExport);
  if (orders.bytecode.areNative() && orders.blobs.areNative() &&
      llvm::endianness::native == llvm::endianness::little)
    return;
  passes.emplace(
      getContext(),
      [](const Pass &pass, Operation *op) { of(op).beforePass(pass, op); },
      [](const Pass &, Operation *op) { of(op).afterPass(op); });
  literals = &builtin->addInterface<LiteralGuard>(faults);
  if (!orders.blobs.areNative() ||
      llvm::endianness::native == llvm::endianness::big) {
    resources.emplace(orders.blobs, blobs);
    if (host::hasOptDriver())
      resources->holdWarnings();
  }
  bytecode.emplace(orders.bytecode, resources ? &*resources : nullptr);
  host::hookRootVerification(
      *builtin, [](Operation *root) { return of(root).update(root); });
}

void Repairs::attach(Dialect &dialect) {
  // A context may be given a registry any number of times.
  if (!passes || !attached.insert(&dialect).second)
    return;
  // `addInterface` keeps a dialect's own declaration, if it has one.
  if (isa<BuiltinDialect>(dialect))
    dialect.addInterface<BuiltinCarriers>();
  else if (dialect.getNamespace() == VHLOCarriers::dialectName)
    dialect.addInterface<VHLOCarriers>();

  host::wrapInterface<BytecodeDialectInterface>(
      dialect, [&](auto stock) { return bytecode->wrap(std::move(stock)); });
  hookProperties();
  if (resources && hasBlobManager(dialect)) {
    blobs.watch(dialect);
    host::wrapInterface<OpAsmDialectInterface>(
        dialect, [&](auto stock) { return resources->wrap(std::move(stock)); });
  }
  if (isa<BuiltinDialect>(dialect))
    host::wrapInterface<OpAsmDialectInterface>(dialect, [](auto stock) {
      return std::make_unique<OutputWatch>(std::move(stock));
    });
}

void Repairs::hookProperties() {
  auto read = [](OperationName name, DialectBytecodeReader &reader,
                 function_ref<LogicalResult(DialectBytecodeReader &)> stock) {
    return find(name.getContext())
        ->bytecode->readProperties(name, reader, stock);
  };
  auto write = [](OperationName name, DialectBytecodeWriter &writer,
                  function_ref<void(DialectBytecodeWriter &)> stock) {
    find(name.getContext())->bytecode->writeProperties(name, writer, stock);
  };
  host::hookPropertiesBytecode(getContext(), {read, write});
}

LogicalResult Repairs::update(Operation *root) {
  if (!passes)
    return success();
  // An extension may have added operations since the last dialect was loaded.
  hookProperties();
  // Where passes run unseen, verification has to stand in for their hooks.
  bool isUnwatched = !passes->seesEveryPass();
  if (isUnwatched)
    spirv.updateUnwatched(root);
  if (resources && isUnwatched)
    resources->noteUnseenPasses(host::maySkipVerifyingInput());
  if (resources)
    resources->convertViews(root);
  if (failed(blobs.verify(root)))
    return failure();
  return literals->verify(root, isUnwatched ? Outlook::UnseenPasses
                                            : Outlook::Nothing);
}

void Repairs::beforePass(const Pass &pass, Operation *op) {
  if (pass.getArgument().starts_with("endian-"))
    noteRepair("the endian passes");
  if (resources)
    resources->beforePass(op);
  blobs.require(op);
  literals->require(op, Outlook::OnePass);
  spirv.beforePass(op);
}

void Repairs::afterPass(Operation *op) {
  spirv.convertCreated(op);
  blobs.require(op);
  literals->require(op, Outlook::Nothing);
}

void Repairs::beforeOutput(Operation *root) {
  if (!passes->seesEveryPass()) {
    spirv.requireConverted(root);
    if (resources)
      resources->releaseWarnings();
  }
  blobs.require(root);
  literals->require(root, Outlook::Nothing);
}

void endian::attach(Dialect &dialect, ContextOrders orders,
                    const LiteralFaults &faults) {
  // A context that gets the registry late hands over its dialects in any order.
  Repairs *repairs = Repairs::find(dialect.getContext());
  if (!repairs)
    repairs = &dialect.getContext()
                   ->getLoadedDialect<BuiltinDialect>()
                   ->addInterface<Repairs>(orders, faults);
  repairs->attach(dialect);
}

bool endian::isAttached(MLIRContext *context) { return Repairs::find(context); }

LogicalResult endian::convertResources(Operation *root) {
  if (Repairs *repairs = Repairs::find(root->getContext()))
    return repairs->update(root);
  if (llvm::endianness::native == llvm::endianness::little || !isEnabled())
    return success();
  return emitError(root->getLoc(), "resources cannot be converted in a context "
                                   "that was not given registerEndian");
}
