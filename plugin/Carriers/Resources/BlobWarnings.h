//===- BlobWarnings.h - Blobs that may be misread ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A blob that is left as it is comes out as it went in. So in a tool that
// might only do that, its warning waits until anything else happens.
//
// Upstream's code reads no blob that we cannot convert. Other code may, so
// there the warning is an error, as it is where the output would be wrong.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_RESOURCES_BLOBWARNINGS_H
#define ENDIAN_CARRIERS_RESOURCES_BLOBWARNINGS_H

#include "Carriers/Resources/BlobMemory.h"
#include "Carriers/Resources/BlobViews.h"

namespace mlir::endian {

class BlobWarnings {
public:
  explicit BlobWarnings(const BlobMemory &memory) : memory(memory) {}
  ~BlobWarnings();

  /// Makes those warnings wait that do not concern the output.
  void hold() { isHeld = true; }
  /// Gives the warnings that wait, and makes no more wait.
  void release();
  /// Notes that the IR has been written out, which is all a tool may have done.
  void noteOutput() { hasOutput = true; }

  /// Warns once for each blob, if the order of its bytes could matter.
  void add(BlobEntry &entry, Location location, const Twine &fault,
           bool changesOutput, bool isConverted = false);

private:
  struct Message {
    BlobEntry *entry;
    std::string line;
    bool isError;
  };
  void give(const Message &message);

  const BlobMemory &memory;
  bool isHeld = false, hasOutput = false;
  DenseSet<BlobEntry *> given;
  std::vector<Message> waiting;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_RESOURCES_BLOBWARNINGS_H
