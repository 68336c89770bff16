// An element type that VHLO does not have today is not guessed at.

// RUN: not %stock-mlir-opt --load-pass-plugin=%plugin %load_dialects --emit-bytecode %s -o %t \
// RUN:   --endian-bytecode-output=%other_order 2>&1 | FileCheck %s

// CHECK: error: a blob in the bytecode of dialect 'vhlo' has elements of the unknown type !vhlo.f80_v1
module attributes {t.a = #vhlo.tensor_v1<dense<1.5> : tensor<1xf80>>} {}
