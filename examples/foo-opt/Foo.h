//===- Foo.h - A project's own dialect and pass -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FOO_OPT_FOO_H
#define FOO_OPT_FOO_H

#include "mlir/IR/Dialect.h"
#include "mlir/Pass/Pass.h"

#include "FooDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "FooAttrs.h.inc"

namespace foo {

/// Doubles the 32-bit integers in each `foo.weights`.
std::unique_ptr<mlir::Pass> createDoublePass();

} // namespace foo

#endif // FOO_OPT_FOO_H
