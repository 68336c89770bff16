//===- Processor.cpp - Has uname name the platform's processor ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CMake, autoconf and Makefiles choose their sources and flags by `uname -m`.
// The recorder sets the variable for that program alone.
//
//===----------------------------------------------------------------------===//

#include "Log.h"

#include <cstdio>
#include <cstring>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

using namespace mlir::endian::watch;

REPLACE(int, uname, utsname *names) {
  int result = static_cast<int>(syscall(SYS_uname, names));
  const char *entry = findEntry(environ, "MLIR_ENDIAN_PROCESSOR=");
  if (!result && entry)
    snprintf(names->machine, sizeof(names->machine), "%s",
             strchr(entry, '=') + 1);
  return result;
}
