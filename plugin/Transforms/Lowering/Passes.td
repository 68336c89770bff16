//===- Passes.td - Passes that need upstream dialects ------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_LOWERING_PASSES_TD
#define ENDIAN_TRANSFORMS_LOWERING_PASSES_TD

include "mlir/Pass/PassBase.td"

def EndianLegalizeBitcast : Pass<"endian-legalize-bitcast"> {
  let summary = "Give width-changing bitcasts little-endian results everywhere";
  let description = [{
    The pass rewrites each `vector.bitcast` and `llvm.bitcast` that changes the
    number of lanes, so that lower lanes are less significant. Lanes are
    integers or floats of any width, `i1` included. Vectors may have any rank,
    and one side of an `llvm.bitcast` may be a scalar. It changes what a program
    means on a big-endian target, so use it only on code that was written for a
    little-endian one.

    A cast becomes `select(target is little-endian, the cast, shifts)`, in the
    dialects `vector` and `arith`, or in `llvm` alone. The IR does not depend on
    the host. LLVM folds the condition from `-O1` on, which leaves the plain
    cast on x86-64 and the shifts on s390x. Only the shifts are emitted in a
    global's initializer, and where neither lane width divides the other, as
    from `i16` to `i24`: LLVM folds such a plain cast of a constant to wrong
    values, on x86-64 too.

    The casts that remain carry `endian.guarded`, and a second run leaves them
    alone. Set that attribute on a cast of your own to keep the target's order.

    | Limit | Result |
    |---|---|
    | A scalable vector whose number of lanes changes | Error |
    | More than 65,536 pieces in one cast, where a piece has the greatest common divisor of the two widths; fewer if source lanes exceed 1,024 bits | Error |

    When you run `opt` yourself, give it the real target's triple: its default
    data layout is little-endian, and would fold the condition that way.
  }];
  // The LLVM dialect is used only where the input already uses it.
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def EndianLowerTF : Pass<"endian-lower-tf"> {
  let summary = "Lower tf.Bitcast, tf.Pack and tf.Const to upstream dialects";
  let description = [{
    The pass lowers [`"tf.Bitcast"` and `"tf.Pack"`](#tensorflows-bitcast-and-pack), and constants
    of numbers, to the `tensor`, `arith` and `complex` dialects. Pack becomes
    `tensor.insert_slice`, and Bitcast a `tensor.generate` of shifts:

    <!-- example: endian-lower-tf -->
    ```mlir
    func.func @halves(%x: tensor<i32>) -> tensor<2xi16> {
      %0 = "tf.Bitcast"(%x) : (tensor<i32>) -> tensor<2xi16>
      return %0 : tensor<2xi16>
    }
    ```

    becomes

    ```mlir
    func.func @halves(%x: tensor<i32>) -> tensor<2xi16> {
      %0 = tensor.generate {
      ^bb0(%i: index):
        %word = tensor.extract %x[] : tensor<i32>
        %piece = arith.index_castui %i : index to i32
        %width = arith.constant 16 : i32
        %shift = arith.muli %piece, %width : i32
        %low = arith.shrui %word, %shift : i32
        %half = arith.trunci %low : i32 to i16
        tensor.yield %half : i16
      } : tensor<2xi16>
      return %0 : tensor<2xi16>
    }
    ```

    This pipeline goes on to the LLVM dialect. Run the result with
    `--shared-libs` naming `libmlir_c_runner_utils.so`, which copies strided
    slices.

    ```
    builtin.module(
      endian-lower-tf,
      one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},
      convert-linalg-to-loops, expand-strided-metadata, lower-affine,
      convert-scf-to-cf, convert-to-llvm, reconcile-unrealized-casts)
    ```

    Signed and unsigned elements pass through
    `builtin.unrealized_conversion_cast`, which the last pass removes. Dynamic
    operand shapes, control edges, quantized or string elements, and a Bitcast
    of complex integers are errors.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::complex::ComplexDialect",
    "::mlir::tensor::TensorDialect"
  ];
}

#endif // ENDIAN_TRANSFORMS_LOWERING_PASSES_TD
