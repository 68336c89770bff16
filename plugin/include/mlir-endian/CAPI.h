//===- CAPI.h - The C interface ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both EndianPlugin.so and the library MLIREndian define these functions.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CAPI_H
#define ENDIAN_CAPI_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// `registerEndian` of mlir-endian/Register.h.
void mlirEndianRegister(MlirDialectRegistry registry);

/// The same for a context that exists, and has parsed nothing yet.
void mlirEndianRegisterInContext(MlirContext context);

/// `convertResources` of mlir-endian/Register.h. Returns whether it succeeded.
bool mlirEndianConvertResources(MlirOperation root);

/// Acts as `--name=value` does, for contexts that are registered afterwards.
/// Returns false unless `name` is an `endian-*` option that takes `value`.
bool mlirEndianSetOption(const char *name, const char *value);

#ifdef __cplusplus
}
#endif

#endif // ENDIAN_CAPI_H
