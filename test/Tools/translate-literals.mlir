// mlir-translate reads and prints wide literals, and its diagnostics keep their
// places.

// DEFINE: %{flags} = --mlir-to-llvmir --split-input-file
// RUN: mlir-translate %{flags} --verify-diagnostics < %s > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: not %reference-mlir-translate %{flags} %s > %t.want 2> %t.want.err
// RUN: not mlir-translate %{flags} %s > %t 2> %t.err
// RUN: diff %t.want %t && diff %t.want.err %t.err
// RUN: mlir-translate --import-llvm --mlir-print-elementsattrs-with-hex-if-larger=2 %t.ll \
// RUN:   | FileCheck %s --check-prefix=IMPORT
// RUN: %if host-byteorder-big-endian %{ not %stock-mlir-translate %{flags} %s | not FileCheck %s %}

// CHECK: [i24 1, i24 2, i24 3]
// IMPORT: dense<"0x010000020000030000"> : tensor<3xi24>
llvm.mlir.global constant @wide(dense<"0x010000020000030000"> : tensor<3xi24>) : !llvm.array<3 x i24>
// CHECK: [i32 5, i32 6]
llvm.mlir.global constant @words(dense_resource<w> : tensor<2xi32>) : !llvm.array<2 x i32>
// CHECK: [i16 5, i16 0, i16 6, i16 0]
llvm.mlir.global constant @halves(dense_resource<w> : tensor<4xi16>) : !llvm.array<4 x i16>
{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}

// -----

// expected-error @below {{elements hex data size is invalid}}
llvm.mlir.global constant @short(dense<"0x01000002"> : tensor<3xi24>) : !llvm.array<3 x i24>
