//===- HostOptions.cpp - The host tool's command line ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hooks/HostOptions.h"

#include "llvm/Support/CommandLine.h"

using namespace mlir;

bool endian::hasHostOption(llvm::StringRef name) {
  return llvm::cl::getRegisteredOptions().count(name);
}

bool endian::addHostOption(llvm::StringRef name, llvm::StringRef value) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  return option && !option->addOccurrence(/*pos=*/0, name, value);
}
