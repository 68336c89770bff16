//===- CAPI.cpp - The C interface -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/CAPI.h"

#include "Host/HostOptions.h"
#include "mlir-endian/Register.h"

#include "mlir/CAPI/IR.h"

using namespace mlir;

void mlirEndianRegister(MlirDialectRegistry registry) {
  endian::registerEndian(*unwrap(registry));
}

void mlirEndianRegisterInContext(MlirContext context) {
  DialectRegistry registry;
  endian::registerEndian(registry);
  unwrap(context)->appendDialectRegistry(registry);
}

bool mlirEndianConvertResources(MlirOperation root) {
  return succeeded(endian::convertResources(unwrap(root)));
}

bool mlirEndianSetOption(const char *name, const char *value) {
  return StringRef(name).starts_with("endian-") &&
         endian::host::addOption(name, value);
}
