//===- Replacements.cpp - Repairs builtin literals ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Literals/Replacements.h"

#include "Carriers/Layouts.h"
#include "Carriers/Literals/Guard.h"
#include "Support/ElementLayout.h"
#include "Support/Message.h"
#include "Support/Notes.h"
#include "Support/Swap.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

/// Stock MLIR converts whole arrays of numbers of 2, 4 and 8 bytes correctly.
static bool isStockRight(ShapedType type, Fit fit) {
  return fit.fault.empty() && fit.swap.componentBytes <= 8 &&
         llvm::has_single_bit(fit.swap.componentBytes) &&
         isa<IntegerType, IndexType, FloatType, ComplexType>(
             type.getElementType());
}

void literals::convertHexData(ArrayRef<char> in, MutableArrayRef<char> out,
                              ShapedType type) {
  // MLIR itself reports a wrong size.
  Fit fit = fitLayout(ByteLayout::ofElements(type), in.size());
  if (!fit.isUsable() && !ElementLayout::get(type.getElementType()))
    stopUnlessGuessing("a hex literal " + fit.fault +
                       ", so it may be in the wrong order");
  if (!isStockRight(type, fit))
    noteRepair("hex literals");
  fit.swap.apply(in, out.take_front(in.size()), /*repair=*/"");
}

static void noteOtherWidth() {
  noteRepair(compat::hasPaddedTF32 ? "tf32" : "numbers of another width");
}

/// Builds an attribute from the bits of one element, or of all of them.
static DenseElementsAttr pack(ShapedType type, size_t numElements,
                              function_ref<APInt(size_t)> getComponent) {
  ElementLayout layout = *ElementLayout::get(type.getElementType());
  SmallVector<char> data(*layout.getStorageBytes(numElements));
  bool hasOtherWidth = false;
  for (size_t i = 0; i != numElements * layout.numComponents; ++i) {
    APInt component = getComponent(i);
    hasOtherWidth |= component.getBitWidth() != layout.componentBits;
    layout.writeComponent(data, i, component, endianness::native);
  }
  if (hasOtherWidth)
    noteOtherWidth();
  // A splat of true has every bit of its byte set.
  if (layout.isBitPacked() && numElements == 1 && data[0])
    data[0] = static_cast<char>(0xff);
  return DenseElementsAttr::getFromRawBuffer(type, data);
}

/// Converts numbers between little-endian and the host's order.
static void convertNumbers(MutableArrayRef<char> data, size_t bytesEach) {
  if (bytesEach)
    convertDenseStorage(data, data, bytesEach, endianness::native);
}

/// Builds what a little-endian host does from `data`, whatever its size. That
/// host reads past the end of too few bytes; here zeros follow them.
static DenseElementsAttr getFromLittle(ShapedType type,
                                       SmallVectorImpl<char> &data) {
  ElementLayout layout = *ElementLayout::get(type.getElementType());
  size_t one = std::max<size_t>(*layout.getStorageBytes(1), 1);
  size_t all = *layout.getStorageBytes(type.getNumElements());
  bool isSplat = !data.empty() && data.size() % one == 0 &&
                 std::equal(data.begin() + one, data.end(), data.begin());
  bool isShort = !isSplat && data.size() < all;
  data.resize(isSplat ? one
                      : std::max<size_t>(all, llvm::alignTo(data.size(), one)));
  convertNumbers(data, layout.getComponentBytes());
  auto attr = DenseElementsAttr::getFromRawBuffer(type, data);
  if (isShort)
    LiteralGuard::notePadded(attr);
  return attr;
}

DenseElementsAttr literals::getFromArray(ShapedType type, ArrayRef<char> data,
                                         int64_t bytesEach, bool, bool) {
  std::optional<ElementLayout> layout =
      ElementLayout::get(type.getElementType());
  if (!layout || layout->getComponentBytes() == size_t(bytesEach))
    return DenseElementsAttr::getFromRawBuffer(type, data);
  noteOtherWidth();
  SmallVector<char> little(data);
  convertNumbers(little, bytesEach);
  return getFromLittle(type, little);
}

DenseElementsAttr literals::getFromIntegers(ShapedType type,
                                            ArrayRef<APInt> values) {
  return pack(type, values.size(), [&](size_t i) { return values[i]; });
}

DenseElementsAttr literals::getFromFloats(ShapedType type,
                                          ArrayRef<APFloat> values) {
  return pack(type, values.size(),
              [&](size_t i) { return values[i].bitcastToAPInt(); });
}

DenseElementsAttr
literals::getFromComplexFloats(ShapedType type,
                               ArrayRef<compat::Complex<APFloat>> values) {
  return pack(type, values.size(), [&](size_t i) {
    return (i % 2 ? values[i / 2].imag() : values[i / 2].real())
        .bitcastToAPInt();
  });
}

DenseElementsAttr literals::getFromAttributes(ShapedType type,
                                              ArrayRef<Attribute> values) {
#if ENDIAN_HAS_DENSE_ELEMENT_TYPES
  // Here each number takes the room of its own width, and not of an element.
  if (auto element = dyn_cast<DenseElementType>(type.getElementType())) {
    bool isNumber = element.isIntOrIndexOrFloat();
    SmallVector<char> data;
    for (Attribute value : values) {
      size_t start = data.size();
      if (failed(element.convertFromAttribute(value, data)))
        return {};
      if (!isNumber)
        continue;
      size_t size = data.size() - start;
      if (size != ElementLayout::get(element)->getComponentBytes())
        noteOtherWidth();
      convertNumbers(MutableArrayRef<char>(data).take_back(size), size);
    }
    return isNumber ? getFromLittle(type, data)
                    : DenseElementsAttr::getFromRawBuffer(type, data);
  }
#endif
  bool isComplex = isa<ComplexType>(type.getElementType());
  if (!isComplex && !type.getElementType().isIntOrIndexOrFloat())
    return DenseElementsAttr::get(
        type, llvm::map_to_vector(values, [](Attribute value) {
          return cast<StringAttr>(value).getValue();
        }));
  return pack(type, values.size(), [&](size_t i) {
    Attribute part =
        isComplex ? cast<ArrayAttr>(values[i / 2])[i % 2] : values[i];
    if (auto real = dyn_cast<FloatAttr>(part))
      return real.getValue().bitcastToAPInt();
    return cast<IntegerAttr>(part).getValue();
  });
}

template <typename Attr, typename Value>
static DenseElementsAttr mapValues(const Attr *attr, Type elementType,
                                   function_ref<APInt(const Value &)> mapping) {
  return pack(attr->getType().cloneWith(std::nullopt, elementType),
              attr->isSplat() ? 1 : attr->getNumElements(),
              [&](size_t i) { return mapping(*(attr->begin() + i)); });
}

DenseElementsAttr
literals::mapFloats(const DenseFPElementsAttr *attr, Type elementType,
                    function_ref<APInt(const APFloat &)> mapping) {
  return mapValues(attr, elementType, mapping);
}

DenseElementsAttr
literals::mapIntegers(const DenseIntElementsAttr *attr, Type elementType,
                      function_ref<APInt(const APInt &)> mapping) {
  return mapValues(attr, elementType, mapping);
}

static std::string reprint(StringRef literal, int64_t hexLimit,
                           MLIRContext *context) {
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(context, OpPrintingFlags()
                              .elideLargeElementsAttrs(INT64_MAX)
                              .printLargeElementsAttrWithHex(hexLimit));
  parseAttribute(literal, context).print(os, state, /*elideType=*/true);
  return text;
}

bool literals::isHexRight(MLIRContext *context) {
  return reprint(R"(dense<"0x010000020000"> : tensor<2xi24>)", -1, context) ==
             "dense<[1, 2]>" &&
         reprint("dense<[1, 2]> : tensor<2xi24>", 1, context) ==
             R"(dense<"0x010000020000">)";
}

bool literals::isTF32Right(MLIRContext *context) {
  auto tf32 = FloatTF32Type::get(context);
  auto type = RankedTensorType::get({}, tf32);
  APFloat one(tf32.getFloatSemantics(), 1);
  auto getOne = [&](const auto &) { return one.bitcastToAPInt(); };
  auto floats = DenseElementsAttr::get(type, one);
  auto bools =
      DenseElementsAttr::get(type.clone(IntegerType::get(context, 1)), true);
  auto complex = DenseElementsAttr::get(type.clone(ComplexType::get(tf32)),
                                        compat::Complex<APFloat>(one, one));
  auto singles =
      DenseElementsAttr::get(type.clone(Float32Type::get(context)), 1.0F);
  // With assertions, MLIR 19 stops on every host as it reads a tf32 element.
  uint32_t bits = one.bitcastToAPInt().getZExtValue();
  const uint32_t ones[] = {bits, bits};
  ArrayRef<char> stored(reinterpret_cast<const char *>(ones), sizeof(ones));
  return floats.getRawData() == stored.take_front(sizeof(bits)) &&
         floats == parseAttribute("dense<1.0> : tensor<tf32>", context) &&
         floats == DenseElementsAttr::get(
                       type, Attribute(FloatAttr::get(tf32, one))) &&
         floats == singles.mapValues(
                       tf32, function_ref<APInt(const APFloat &)>(getOne)) &&
         floats == bools.mapValues(
                       tf32, function_ref<APInt(const APInt &)>(getOne)) &&
         complex.getRawData() == stored;
}

bool literals::areWidthsRight(MLIRContext *context) {
  auto type = RankedTensorType::get({2}, IntegerType::get(context, 16));
  auto startsWith = [](DenseElementsAttr attr, uint16_t first) {
    return *attr.value_begin<APInt>() == first;
  };
  APInt one(8, 1);
  return startsWith(DenseElementsAttr::get(type, ArrayRef<int32_t>{1, 2}), 1) &&
         startsWith(DenseElementsAttr::get(type, ArrayRef<APInt>(one)), 1);
}
