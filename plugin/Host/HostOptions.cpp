//===- HostOptions.cpp - The host tool's command line ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/HostOptions.h"

#include "llvm/Support/CommandLine.h"

using namespace mlir::endian;
using llvm::StringRef;

static llvm::cl::Option *findOption(StringRef name) {
  return llvm::cl::getRegisteredOptions().lookup(name);
}

static bool isGiven(StringRef name) {
  llvm::cl::Option *option = findOption(name);
  return option && option->getNumOccurrences();
}

bool host::hasOption(StringRef name) { return findOption(name); }

bool host::addOption(StringRef name, StringRef value) {
  llvm::cl::Option *option = findOption(name);
  return option && !option->addOccurrence(/*pos=*/0, name, value);
}

void host::loadAsDialectPlugin(StringRef path) {
  addOption("load-dialect-plugin", path);
}

std::string host::getSPIRVCopyPrefix() {
  auto *option = static_cast<llvm::cl::opt<std::string> *>(
      findOption("spirv-save-validation-files-with-prefix"));
  return option ? option->getValue() : "";
}

bool host::hasOptDriver() { return hasOption("run-reproducer"); }

bool host::maySkipVerifyingInput() {
  return isGiven("mlir-very-unsafe-disable-verifier-on-parsing");
}
