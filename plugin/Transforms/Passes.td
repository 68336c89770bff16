//===- Passes.td - Passes that need only builtin IR --------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_PASSES_TD
#define ENDIAN_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def EndianToBuiltin : Pass<"endian-to-builtin"> {
  let summary = "Convert the endian dialect's constants to builtin dense ones";
  let description = [{
    <!-- example: endian-to-builtin -->
    ```mlir
    %0 = arith.constant #endian.dense<big "0x00010002"> : tensor<2xi16>
    ```

    becomes

    ```mlir
    %0 = arith.constant dense<[1, 2]> : tensor<2xi16>
    ```

    `#endian.tensor_proto` is converted too.
  }];
}

def EndianFromBuiltin : Pass<"endian-from-builtin"> {
  let summary = "Convert builtin dense constants to #endian.dense";
  let description = [{
    <!-- example: endian-from-builtin -->
    ```mlir
    %0 = arith.constant dense<[1, 2]> : tensor<2xi16>
    ```

    becomes

    ```mlir
    %0 = arith.constant #endian.dense<"0x01000200"> : tensor<2xi16>
    ```

    Strings, `sparse` and `array` attributes stay. To convert resources, run
    `endian-inline-resources` first.
  }];
  let dependentDialects = ["::mlir::endian::EndianDialect"];
}

def EndianToTensorProto : Pass<"endian-to-tensor-proto"> {
  let summary = "Convert builtin dense constants to #endian.tensor_proto";
  let description = [{
    Replaces builtin dense tensors of the element types that TensorFlow has,
    except where the operation accepts only the builtin kind.

    ```mlir
    dense<258> : tensor<i16>
    // becomes
    #endian.tensor_proto<"dtype: DT_INT16 tensor_shape { } int_val: [258]"> : tensor<i16>
    ```
  }];
  let dependentDialects = ["::mlir::endian::EndianDialect"];
}

def EndianDecodeTensorProtos : Pass<"endian-decode-tensor-protos"> {
  let summary = "Decode #tf_type<tensor_proto> into builtin dense constants";
  let description = [{
    TensorFlow prints some constants as the hex of a TensorProto. Quantized
    types become their storage integers. Variants and resources stay.

    ```mlir
    #tf_type<tensor_proto : "0x746674656E736F722464747970653A20352020696E745F76616C3A20323538">
    // becomes
    dense<258> : tensor<i16>
    ```
  }];
  let dependentDialects = ["::mlir::endian::EndianDialect"];
}

def EndianInlineResources : Pass<"endian-inline-resources"> {
  let summary = "Replace dense resources by builtin dense constants";
  let description = [{
    <!-- example: endian-inline-resources -->
    ```mlir
    %0 = arith.constant dense_resource<weights> : tensor<2xi16>

    {-# dialect_resources: { builtin: { weights: "0x0200000001000200" } } #-}
    ```

    becomes

    ```mlir
    %0 = arith.constant dense<[1, 2]> : tensor<2xi16>
    ```

    A blob holds every element, with a byte for each `i1`; any other size is an
    error. A resource without data, such as `__elided__`, stays, with a warning.
  }];
}

def EndianOutlineResources
    : Pass<"endian-outline-resources", "::mlir::ModuleOp"> {
  let summary = "Move large constants out to resource blobs";
  let description = [{
    `min-bytes` is 1024 by default.

    <!-- example: endian-outline-resources -->
    ```mlir
    %0 = arith.constant dense<[1, 2]> : tensor<2xi16>
    ```

    becomes, with `endian-outline-resources{min-bytes=4}`,

    ```mlir
    %0 = arith.constant dense_resource<constant_0> : tensor<2xi16>

    {-# dialect_resources: { builtin: { constant_0: "0x0200000001000200" } } #-}
    ```

    The pass runs on a `builtin.module`, and moves builtin dense attributes of
    numbers and the endian dialect's. Splats stay, and uses of one attribute
    share a blob. A blob's alignment is the size of a component, rounded up to a
    power of two, and at most 16.
  }];
  let options = [
    Option<"minBytes", "min-bytes", "uint64_t", /*default=*/"1024",
           "The size of the smallest blob to make">
  ];
}

def EndianFoldConstants : Pass<"endian-fold-constants"> {
  let summary = "Evaluate tf.Bitcast and tf.Pack on constants";
  let description = [{
    Replaces each [`"tf.Bitcast"` and `"tf.Pack"`](#tensorflows-bitcast-and-pack) whose operands
    are constants by a `"tf.Const"`.

    <!-- example: endian-fold-constants -->
    ```mlir
    %0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %1 = arith.constant dense<258> : tensor<i32>
    %2 = "tf.Pack"(%0, %1) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
    %3 = "tf.Bitcast"(%2) : (tensor<2xi32>) -> tensor<2x4xi8>
    ```

    becomes

    ```mlir
    %0 = "tf.Const"() <{value = dense<[[1, 0, 0, 0], [2, 1, 0, 0]]> : tensor<2x4xi8>}>
        : () -> tensor<2x4xi8>
    ```

    - An operand comes from `"tf.Const"`, `"tf.HostConst"` or a constant
      operation such as `arith.constant`. Its value is `dense`, `sparse`,
      `dense_resource` or an attribute of the endian dialect. Operations on
      strings, on `i0` or on a resource without data stay.
    - The pass works on [imported graphs](tensorflow.md). The new constant keeps
      the operation's result type, location, `name` and `device`, and takes over
      the control inputs of the operation and of its operands. A quantized type
      such as `!tf_type.qint8` counts as its storage integer.
    - An operand that nothing uses any more is erased, unless it has a `name`.
    - A splat stays a splat where the result is one. A result larger than both
      256 MiB and its stored operands is an error.
  }];
}

#endif // ENDIAN_TRANSFORMS_PASSES_TD
