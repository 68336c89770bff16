//===- Literals.cpp - Repairs builtin dense literals ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Literals/Literals.h"

#include "Host/Redirect.h"
#include "Support/Compat.h"
#include "Support/ElementLayout.h"
#include "Support/Swap.h"
#include "Support/Walk.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

//===----------------------------------------------------------------------===//
// Replacements
//===----------------------------------------------------------------------===//

static void convertHexData(ArrayRef<char> in, MutableArrayRef<char> out,
                           ShapedType type) {
  size_t size = ElementLayout::get(type.getElementType())->getComponentBytes();
  convertDenseStorage(in, out.take_front(in.size()), size, endianness::big);
}

/// Builds an attribute from the bits of one element, or of all of them.
static DenseElementsAttr pack(ShapedType type, size_t numElements,
                              function_ref<APInt(size_t)> getComponent) {
  ElementLayout layout = *ElementLayout::get(type.getElementType());
  SmallVector<char> data(*layout.getStorageBytes(numElements));
  for (size_t i = 0; i != numElements * layout.numComponents; ++i)
    layout.writeComponent(data, i, getComponent(i), endianness::native);
  // A splat of true has every bit of its byte set.
  if (layout.isBitPacked() && numElements == 1 && data[0])
    data[0] = static_cast<char>(0xff);
  return DenseElementsAttr::getFromRawBuffer(type, data);
}

static DenseElementsAttr getFromFloats(ShapedType type,
                                       ArrayRef<APFloat> values) {
  return pack(type, values.size(),
              [&](size_t i) { return values[i].bitcastToAPInt(); });
}

static DenseElementsAttr
getFromComplexFloats(ShapedType type, ArrayRef<std::complex<APFloat>> values) {
  return pack(type, values.size(), [&](size_t i) {
    return (i % 2 ? values[i / 2].imag() : values[i / 2].real())
        .bitcastToAPInt();
  });
}

static DenseElementsAttr getFromAttributes(ShapedType type,
                                           ArrayRef<Attribute> values) {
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

/// Every public way to store an `APFloat` in dense elements.
static llvm::Error redirectFloatWriters() {
  if (llvm::Error error = redirect(&DenseElementsAttr::get, getFromFloats))
    return error;
  if (llvm::Error error =
          redirect(&DenseElementsAttr::get, getFromComplexFloats))
    return error;
  if (llvm::Error error = redirect(&DenseElementsAttr::get, getFromAttributes))
    return error;
  if (llvm::Error error = redirect(&DenseFPElementsAttr::mapValues,
                                   mapValues<DenseFPElementsAttr, APFloat>))
    return error;
  return redirect(&DenseIntElementsAttr::mapValues,
                  mapValues<DenseIntElementsAttr, APInt>);
}

//===----------------------------------------------------------------------===//
// Proof and refusal
//===----------------------------------------------------------------------===//

/// Link-time optimization may have put copies of the faulty functions where no
/// jump reaches them.
static bool literalsAreRight() {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  auto reprint = [&](StringRef literal, int64_t hexLimit) {
    std::string text;
    llvm::raw_string_ostream os(text);
    AsmState state(&context, OpPrintingFlags()
                                 .elideLargeElementsAttrs(INT64_MAX)
                                 .printLargeElementsAttrWithHex(hexLimit));
    parseAttribute(literal, &context).print(os, state, /*elideType=*/true);
    return text;
  };
  return reprint(R"(dense<"0x010000020000"> : tensor<2xi24>)", -1) ==
             "dense<[1, 2]>" &&
         reprint("dense<[1, 2]> : tensor<2xi24>", 1) ==
             R"(dense<"0x010000020000">)" &&
         reprint("dense<1.0> : tensor<tf32>", -1) == "dense<1.000000e+00>";
}

llvm::Error endian::repairLiterals() {
  if (llvm::Error error = redirect(
          &DenseIntOrFPElementsAttr::convertEndianOfArrayRefForBEmachine,
          convertHexData))
    return error;
  if (compat::hasPaddedTF32)
    if (llvm::Error error = redirectFloatWriters())
      return error;
  if (!literalsAreRight())
    return llvm::createStringError(std::errc::not_supported,
                                   "MLIR's faulty code was inlined");
  return llvm::Error::success();
}

bool endian::isTF32Based(Type elementType) {
  if (auto complex = dyn_cast<ComplexType>(elementType))
    elementType = complex.getElementType();
  return isa<FloatTF32Type>(elementType);
}

static bool mayBeFaulty(DenseIntOrFPElementsAttr attr) {
  if (compat::hasPaddedTF32 && isTF32Based(attr.getElementType()))
    return !attr.empty();
  size_t size = ElementLayout::get(attr.getElementType())->getComponentBytes();
  if (size <= 8 && (size == 0 || llvm::has_single_bit(size)))
    return false;
  // Even a lone component of several words has them in the wrong order.
  ArrayRef<char> data = attr.getRawData();
  if (size > 8 && data.size() == size)
    return true;
  // The stock parser leaves zeros after the first component. If that is zero
  // too, the result is a splat.
  bool looksCut =
      llvm::all_of(data.size() > size ? data.drop_front(size) : data,
                   [](char byte) { return byte == 0; });
  return (looksCut && (data.size() > size || attr.getNumElements() > 1)) ||
         OpPrintingFlags().shouldPrintElementsAttrWithHex(attr);
}

LogicalResult endian::refuseFaultyLiterals(Operation *root, StringRef reason) {
  LogicalResult result = success();
  walkAttributes(root, [&](Operation *op, Attribute attr) {
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr);
    if (dense && mayBeFaulty(dense))
      result = emitError(op->getLoc())
               << "this big-endian MLIR may get the elements of "
               << dense.getType() << " wrong, and cannot be repaired ("
               << reason << "); use #endian.dense for this constant";
  });
  return result;
}
