//===- Server.h - Forks a warm process for each command ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An emulator spends most of a short command translating code. A fork inherits
// the translations, so a server that has run the common code once spares every
// command that work. The server itself never runs a command, so nothing of one
// can reach the next.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_WARM_SERVER_H
#define ENDIAN_WARM_SERVER_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mlir::endian {

/// Returns at once unless `warm-client start` started this process. Otherwise
/// calls `warmUp`, which must leave no thread and no output behind, and then
/// calls `runTool` in a new process for each request.
void serveIfAsked(llvm::function_ref<void()> warmUp,
                  llvm::function_ref<int(int, char **)> runTool);

} // namespace mlir::endian

#endif // ENDIAN_WARM_SERVER_H
