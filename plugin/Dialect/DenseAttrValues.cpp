//===- DenseAttrValues.cpp - Iterates over #endian.dense ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Compat.h"
#include "Support/ElementLayout.h"
#include "mlir-endian/Dialect/EndianAttrs.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/Sequence.h"

using namespace mlir;
using namespace mlir::endian;
using mlir::detail::ElementsAttrIndexer;

namespace {
/// Reads the components of an attribute as any C++ type that fits them.
class ComponentReader {
public:
  explicit ComponentReader(DenseAttr attr)
      : bytes(attr.getBytes()), type(attr.getElementType()),
        layout(*ElementLayout::getPortable(type)) {
    if (auto complex = dyn_cast<ComplexType>(type))
      type = complex.getElementType();
  }

  bool isComplex() const { return layout.numComponents == 2; }

  template <typename T>
  bool canRead() const {
    if constexpr (std::is_same_v<T, Attribute>)
      return true;
    else if constexpr (std::is_same_v<T, APInt>)
      return type.isIntOrIndex();
    else if constexpr (std::is_same_v<T, APFloat>)
      return isa<FloatType>(type);
    else if constexpr (std::is_same_v<T, bool>)
      return type.isInteger(1);
    else if constexpr (std::is_floating_point_v<T>)
      return sizeof(T) == 4 ? type.isF32() : type.isF64();
    else
      return type.isIntOrIndex() && layout.componentBits == 8 * sizeof(T) &&
             !(std::is_signed_v<T> ? type.isUnsignedInteger()
                                   : type.isSignedInteger());
  }

  template <typename T>
  T read(size_t index) const {
    if constexpr (std::is_same_v<T, APInt>) {
      return layout.readComponent(bytes, index, llvm::endianness::little);
    } else if constexpr (std::is_same_v<T, APFloat>) {
      const llvm::fltSemantics &semantics =
          cast<FloatType>(type).getFloatSemantics();
      return APFloat(semantics, read<APInt>(index).zextOrTrunc(
                                    APFloat::getSizeInBits(semantics)));
    } else if constexpr (std::is_same_v<T, Attribute>) {
      if (isa<FloatType>(type))
        return FloatAttr::get(type, read<APFloat>(index));
      return IntegerAttr::get(type, read<APInt>(index));
    } else if constexpr (std::is_same_v<T, float>) {
      return read<APInt>(index).bitsToFloat();
    } else if constexpr (std::is_same_v<T, double>) {
      return read<APInt>(index).bitsToDouble();
    } else {
      return static_cast<T>(read<APInt>(index).getZExtValue());
    }
  }

private:
  ArrayRef<char> bytes;
  Type type;
  ElementLayout layout;
};
} // namespace

template <typename ReadFn>
static ElementsAttrIndexer getIndexer(DenseAttr attr, ReadFn read) {
  // A mapped iterator is not assignable if it holds a lambda.
  std::function<decltype(read(0))(size_t)> function = read;
  return ElementsAttrIndexer::nonContiguous(
      attr.isSplat(),
      llvm::map_iterator(llvm::seq<size_t>(0, attr.size()).begin(), function));
}

/// Serves a request for `T` or `compat::Complex<T>`, or else for one of `Rest`.
template <typename T, typename... Rest>
static FailureOr<ElementsAttrIndexer>
getIndexerFor(DenseAttr attr, ComponentReader reader, TypeID elementID) {
  if (reader.canRead<T>()) {
    if (!reader.isComplex() && elementID == TypeID::get<T>())
      return getIndexer(attr, [=](size_t i) { return reader.read<T>(i); });
    if constexpr (!std::is_same_v<T, Attribute> && !std::is_same_v<T, bool>)
      if (reader.isComplex() && elementID == TypeID::get<compat::Complex<T>>())
        return getIndexer(attr, [=](size_t i) {
          return compat::Complex<T>(reader.read<T>(2 * i),
                                    reader.read<T>(2 * i + 1));
        });
  }
  if constexpr (sizeof...(Rest) != 0)
    return getIndexerFor<Rest...>(attr, reader, elementID);
  return failure();
}

FailureOr<ElementsAttrIndexer>
DenseAttr::getValuesImpl(TypeID elementID) const {
  ComponentReader reader(*this);
  if (reader.isComplex() && elementID == TypeID::get<Attribute>())
    return getIndexer(*this, [=, context = getContext()](size_t i) {
      return Attribute(
          ArrayAttr::get(context, {reader.read<Attribute>(2 * i),
                                   reader.read<Attribute>(2 * i + 1)}));
    });
  return getIndexerFor<Attribute, APInt, APFloat, bool, int8_t, uint8_t,
                       int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t,
                       float, double>(*this, reader, elementID);
}
