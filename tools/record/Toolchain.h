//===- Toolchain.h - Gives a platform its compiler and binutils -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_RECORD_TOOLCHAIN_H
#define ENDIAN_RECORD_TOOLCHAIN_H

#include "Side.h"

namespace mlir::endian::record {

/// If `call` is of this machine's compiler, linker or binutils, and names no
/// target, returns the call that does that work for the platform. Otherwise it
/// is returned as it is. `uname` is made to name the platform's processor.
Call retarget(const Side &side, const Call &call);

} // namespace mlir::endian::record

#endif // ENDIAN_RECORD_TOOLCHAIN_H
