//===- BlobCode.cpp - Finds code that touches blobs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/BlobCode.h"

#include "mlir-endian/BlobMemory.h"

#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
struct UpstreamFile {
  StringLiteral path, startOfBuildID;
};
#include "Host/BlobCode.inc"
} // namespace

/// An update keeps a file's place, and a copy keeps its build ID.
static bool isUpstream(const host::LoadedFile &file) {
  std::string buildID = llvm::toHex(file.buildID, /*LowerCase=*/true);
  return llvm::any_of(upstreamFiles, [&](UpstreamFile known) {
    return (!known.startOfBuildID.empty() &&
            StringRef(buildID).starts_with(known.startOfBuildID)) ||
           llvm::sys::fs::equivalent(known.path, file.path);
  });
}

static bool namesBlobs(StringRef segment) {
  llvm::Regex pattern(blobNames);
  // Each of the names has this word, which is much faster to look for.
  constexpr StringLiteral word = "Resource";
  constexpr size_t reach = 64;
  for (size_t at = segment.find(word); at != StringRef::npos;
       at = segment.find(word, at + 1))
    if (pattern.match(segment.slice(at - std::min(at, reach), at + reach)))
      return true;
  return false;
}

bool host::mayHaveBlobCode(const LoadedFile &file) {
  if (llvm::is_contained(file.notes, unsigned(MLIR_ENDIAN_NOTE_NO_BLOB_CODE)))
    return false;
  // The constants count too, since a type's name outlives its hidden symbols.
  return file.hasOurCode ||
         (file.symbolNames.contains("mlir") && !isUpstream(file) &&
          llvm::any_of(file.readOnlySegments, namesBlobs));
}

namespace {
using Manager = DialectResourceBlobManager;

bool hasEntries(Manager &manager);

/// An explicit instantiation may name a private member.
template <auto Lock, auto Entries>
struct EntryAccess {
  friend bool hasEntries(Manager &manager) {
    llvm::sys::SmartScopedReader<true> reader(manager.*Lock);
    return !(manager.*Entries).empty();
  }
};
template struct EntryAccess<&Manager::blobMapLock, &Manager::blobMap>;
} // namespace

bool host::hasBlobs(Dialect &dialect) {
  return hasEntries(
      dialect.getRegisteredInterface<ResourceBlobManagerDialectInterface>()
          ->getBlobManager());
}
