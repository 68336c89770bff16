//===- PortableBytes.cpp - The bytes of #endian.dense ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/PortableBytes.h"

#include "Support/ElementLayout.h"
#include "Support/Swap.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::endian;

static ElementLayout getLayout(ShapedType type) {
  return *ElementLayout::getPortable(type.getElementType());
}

/// `ShapedType::getNumElements` wraps around silently.
static bool hasCountableElements(ShapedType type) {
  if (llvm::is_contained(type.getShape(), 0))
    return true;
  std::optional<int64_t> count = 1;
  for (int64_t size : type.getShape())
    if (!(count = llvm::checkedMul(*count, size)))
      return false;
  return true;
}

LogicalResult endian::verifyPortableType(EmitErrorFn emitError, Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.hasStaticShape())
    return emitError() << "expected a type with a static shape, such as "
                          "'tensor<2xi32>', but got "
                       << type;
  Type elementType = shaped.getElementType();
  if (!elementType.isIntOrIndexOrFloat() && !isa<ComplexType>(elementType))
    return emitError()
           << "expected integer, index, float or complex elements, but got "
           << elementType;
  if (!hasCountableElements(shaped))
    return emitError() << "expected fewer than 2^63 elements, but got " << type;
  return success();
}

bool endian::isPortableSplat(ShapedType type, ArrayRef<char> bytes) {
  ElementLayout layout = getLayout(type);
  if (type.getNumElements() == 0 || bytes.size() != layout.getStorageBytes(1))
    return false;
  return !layout.isBitPacked() || bytes[0] == '\0' || bytes[0] == '\xFF';
}

void endian::describePortableSize(InFlightDiagnostic &diagnostic,
                                  ShapedType type) {
  ElementLayout layout = getLayout(type);
  std::optional<uint64_t> all = layout.getStorageBytes(type.getNumElements());
  uint64_t one = *layout.getStorageBytes(1);
  diagnostic << type << " needs ";
  if (all)
    diagnostic << *all << (*all == 1 ? " byte" : " bytes");
  else
    diagnostic << "more bytes than can be addressed";
  if (all && *all <= one)
    return;
  if (layout.isBitPacked())
    diagnostic << ", or 0x00 or 0xFF for a splat";
  else
    diagnostic << ", or " << one << " for a splat";
}

LogicalResult endian::verifyPortableSize(EmitErrorFn emitError, ShapedType type,
                                         ArrayRef<char> bytes) {
  if (bytes.size() == getLayout(type).getStorageBytes(type.getNumElements()) ||
      isPortableSplat(type, bytes))
    return success();
  InFlightDiagnostic diagnostic = emitError();
  diagnostic << "got " << bytes.size()
             << (bytes.size() == 1 ? " byte" : " bytes") << ", but ";
  describePortableSize(diagnostic, type);
  return diagnostic;
}

/// The bits of a component that hold its value.
static unsigned getValueBits(Type elementType, ElementLayout layout) {
  if (auto complex = dyn_cast<ComplexType>(elementType))
    elementType = complex.getElementType();
  if (auto floatType = dyn_cast<FloatType>(elementType))
    return APFloat::getSizeInBits(floatType.getFloatSemantics());
  return layout.componentBits;
}

static void clearPadding(MutableArrayRef<char> bytes, size_t componentBytes,
                         unsigned valueBits) {
  for (size_t byte = valueBits / 8; byte < componentBytes; ++byte) {
    int mask = byte == valueBits / 8 ? (1 << valueBits % 8) - 1 : 0;
    for (size_t i = byte; i < bytes.size(); i += componentBytes)
      bytes[i] = static_cast<char>(bytes[i] & mask);
  }
}

static void canonicalizeBits(ShapedType type, Bytes &bytes) {
  if (isPortableSplat(type, bytes))
    return;
  auto lastMask =
      static_cast<char>(0xFF >> (7 - (type.getNumElements() - 1) % 8));
  bytes.back() = static_cast<char>(bytes.back() & lastMask);
  char fill = bytes.front() & 1 ? '\xFF' : '\0';
  if (bytes.back() == static_cast<char>(fill & lastMask) &&
      llvm::all_of(ArrayRef<char>(bytes).drop_back(),
                   [&](char byte) { return byte == fill; }))
    bytes = Bytes(1, fill);
}

void endian::canonicalizePortableBytes(ShapedType type, Bytes &bytes) {
  if (type.getNumElements() == 0)
    bytes.clear();
  if (bytes.empty())
    return;
  ElementLayout layout = getLayout(type);
  if (layout.isBitPacked())
    return canonicalizeBits(type, bytes);

  clearPadding(bytes, layout.getComponentBytes(),
               getValueBits(type.getElementType(), layout));
  size_t one = *layout.getStorageBytes(1);
  if (std::equal(bytes.begin() + one, bytes.end(), bytes.begin()))
    bytes = Bytes(bytes.begin(), bytes.begin() + one);
}

/// Pads or cuts little-endian components, for the types that MLIR does not
/// store at their portable size.
static void resizeComponents(Bytes &bytes, size_t from, size_t to) {
  if (from == to)
    return;
  size_t count = bytes.size() / from;
  Bytes resized(count * to);
  for (size_t i = 0; i != count; ++i)
    std::copy_n(&bytes[i * from], std::min(from, to), &resized[i * to]);
  bytes = std::move(resized);
}

Bytes endian::packBits(ArrayRef<char> bools) {
  Bytes bits(llvm::divideCeil(bools.size(), 8));
  for (auto [i, value] : llvm::enumerate(bools))
    bits[i / 8] = static_cast<char>(bits[i / 8] | (value != 0) << i % 8);
  return bits;
}

Bytes endian::unpackBits(ArrayRef<char> bits, size_t count) {
  Bytes bools(count);
  for (size_t i = 0; i != count; ++i)
    bools[i] = static_cast<char>(bits[i / 8] >> i % 8 & 1);
  return bools;
}

/// Whether MLIR gives a whole byte to what is a bit in portable bytes.
static bool isUnpackedBit(Type elementType) {
  return elementType.isInteger(1) &&
         !ElementLayout::get(elementType)->isBitPacked();
}

Bytes endian::getPortableBytes(Type elementType, ArrayRef<char> storage) {
  if (isUnpackedBit(elementType))
    return storage.size() == 1 ? Bytes(1, storage[0] ? '\xFF' : '\0')
                               : packBits(storage);
  size_t stored = ElementLayout::get(elementType)->getComponentBytes();
  Bytes bytes;
  bytes.resize_for_overwrite(storage.size());
  convertDenseStorage(storage, bytes, stored, llvm::endianness::native);
  resizeComponents(
      bytes, stored,
      ElementLayout::getPortable(elementType)->getComponentBytes());
  return bytes;
}

Bytes endian::getHostStorage(Type elementType, Bytes &&bytes) {
  size_t stored = ElementLayout::get(elementType)->getComponentBytes();
  resizeComponents(bytes,
                   ElementLayout::getPortable(elementType)->getComponentBytes(),
                   stored);
  convertDenseStorage(bytes, bytes, stored, llvm::endianness::native);
  return std::move(bytes);
}

DenseElementsAttr endian::getBuiltinAttr(ShapedType type, Bytes &&bytes) {
  canonicalizePortableBytes(type, bytes);
  if (isUnpackedBit(type.getElementType()))
    return DenseElementsAttr::getFromRawBuffer(
        type,
        unpackBits(bytes,
                   isPortableSplat(type, bytes) ? 1 : type.getNumElements()));
  return DenseElementsAttr::getFromRawBuffer(
      type, getHostStorage(type.getElementType(), std::move(bytes)));
}
