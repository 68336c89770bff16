//===- Options.cpp - The --endian-* options -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Options.h"

#include "Host/HostOptions.h"
#include "Support/Environment.h"
#include "Support/Message.h"
#include "Support/Notes.h"
#include "mlir-endian/BlobOrder.h"

#include "llvm/Support/CommandLine.h"

#include <atomic>

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

static std::atomic<unsigned> numContexts;

namespace {
struct OrderOption : llvm::cl::opt<endianness> {
  OrderOption(StringRef name, StringRef description)
      : opt(name, llvm::cl::desc(description),
            llvm::cl::init(endianness::little),
            llvm::cl::values(
                clEnumValN(endianness::little, "little", "portable (default)"),
                clEnumValN(endianness::big, "big",
                           "as in stock MLIR on a big-endian host"))) {
    setCallback([name](endianness order) {
      if (order == endianness::little)
        return;
      noteRepair("options");
      if (numContexts)
        warn("--" + name +
             " does not hold for the contexts that exist already");
    });
  }
};

struct Options {
  OrderOption bytecodeInput{"endian-bytecode-input",
                            "Byte order of constants in bytecode that is read"};
  OrderOption bytecodeOutput{
      "endian-bytecode-output",
      "Byte order of constants in bytecode that is written"};
  OrderOption blobInput{"endian-blob-input",
                        "Byte order of resource blobs that are read"};
  OrderOption blobOutput{"endian-blob-output",
                         "Byte order of resource blobs that are written"};
  llvm::cl::opt<BlobOrder> blobMemory{
      "endian-blob-memory",
      llvm::cl::desc("Byte order in which passes get and make blobs"),
      llvm::cl::values(
          clEnumValN(BlobOrder::Host, "host", "as C++ numbers on this host"),
          clEnumValN(BlobOrder::Little, "little",
                     "as in files, on every host")),
      llvm::cl::callback([](const BlobOrder &) { noteRepair("options"); })};
};
} // namespace

/// Null if another copy has registered them.
static const Options *getOptions() {
  // Never destroyed, since the host's option table points into them.
  static const Options *options =
      host::hasOption("endian-blob-input") ? nullptr : new Options;
  return options;
}

[[maybe_unused]] static const bool registeredAtStart =
    isLinkedIn && getOptions();

bool endian::ownsOptions() { return getOptions(); }

bool endian::isEnabled() { return ownsOptions() && !isStockWanted(); }

static std::optional<BlobOrder> readBlobOrder(StringRef variable) {
  std::string value = llvm::sys::Process::GetEnv(variable).value_or("");
  if (value.empty())
    return std::nullopt;
  if (value != "host" && value != "little")
    stop({}, variable + " is '" + value + "', but must be host or little");
  return value == "host" ? BlobOrder::Host : BlobOrder::Little;
}

std::optional<BlobOrder> endian::getGivenBlobMemory() {
  const auto &option = getOptions()->blobMemory;
  if (option.getNumOccurrences())
    return option.getValue();
  return readBlobOrder("MLIR_ENDIAN_BLOB_MEMORY");
}

std::optional<BlobOrder> endian::getBlobGuess() {
  return readBlobOrder("MLIR_ENDIAN_BLOB_GUESS");
}

ContextOrders endian::getContextOrders() {
  const Options &options = *getOptions();
  return {{options.bytecodeInput, options.bytecodeOutput},
          {options.blobInput, options.blobOutput},
          getGivenBlobMemory()};
}

OptionsInUse::OptionsInUse() { ++numContexts; }
OptionsInUse::~OptionsInUse() { --numContexts; }
