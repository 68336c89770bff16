//===- UpstreamTests.h - What upstream's tools register ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's own tools call these functions, which no header declares. They hold
// for MLIR 19 to 23, and a relinked tool fails to link where they don't.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_UPSTREAMTESTS_H
#define ENDIAN_HOST_UPSTREAMTESTS_H

namespace mlir {
class DialectRegistry;

void registerTestRoundtripSPIRV();
void registerTestRoundtripDebugSPIRV();
void registerTestToLLVMIR();
void registerTestFromLLVMIR();
} // namespace mlir

namespace test {
void registerTestDialect(mlir::DialectRegistry &);
void registerTestDynDialect(mlir::DialectRegistry &);
void registerTestTransformDialectExtension(mlir::DialectRegistry &);
} // namespace test

#endif // ENDIAN_HOST_UPSTREAMTESTS_H
