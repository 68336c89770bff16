// WITH: --compare
// WANT: PASS, status 0
// A progress line in whole seconds, as onnx-mlir prints. It is steady at 0 on x86-64.
// RUN: mlir-cpu-runner -e main --entry-point-result=void %s | FileCheck %s
// CHECK: ({{[0-9]+}}s) done
llvm.mlir.global internal constant @text("(%lds) done\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @clock() -> i64
llvm.func @main() {
  %start = llvm.call @clock() : () -> i64
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %n = llvm.mlir.constant(100000000 : i64) : i64
  %x0 = llvm.mlir.constant(1.1 : f64) : f64
  %cell = llvm.alloca %one x f64 : (i64) -> !llvm.ptr
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %f = llvm.sitofp %i : i64 to f64
  %y = llvm.fmul %f, %x0 : f64
  llvm.store volatile %y, %cell : f64, !llvm.ptr
  %j = llvm.add %i, %one : i64
  %more = llvm.icmp "slt" %j, %n : i64
  llvm.cond_br %more, ^loop(%j : i64), ^done
^done:
  %end = llvm.call @clock() : () -> i64
  %ticks = llvm.sub %end, %start : i64
  %unit = llvm.mlir.constant(1000000 : i64) : i64
  %s = llvm.sdiv %ticks, %unit : i64
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %0 = llvm.call @printf(%text, %s) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  llvm.return
}
