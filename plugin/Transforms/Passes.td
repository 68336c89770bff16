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
    Replaces every elements attribute of the `endian` dialect, however deeply
    it is nested in an operation's attributes or properties.

    ```mlir
    #endian.dense<"0x01000200"> : tensor<2xi16>
    // becomes
    dense<[1, 2]> : tensor<2xi16>
    ```
  }];
}

def EndianFromBuiltin : Pass<"endian-from-builtin"> {
  let summary = "Convert builtin dense constants to #endian.dense";
  let description = [{
    Replaces builtin dense attributes of numbers, except where the operation
    accepts only the builtin kind.

    ```mlir
    dense<[1, 2]> : tensor<2xi16>
    // becomes
    #endian.dense<"0x01000200"> : tensor<2xi16>
    ```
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
}

def EndianInlineResources : Pass<"endian-inline-resources"> {
  let summary = "Replace dense resources by builtin dense constants";
  let description = [{
    A resource without data stays, with a warning. One whose size does not fit
    its type is an error.

    ```mlir
    dense_resource<weights> : tensor<2xi16>  // weights: "0x0200000001000200"
    // becomes
    dense<[1, 2]> : tensor<2xi16>
    ```
  }];
}

def EndianOutlineResources
    : Pass<"endian-outline-resources", "::mlir::ModuleOp"> {
  let summary = "Move large constants out to resource blobs";
  let description = [{
    Replaces builtin dense attributes of numbers, and the `endian` dialect's,
    except where the operation accepts no resource. Splats stay, and equal
    constants share a blob.

    ```mlir
    dense<[1, 2]> : tensor<2xi16>
    // becomes, with min-bytes=4
    dense_resource<constant_0> : tensor<2xi16>
    ```
  }];
  let options = [
    Option<"minBytes", "min-bytes", "uint64_t", /*default=*/"1024",
           "The size of the smallest blob to make">
  ];
}

def EndianFoldConstants : Pass<"endian-fold-constants"> {
  let summary = "Evaluate tf.Bitcast and tf.Pack on constants";
  let description = [{
    Replaces each `"tf.Bitcast"` and `"tf.Pack"` whose operands are constants by
    a `"tf.Const"`. Bitcast writes its operand's components little-endian and
    reads them back little-endian, on every host.

    ```mlir
    %0 = "tf.Const"() <{value = dense<258> : tensor<i16>}> : () -> tensor<i16>
    %1 = "tf.Bitcast"(%0) : (tensor<i16>) -> tensor<2xi8>
    // becomes
    %1 = "tf.Const"() <{value = dense<[2, 1]> : tensor<2xi8>}>
        : () -> tensor<2xi8>
    ```
  }];
}

#endif // ENDIAN_TRANSFORMS_PASSES_TD
