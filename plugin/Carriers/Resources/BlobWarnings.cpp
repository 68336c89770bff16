//===- BlobWarnings.cpp - Blobs that may be misread -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobWarnings.h"

#include "Support/Message.h"

using namespace mlir;
using namespace mlir::endian;

BlobWarnings::~BlobWarnings() {
  if (!hasOutput)
    release();
}

void BlobWarnings::release() {
  isHeld = false;
  for (auto &[entry, message] : std::exchange(waiting, {}))
    if (given.insert(entry).second)
      llvm::errs() << message;
}

void BlobWarnings::add(BlobEntry &entry, Location location, const Twine &fault,
                       bool changesOutput, bool isSplat) {
  bool waits = isHeld && !changesOutput;
  if (!(waits ? held : given).insert(&entry).second ||
      llvm::all_equal(entry.getBlob()->getData()))
    return;
  std::string message = formatMessage(
      location, "warning",
      "resource '" + entry.getKey() + "' " + fault + ", so its bytes are " +
          (isSplat ? "converted as one element" : "left as they are") +
          " and may be read in the wrong order");
  if (waits)
    waiting.emplace_back(&entry, std::move(message));
  else
    llvm::errs() << message;
}
