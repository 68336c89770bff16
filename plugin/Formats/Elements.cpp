//===- Elements.cpp - What TensorFlow's and TFLite's tensors share --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Elements.h"

#include "Support/ElementLayout.h"
#include "Support/Swap.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::endian;

Type endian::getTensorFlowType(MLIRContext *context, StringRef name) {
  return OpaqueType::get(StringAttr::get(context, "tf_type"), name);
}

std::optional<uint64_t> endian::countElements(ArrayRef<int64_t> shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    if (size < 0 || llvm::MulOverflow(count, size, count))
      return std::nullopt;
  return count;
}

size_t endian::getComponentBytes(Type elementType) {
  return ElementLayout::get(elementType)->getComponentBytes();
}

size_t endian::getElementBytes(Type elementType) {
  ElementLayout layout = *ElementLayout::get(elementType);
  return layout.getComponentBytes() * layout.numComponents;
}

DenseElementsAttr endian::getDenseFromBytes(ShapedType type, StringRef bytes,
                                            llvm::endianness order) {
  ElementLayout layout = *ElementLayout::get(type.getElementType());
  if (layout.componentBits == 1) {
    SmallVector<bool> values(bytes.begin(), bytes.end());
    return DenseElementsAttr::get(type, ArrayRef<bool>(values));
  }
  ArrayRef<char> data(bytes.data(), bytes.size());
  SmallVector<char, 0> copy;
  if (layout.componentBits < 8) {
    // Equal values must be equal bytes, so the unused bits are cleared.
    copy.assign(data.begin(), data.end());
    for (char &byte : copy)
      byte &= (1 << layout.componentBits) - 1;
    data = copy;
  } else if (layout.hasByteOrder() && order != llvm::endianness::native) {
    copy.resize_for_overwrite(data.size());
    convertComponents(data, copy, layout.getComponentBytes(),
                      llvm::endianness::big);
    data = copy;
  }
  return DenseElementsAttr::getFromRawBuffer(type, data);
}

std::string endian::getBytesFromDense(DenseElementsAttr values) {
  if (values.empty())
    return "";
  if (values.getElementType().isInteger(1)) {
    auto bits = values.getValues<bool>();
    return values.isSplat() ? std::string(1, bits[0])
                            : std::string(bits.begin(), bits.end());
  }
  ArrayRef<char> data = values.getRawData();
  std::string bytes(data.size(), 0);
  convertComponents(data, {bytes.data(), bytes.size()},
                    getComponentBytes(values.getElementType()),
                    llvm::endianness::native);
  return bytes;
}

void endian::swapComponents(MutableArrayRef<char> bytes,
                            size_t componentBytes) {
  convertComponents(bytes, bytes, componentBytes, llvm::endianness::big);
}

std::string endian::spell(Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}
