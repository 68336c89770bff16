//===- HostOptions.cpp - The host tool's command line ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/HostOptions.h"

#include "llvm/Support/CommandLine.h"

using namespace mlir;

bool endian::isHostOptionGiven(llvm::StringRef name) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  return option && option->getNumOccurrences();
}

bool endian::hostOnlyRoundTrips() {
  auto &options = llvm::cl::getRegisteredOptions();
  if (!options.count("run-reproducer") || isHostOptionGiven("run-reproducer") ||
      isHostOptionGiven("pass-pipeline") || isHostOptionGiven("p"))
    return false;
  // The flags of all passes share one nameless option.
  return llvm::none_of(options, [](const auto &entry) {
    return !entry.second->hasArgStr() && entry.second->getNumOccurrences();
  });
}

bool endian::addHostOption(llvm::StringRef name, llvm::StringRef value) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  return option && !option->addOccurrence(/*pos=*/0, name, value);
}
