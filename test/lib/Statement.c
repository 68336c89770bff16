//===- Statement.c - A plugin in C that states an order -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/BlobMemory.h"

#ifdef STATES_LITTLE
MLIR_ENDIAN_STATE_BLOB_MEMORY(little);
#else
MLIR_ENDIAN_STATE_BLOB_MEMORY(host);
#endif

struct PassPluginLibraryInfo {
  unsigned apiVersion;
  const char *name, *version;
  void (*registerPasses)(void);
};

static void registerNothing(void) {}

struct PassPluginLibraryInfo mlirGetPassPluginInfo(void) {
  return (struct PassPluginLibraryInfo){1, "Statement", "1", registerNothing};
}
