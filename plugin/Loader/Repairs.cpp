//===- Repairs.cpp - Sets up the repairs of a process ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Repairs.h"

#include "Carriers/Literals/Replacements.h"
#include "Host/DenseBuilder.h"
#include "Host/Redirect.h"
#include "Loader/Attach.h"
#include "Loader/Proofs.h"
#include "Support/Environment.h"
#include "Support/Message.h"
#include "Support/Notes.h"
#include "mlir-endian/BlobOrder.h"

#include "mlir/IR/Dialect.h"

using namespace mlir;
using namespace mlir::endian;

/// In Marker.cpp.
extern "C" const char mlirEndianLinkedMarker[];

#if defined(__s390x__) && defined(__GLIBCXX__)
/// Clang leaves its weak definitions of this type's name at odd addresses, and
/// GCC's code for `std::make_shared` needs an even one. Without this strong
/// one, a tool that GCC builds against Debian's MLIR links or not by luck.
alignas(2) extern const char mlirEndianSharedTagName[] __asm__(
    "_ZTSSt19_Sp_make_shared_tag") = "St19_Sp_make_shared_tag";
#endif

static void report(StringRef repair, const Twine &state) {
  if (isSwitchedOn("MLIR_ENDIAN_REPORT"))
    llvm::errs() << formatMessage({}, "repair", repair + ": " + state);
}

void endian::reportRepair(StringRef repair, StringRef obstacle) {
  report(repair, obstacle.empty() ? "active" : "inactive: " + obstacle.str());
}

/// Defined if the linker has replaced the function, as Link/Hex.cpp has it do.
extern "C" [[gnu::weak]] const bool mlirEndianWrapsHex;

llvm::Error endian::repairHexLiterals(MLIRContext *context) {
  if (&mlirEndianWrapsHex && literals::isHexRight(context))
    return llvm::Error::success();
  if (llvm::Error error = host::redirect(
          &compat::DenseNumbersAttr::convertEndianOfArrayRefForBEmachine,
          literals::convertHexData))
    return error;
  return host::requireProof(literals::isHexRight(context));
}

llvm::Error endian::repairTF32(MLIRContext *context) {
  using namespace literals;
  if (llvm::Error error =
          host::redirect(&DenseElementsAttr::get, getFromFloats))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseElementsAttr::get, getFromComplexFloats))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseElementsAttr::get, getFromAttributes))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseFPElementsAttr::mapValues, mapFloats))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseIntElementsAttr::mapValues, mapIntegers))
    return error;
  return host::requireProof(isTF32Right(context));
}

static llvm::Error repairWidths(MLIRContext *context) {
  using namespace literals;
  if (llvm::Error error =
          host::redirect(&host::DenseBuilder::getRawIntOrFloat, getFromArray))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseElementsAttr::get, getFromIntegers))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseElementsAttr::get, getFromFloats))
    return error;
  if (llvm::Error error =
          host::redirect(&DenseElementsAttr::get, getFromAttributes))
    return error;
  return host::requireProof(areWidthsRight(context));
}

static LiteralFaults repairProcess() {
  // A use that keeps the linker from dropping the marker.
  const char *volatile marker = mlirEndianLinkedMarker;
  (void)marker;
  if (llvm::endianness::native == llvm::endianness::little) {
    report("byte order", "not needed on a little-endian host");
    return {};
  }

  NoteSilencer silencer;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  ScopedDiagnosticHandler ignore(&context, [](Diagnostic &) {});
  auto repair = [&](StringRef name, llvm::Error (*replace)(MLIRContext *)) {
    std::string fault = llvm::toString(replace(&context));
    reportRepair(name, fault);
    return fault;
  };
  LiteralFaults faults;
  faults.hex = repair("hex literals", repairHexLiterals);
  if (compat::hasPaddedTF32)
    faults.tf32 = repair("tf32", repairTF32);
  if (compat::mixesWidths)
    faults.widths = repair("numbers of another width", repairWidths);

  ContextOrders orders;
  orders.blobMemory = BlobOrder::Host;
  for (Dialect *dialect : context.getLoadedDialects())
    attach(*dialect, orders, LiteralFaults());
  StringRef ineffective;
  for (const Proof &proof : getHookProofs()) {
    bool holds = proof.holds(&context);
    reportRepair(proof.repair, holds ? "" : "its hook has no effect");
    if (!holds)
      ineffective = proof.repair;
  }
  if (!ineffective.empty())
    stop({}, "the repair of " + ineffective +
                 " has no effect on this MLIR, so values would be wrong; set "
                 "MLIR_ENDIAN_STOCK=1 to do without the repairs");
  return faults;
}

static const LiteralFaults &getLiteralFaults() {
  static const LiteralFaults &faults = *new LiteralFaults(repairProcess());
  return faults;
}

namespace {
/// An extension that names no dialect is applied to every one.
struct RepairExtension : DialectExtensionBase {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RepairExtension)

  RepairExtension() : DialectExtensionBase(/*dialectNames=*/{}) {}

  void apply(MLIRContext *,
             MutableArrayRef<Dialect *> dialects) const override {
    for (Dialect *dialect : dialects)
      attach(*dialect, getContextOrders(), getLiteralFaults());
  }

  std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<RepairExtension>();
  }
};
} // namespace

void endian::registerRepairs(DialectRegistry &registry) {
  // The proofs make contexts, which come here if the linker wraps them.
  static thread_local bool isProving;
  if (!isEnabled() || isProving)
    return;
  isProving = true;
  getLiteralFaults();
  isProving = false;
  registry.addExtensions<RepairExtension>();
}
