//===- LinkedIn.cpp - What only the static library has --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Options.h"

const bool mlir::endian::isLinkedIn = true;
