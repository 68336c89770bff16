// The dialect in test/lib/Sample.cpp declares its blobs with the header alone.

// DEFINE: %{opt} = mlir-opt %load_dialects
// RUN: %{opt} --emit-bytecode %s -o %t 2>&1 | count 0
// RUN: %hexdump < %t | FileCheck %s --check-prefix=LITTLE
// RUN: %{opt} %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %load_dialects %t | not FileCheck %s %}

// LITTLE-DAG: 0500000002010000
// LITTLE-DAG: 6162636465666768
// LITTLE-DAG: 0700000070110100

// RUN: %{opt} --emit-bytecode --endian-bytecode-output=big %s -o %t.big
// RUN: %hexdump < %t.big | FileCheck %s --check-prefix=BIG
// RUN: %{opt} --endian-bytecode-input=big %t.big | FileCheck %s

// BIG-DAG: 0000000500000102
// BIG-DAG: 6162636465666768
// BIG-DAG: 0000000700011170

// CHECK: t.a = #sample.words<5, 258>
// CHECK-SAME: t.b = #sample.label<tensor<2xi32>, "abcdefgh">
// CHECK: sample.table [7, 70000]
module attributes {t.a = #sample.words<5, 258>, t.b = #sample.label<tensor<2xi32>, "abcdefgh">} {
  sample.table [7, 70000]
}
