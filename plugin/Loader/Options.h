//===- Options.h - The --endian-* options -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// They are registered as the program starts, since a tool may well call
// `registerEndian` only after it has parsed its command line.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_OPTIONS_H
#define ENDIAN_LOADER_OPTIONS_H

#include "Carriers/FileOrders.h"

#include <optional>

namespace mlir::endian {

enum class BlobOrder;

struct ContextOrders {
  FileOrders bytecode, blobs;
  /// Takes the place of `blobs.memory`, if the user has given it.
  std::optional<BlobOrder> blobMemory;
};

/// What the options say.
ContextOrders getContextOrders();

/// What `--endian-blob-memory` says, or else `MLIR_ENDIAN_BLOB_MEMORY`.
std::optional<BlobOrder> getGivenBlobMemory();

/// The order that `mlir-endian lit` and `diff` try, where a tool would stop for
/// want of one: `MLIR_ENDIAN_BLOB_GUESS`.
std::optional<BlobOrder> getBlobGuess();

/// False if stock behaviour is wanted, or if the process has another copy of
/// mlir-endian, which then does the work.
bool isEnabled();

/// The static library registers its options as the program starts. The plugin
/// waits until it is called, so that opening it early changes nothing.
extern const bool isLinkedIn;

/// Whether this copy is the one that has registered the options.
bool ownsOptions();

/// Counts a context that has read the options, for as long as it lives.
struct OptionsInUse {
  OptionsInUse();
  OptionsInUse(const OptionsInUse &) = delete;
  ~OptionsInUse();
};

} // namespace mlir::endian

#endif // ENDIAN_LOADER_OPTIONS_H
