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
    ```
    dense-attribute ::= `#endian.dense<` (`little` | `big`)? `"0x` hex-digit* `">` `:` shaped-type
    ```

    The order is little-endian unless the attribute says `big`. The type is a
    tensor, vector or memref of static shape, whose elements are integers of any
    width, `index`, floats or complex numbers.

    Every host prints one form: little-endian, in upper case, with spare bits
    cleared and equal elements written once.

    <!-- example: print -->
    ```mlir
    %0 = arith.constant #endian.dense<big "0x00010002"> : tensor<2xi16>
    %1 = arith.constant #endian.dense<big "0x3f80000040000000"> : tensor<complex<f32>>
    %2 = arith.constant #endian.dense<"0x070007000700"> : tensor<3xi16>
    ```

    prints as

    ```mlir
    %0 = arith.constant #endian.dense<"0x01000200"> : tensor<2xi16>
    %1 = arith.constant #endian.dense<"0x0000803F00000040"> : tensor<complex<f32>>
    %2 = arith.constant #endian.dense<"0x0700"> : tensor<3xi16>
    ```

    #### Bytes

    Elements are in row-major order. Little-endian bytes are those that
    `dense<"0x…">` takes in MLIR 19 on x86-64. They never pass through a
    floating-point value, so NaN payloads and signed zeros are kept.

    | Element | Bytes | With `big` |
    |---|---|---|
    | `iN`, `siN`, `uiN`, floats | The width rounded up to whole bytes, with the value in the low bits | All of the element's bytes are reversed |
    | `index` | 8 | Reversed |
    | `tf32` | 4, with the value in the low 19 bits, in every MLIR version | Reversed |
    | `complex<T>` | The real part, then the imaginary part | Each part is reversed |
    | `i1` | Eight elements to a byte, the first in the lowest bit, in every MLIR version | The same |
    | `i0` | None | The same |

    The bytes of one element make a splat, which takes no more memory however
    large the shape is. A splat of `i1` is `0x00` or `0xFF`. A shape without
    elements takes `"0x"`.

    #### Errors

    A wrong size, an odd number of digits or a bad digit is an error that gives
    the expected size:

    ```
    a.mlir:1:14: error: got 3 bytes, but 'tensor<2xi32>' needs 8 bytes, or 4 for a splat
    a.mlir:1:25: error: expected a hex digit, but got 'G'; 'tensor<2xi16>' needs 4 bytes, or 2 for a splat
    ```

    #### From C++

    The attribute implements `ElementsAttr`. `getValues<T>()` yields host
    values:

    | `T` | Elements |
    |---|---|
    | `Attribute` | Any; a complex number is an `ArrayAttr` of its parts |
    | `APInt`, `APFloat` | Integers and `index`; floats |
    | `bool`, `int8_t` to `uint64_t`, `float`, `double` | Those of the same width and a compatible signedness |
    | `std::complex<T>` | Complex numbers of the above; `mlir::Complex<T>` from MLIR 23 |

    #### Bytecode

    | Field | Encoding |
    |---|---|
    | Attribute code, 0 | varint |
    | Type | type reference |
    | The bytes, as printed | blob |

    Both hosts write the same bytes, and every later release reads them.
    `test/Dialect/Inputs/dense-0.1.mlirbc` is the frozen sample.

    #### Limits

    - A shape has fewer than 2<sup>63</sup> elements.
    - Most upstream folders and conversions match builtin dense attributes only,
      and `--mlir-elide-elementsattrs-if-larger` elides only those. Run
      `endian-to-builtin` first, and before handing IR to a tool that lacks the
      dialect.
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
    `#endian.tensor_proto` holds a TensorProto in text format, and implements `ElementsAttr`.
    Its `tensor_content` is little-endian unless `big` precedes the text. The type is
    optional, and is checked if it is there. Variants and resources are refused.

    ```mlir
    #endian.tensor_proto<big "dtype: DT_INT16 tensor_content: '\\1\\2'">
    // prints as
    #endian.tensor_proto<"dtype: DT_INT16 tensor_shape { } int_val: [258]"> : tensor<i16>
    ```

    Equal values print alike: strings and splats as typed values, and the rest,
    as well as NaNs with a payload, as little-endian `tensor_content`. In
    bytecode the attribute is the code 1 and then a blob with the binary
    TensorProto.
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
