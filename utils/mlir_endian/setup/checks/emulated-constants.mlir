// A program that uses a float constant runs correctly.
// qemu 7.2 maps code and constants over 4 GiB apart, and so crashes it.
// REQUIRES: runner, emulator
// RUN: %runner < %s | FileCheck %s --match-full-lines

// CHECK: 6003
llvm.mlir.global internal @x(7.5 : f32) : f32
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @x : !llvm.ptr
  %x = llvm.load volatile %p : !llvm.ptr -> f32
  %k = llvm.mlir.constant(800.5 : f32) : f32
  %y = llvm.fmul %x, %k : f32
  %r = llvm.fptosi %y : f32 to i32
  llvm.return %r : i32
}
