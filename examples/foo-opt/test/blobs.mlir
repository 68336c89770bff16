// RUN: foo-opt --foo-double %s | FileCheck %s
// RUN: foo-opt --foo-double --emit-bytecode %s | foo-opt | FileCheck %s
// RUN: foo-opt --foo-double %s | foo-translate --export-weights | FileCheck %s --check-prefix=VALUES

// CHECK: doubled: "0x040000000A00000090010000"
// CHECK-NOT: original
// VALUES: 10, 400
module attributes {foo.weights = dense_resource<original> : tensor<2xi32>} {}
{-# dialect_resources: { builtin: { original: "0x0400000005000000C8000000" } } #-}
