//===- Register.h - Adds mlir-endian to a tool ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_REGISTER_H
#define ENDIAN_REGISTER_H

#include "mlir/Support/LogicalResult.h"

namespace mlir {
class DialectRegistry;
class Operation;

namespace endian {

/// Makes every context that is given `registry` read and write little-endian
/// data on any host, and registers the `endian` dialect and its passes. Further
/// calls are harmless. A tool that calls it anywhere has the `--endian-*`
/// options, which hold for the contexts that are made after they are parsed.
void registerEndian(DialectRegistry &registry);

/// For a tool that calls `mlirTranslateMain`: does the above for the context of
/// every translation that has been registered, and makes SPIR-V's portable.
void registerEndianForTranslations();

/// Gives the attributes under `root` their resource blobs in the host's order.
/// Verifying a top-level module does that, and so does running a pass. Call it
/// before reading a blob of IR that was parsed unverified or loaded lazily.
/// Fails, with an error, where the values in `root` cannot be trusted.
LogicalResult convertResources(Operation *root);

} // namespace endian
} // namespace mlir

#endif // ENDIAN_REGISTER_H
