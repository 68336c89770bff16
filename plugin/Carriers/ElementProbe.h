//===- ElementProbe.h - How a dialect stores its element type ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From MLIR 23, dense attributes may have a dialect's own element type, which
// turns attributes into bytes by code of its own. Nothing says in which order,
// so this has it store a number, and looks at the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_ELEMENTPROBE_H
#define ENDIAN_CARRIERS_ELEMENTPROBE_H

#include "mlir-endian/Carrier.h"

namespace mlir::endian {

/// Not known unless an element is a number, or an array of like ones, whose
/// bytes are either in the host's order or little-endian.
ByteLayout probeElementLayout(Type type);

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_ELEMENTPROBE_H
