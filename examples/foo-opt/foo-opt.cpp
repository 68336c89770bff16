//===- foo-opt.cpp - A project's own optimizer ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Foo.h"

#include "mlir-endian/Register.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

int main(int argc, char **argv) {
  registerPass(foo::createDoublePass);
  DialectRegistry registry;
  registry.insert<foo::FooDialect>();
  endian::registerEndian(registry);
  return asMainReturnCode(MlirOptMain(argc, argv, "foo-opt\n", registry));
}
