//===- Hooks.cpp - Attaches the hooks to a tool's contexts ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Hooks.h"

#include "Carriers/Literals/Literals.h"
#include "Carriers/Resources/BlobTable.h"
#include "Host/Internals.h"

#include "mlir/IR/BuiltinDialect.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

namespace {
struct OrderOption : llvm::cl::opt<endianness> {
  OrderOption(StringRef name, StringRef description)
      : opt(name, llvm::cl::desc(description),
            llvm::cl::init(endianness::little),
            llvm::cl::values(
                clEnumValN(endianness::little, "little", "portable (default)"),
                clEnumValN(endianness::big, "big",
                           "as in stock MLIR on a big-endian host"))) {}
};

/// What is set up once in a process.
struct Process {
  OrderOption bytecodeInput{"endian-bytecode-input",
                            "Byte order of constants in bytecode that is read"};
  OrderOption bytecodeOutput{
      "endian-bytecode-output",
      "Byte order of constants in bytecode that is written"};
  OrderOption blobInput{"endian-blob-input",
                        "Byte order of resource blobs that are read"};
  OrderOption blobOutput{"endian-blob-output",
                         "Byte order of resource blobs that are written"};

  /// Why literals are still faulty, or nothing if they are not.
  std::string literalFault;

  Process() {
    if (endianness::native == endianness::big)
      literalFault = llvm::toString(repairLiterals());
  }
};

/// Marks a dialect that has its hooks, since a context may be given a registry
/// any number of times.
struct Attached : DialectInterface::Base<Attached> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Attached)
  explicit Attached(Dialect *dialect) : Base(dialect) {}
};
} // namespace

static Process &getProcess() {
  // Never destroyed, since the host's option table points into it.
  static Process &process = *new Process;
  return process;
}

/// Each parser verifies a module around what it has read before it returns, and
/// a pass manager verifies its root after each pass. No option displaces this,
/// as `--log-actions-to` does an action handler.
static LogicalResult beforeVerifyingRoot(Operation *root) {
  if (BlobTable *table = BlobTable::find(root->getContext()))
    table->convertViews(root);
  StringRef fault = getProcess().literalFault;
  return fault.empty() ? success() : refuseFaultyLiterals(root, fault);
}

static void attach(Dialect &dialect) {
  const Process &process = getProcess();
  FileOrders bytecode{process.bytecodeInput, process.bytecodeOutput};
  FileOrders blobs{process.blobInput, process.blobOutput};
  if ((bytecode.areNative() && blobs.areNative() &&
       process.literalFault.empty()) ||
      dialect.getRegisteredInterface<Attached>())
    return;
  dialect.addInterface<Attached>();

  if (!blobs.areNative())
    attachResourceHook(dialect, blobs);
  attachBytecodeHook(dialect, bytecode);
  if (isa<BuiltinDialect>(dialect))
    hookRootVerification(dialect, beforeVerifyingRoot);
}

namespace {
/// An extension that names no dialect is applied to every one.
struct HookExtension : DialectExtensionBase {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HookExtension)

  HookExtension() : DialectExtensionBase(/*dialectNames=*/{}) {}

  void apply(MLIRContext *,
             MutableArrayRef<Dialect *> dialects) const override {
    for (Dialect *dialect : dialects)
      attach(*dialect);
  }

  std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<HookExtension>();
  }
};
} // namespace

void endian::registerHooks(DialectRegistry &registry) {
  getProcess();
  registry.addExtensions<HookExtension>();
}
