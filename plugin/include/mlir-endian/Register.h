//===- Register.h - Adds mlir-endian to a tool ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_REGISTER_H
#define ENDIAN_REGISTER_H

namespace mlir {
class DialectRegistry;

namespace endian {

/// Makes every context that is given `registry` read and write little-endian
/// data on any host, and registers the `endian` dialect, its passes and the
/// `--endian-*` options. Call it before the command line is parsed, if the
/// options are wanted. Further calls are harmless.
void registerEndian(DialectRegistry &registry);

} // namespace endian
} // namespace mlir

#endif // ENDIAN_REGISTER_H
