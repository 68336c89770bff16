//===- BlobGuard.cpp - Settles a context's blob order ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/BlobGuard.h"

#include "Carriers/Resources/BlobViews.h"
#include "Host/BlobCode.h"
#include "Loader/Options.h"
#include "Support/Message.h"
#include "Support/Notes.h"
#include "mlir-endian/BlobMemory.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

/// A little-endian host has only one order to mean.
static constexpr bool hasTwoOrders =
    llvm::endianness::native == llvm::endianness::big;

/// What the process's files state with `MLIR_ENDIAN_STATE_BLOB_MEMORY`.
static std::optional<BlobOrder> findStatedOrder() {
  std::string statesHost, statesLittle;
  host::forEachLoadedFile([&](const host::LoadedFile &file) {
    for (unsigned note : file.notes) {
      if (note == MLIR_ENDIAN_NOTE_host)
        statesHost = file.path;
      else if (note == MLIR_ENDIAN_NOTE_little)
        statesLittle = file.path;
    }
  });
  if (statesLittle.empty())
    return statesHost.empty() ? std::nullopt : std::optional(BlobOrder::Host);
  if (hasTwoOrders && !statesHost.empty())
    stop({}, statesHost + " states that blobs are in the host's order, and " +
                 statesLittle +
                 " that they are little-endian; choose with "
                 "--endian-blob-memory");
  return BlobOrder::Little;
}

BlobGuard::BlobGuard(Dialect *builtin, std::optional<BlobOrder> given)
    : BlobMemory(builtin), isCertain(given || !hasTwoOrders), order(given) {}

void BlobGuard::watch(Dialect &dialect) {
  Lock lock(mutex);
  watched.push_back(&dialect);
}

const BlobGuard::Survey &BlobGuard::getSurvey() const {
  host::LoadCounts now = host::getLoadCounts();
  if (now.loaded == survey.counts.loaded &&
      now.unloaded == survey.counts.unloaded)
    return survey;
  survey = {now, findStatedOrder(), {}};
  if (survey.stated || !hasTwoOrders)
    return survey;
  host::forEachLoadedFile([&](const host::LoadedFile &file) {
    if (host::mayHaveBlobCode(file))
      survey.suspects.push_back(file.path);
  });
  if (survey.suspects.empty() && now.unloaded != unloadedAtStart)
    survey.suspects.emplace_back("a library that is no longer loaded");
  return survey;
}

std::optional<BlobOrder> BlobGuard::findWantedOrder() const {
  if (std::optional<BlobOrder> given = getGivenBlobMemory())
    return given;
  const Survey &files = getSurvey();
  if (files.suspects.empty())
    return files.stated.value_or(BlobOrder::Host);
  return getBlobGuess();
}

BlobOrder BlobGuard::getOrder() const {
  Lock lock(mutex);
  if (!order)
    order = findWantedOrder().value_or(BlobOrder::Host);
  return *order;
}

void BlobGuard::meet(Location location, const AsmResourceBlob &blob,
                     Swap swap) const {
  Lock lock(mutex);
  if (isCertain || firstBlob || !swap.changes(blob.getData()))
    return;
  firstBlob = Place();
  if (auto file = location->findInstanceOf<FileLineColLoc>())
    firstBlob = {file.getFilename().str(), file.getLine(), file.getColumn()};
}

Location BlobGuard::locateFirstBlob() const {
  if (firstBlob->file.empty())
    return UnknownLoc::get(getContext());
  return FileLineColLoc::get(getContext(), firstBlob->file, firstBlob->line,
                             firstBlob->column);
}

bool BlobGuard::hasOtherBlobCode() const {
  Lock lock(mutex);
  return getSurvey().stated || !getSurvey().suspects.empty();
}

void BlobGuard::meetCreated(Operation *root) const {
  if (isCertain)
    return;
  {
    // The walk is slow, and so is the first survey.
    Lock lock(mutex);
    auto hasBlobs = [](Dialect *dialect) { return host::hasBlobs(*dialect); };
    if (firstBlob || llvm::none_of(watched, hasBlobs) || getGivenBlobMemory() ||
        getSurvey().suspects.empty())
      return;
  }
  for (const BlobViewer &viewer : findViewers(root))
    for (const ResourceUse &use : viewer.uses)
      if (const AsmResourceBlob *blob = getEntry(use.handle)->getBlob())
        meet(viewer.location, *blob,
             fitResource(use.layout, blob->getData().size()).swap);
}

std::string BlobGuard::findObjection() const {
  Lock lock(mutex);
  if (!firstBlob)
    return "";
  std::optional<BlobOrder> wanted = findWantedOrder();
  if (!wanted)
    return "the byte order of this resource blob in memory is not known, "
           "since " +
           llvm::join(survey.suspects, " and ") +
           " may take or make the bytes of blobs; give "
           "--endian-blob-memory=host if that code treats them as C++ "
           "numbers, or --endian-blob-memory=little if it copies them from or "
           "to files as they are (or set MLIR_ENDIAN_BLOB_MEMORY)";
  if (!getGivenBlobMemory())
    llvm::for_each(survey.suspects, noteGuess);
  if (wanted != getOrder())
    return "this resource blob was already in memory when another byte order "
           "was asked for; give --endian-blob-memory from the start (or set "
           "MLIR_ENDIAN_BLOB_MEMORY)";
  return "";
}

LogicalResult BlobGuard::verifyOrder() const {
  std::string objection = findObjection();
  if (objection.empty())
    return success();
  return emitError(locateFirstBlob(), objection);
}

LogicalResult BlobGuard::verify(Operation *root) const {
  meetCreated(root);
  return verifyOrder();
}

void BlobGuard::require(Operation *root) const {
  meetCreated(root);
  std::string objection = findObjection();
  if (!objection.empty())
    stop(locateFirstBlob(), objection);
}
