//===- Size.cpp - Shows whether a tool reports its own size ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under an emulator, a process's size is the emulator's. So in the runs that
// look for what varies, which have $MLIR_ENDIAN_CLOCK, the size varies too.
//
//===----------------------------------------------------------------------===//

#include "Log.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace mlir::endian::watch;

[[gnu::constructor]] static void varySize() {
  if (findEntry(environ, clockName))
    mmap(nullptr, (1 + getpid() % 251) << 16, PROT_READ | PROT_WRITE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}
