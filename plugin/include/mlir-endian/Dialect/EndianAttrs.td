//===- EndianAttrs.td - The dialect's attributes -----------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_ENDIANATTRS_TD
#define ENDIAN_DIALECT_ENDIANATTRS_TD

include "mlir-endian/Dialect/EndianDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

class Endian_Attr<string name, string attrMnemonic, list<Trait> traits = []>
    : AttrDef<Endian_Dialect, name, traits> {
  let mnemonic = attrMnemonic;
}

def Endian_DenseAttr : Endian_Attr<"Dense", "dense", [ElementsAttrInterface]> {
  let summary = "Numbers given as bytes in a stated order";
  let description = [{
    Holds a statically shaped value of integers, indices, floats or complex
    numbers. The bytes are little-endian unless `big` precedes them, and are
    always printed little-endian. The bytes of one element make a splat.

    ```mlir
    #endian.dense<"0x01000200"> : tensor<2xi16>
    #endian.dense<big "0x00010002"> : tensor<2xi16>
    ```
  }];
  let parameters = (ins
    AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
    ArrayRefParameter<"char", "canonical portable bytes">:$bytes);

  let skipDefaultBuilders = 1;
  let builders = [
    // Takes over `bytes`, which must pass `verifyPortableSize`.
    AttrBuilderWithInferredContext<(ins
      "::mlir::ShapedType":$type, "Bytes &&":$bytes)>
  ];
  let genStorageClass = 0;
  let hasCustomAssemblyFormat = 1;

  let extraClassDeclaration = [{
    bool isSplat() const;

    /// Iterates over the C++ types that `DenseElementsAttr` does.
    ::mlir::FailureOr<::mlir::detail::ElementsAttrIndexer>
    getValuesImpl(::mlir::TypeID elementID) const;
  }];
}

def Endian_TensorProtoAttr
    : Endian_Attr<"TensorProto", "tensor_proto", [ElementsAttrInterface]> {
  let summary = "A TensorFlow TensorProto in text format";
  let description = [{
    Holds the numbers or strings that TensorFlow reads from the text. Its
    `tensor_content` is little-endian unless `big` precedes the text. Equal
    values print as the same little-endian text. The type may be left out.

    ```mlir
    #endian.tensor_proto<"dtype: DT_INT16 int_val: 258"> : tensor<i16>
    #endian.tensor_proto<big "dtype: DT_INT16 tensor_content: '\\1\\2'">
    ```
  }];
  let parameters = (ins
    AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
    "TensorValue":$tensor);

  let skipDefaultBuilders = 1;
  let builders = [
    // `tensor` must come from `FormatSupport`, and have values.
    AttrBuilderWithInferredContext<(ins "TensorValue":$tensor), [{
      return $_get(tensor.values.getContext(), tensor.values.getType(), tensor);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;

  let extraClassDeclaration = [{
    /// Returns null after an error. A `type` must be that of the values.
    static TensorProtoAttr read(EmitErrorFn emitError, ::llvm::StringRef proto,
                                ProtoEncoding encoding, ::llvm::endianness order,
                                ::mlir::Type type, ::mlir::MLIRContext *context);
    std::string write(ProtoEncoding encoding) const;

    ::mlir::DenseElementsAttr getDense() const { return getTensor().values; }
    bool isSplat() const { return getDense().isSplat(); }

    ::mlir::FailureOr<::mlir::detail::ElementsAttrIndexer>
    getValuesImpl(::mlir::TypeID elementID) const;
  }];
}

#endif // ENDIAN_DIALECT_ENDIANATTRS_TD
