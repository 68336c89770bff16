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

void BlobWarnings::give(const Message &message) {
  if (given.insert(message.entry).second || message.isError)
    llvm::errs() << message.line;
  if (message.isError)
    exitAfterError();
}

void BlobWarnings::release() {
  isHeld = false;
  for (const Message &message : std::exchange(waiting, {}))
    give(message);
}

void BlobWarnings::add(BlobEntry &entry, Location location, const Twine &fault,
                       bool changesOutput, bool isConverted) {
  if (llvm::all_equal(entry.getBlob()->getData()))
    return;
  bool isError = !isConverted && !mayGuess() &&
                 (changesOutput || memory.hasOtherBlobCode());
  StringRef outcome = "are left as they are and may be read in the wrong order";
  if (isError)
    outcome = "cannot be converted";
  else if (isConverted)
    outcome = "are converted by their element type and may be read as another";
  Message message{&entry,
                  formatMessage(location, isError ? "error" : "warning",
                                "resource '" + entry.getKey() + "' " + fault +
                                    ", so its bytes " + outcome),
                  isError};
  if (isHeld && !changesOutput)
    waiting.push_back(std::move(message));
  else
    give(message);
}
