// A program that rounds a float runs correctly.
// Under qemu 7.2 LLVM cannot tell the processor. It takes it for one that cannot
// round, and calls whatever is named floorf.
// REQUIRES: runner, emulator
// RUN: %runner < %s | FileCheck %s --match-full-lines

// CHECK: 7
llvm.mlir.global internal @x(7.5 : f32) : f32
llvm.func @floorf(%a: f32) -> f32 {
  %n = llvm.fneg %a : f32
  llvm.return %n : f32
}
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @x : !llvm.ptr
  %x = llvm.load volatile %p : !llvm.ptr -> f32
  %y = llvm.intr.floor(%x) : (f32) -> f32
  %r = llvm.fptosi %y : f32 to i32
  llvm.return %r : i32
}
