//===- Evaluate.cpp - The values of tf.Bitcast and tf.Pack ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Evaluate.h"

#include "Support/ElementLayout.h"
#include "Transforms/ReadConstant.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/DenseMap.h"

using namespace mlir;
using namespace mlir::endian;

/// Fills `out` with copies of `pattern`.
static void fillWith(MutableArrayRef<char> out, ArrayRef<char> pattern) {
  for (size_t i = 0; i < out.size(); i += pattern.size())
    llvm::copy(pattern, &out[i]);
}

DenseElementsAttr endian::evaluateBitcast(EmitErrorFn emitError,
                                          ElementsAttr input,
                                          ShapedType result) {
  FailureOr<Bytes> bytes = readConstant(emitError, input);
  if (failed(bytes) || failed(verifyPortableType(emitError, result)))
    return {};
  if (!isPortableSplat(input.getShapedType(), *bytes))
    return getBuiltinAttr(result, std::move(*bytes));

  // A splat stays one unless it is cut into pieces that differ.
  ElementLayout layout = *ElementLayout::getPortable(result.getElementType());
  size_t size = *layout.getStorageBytes(1);
  if (size < bytes->size()) {
    if (std::equal(bytes->begin() + size, bytes->end(), bytes->begin())) {
      bytes->truncate(size);
    } else {
      FailureOr<size_t> all = getExpandedSize(emitError, result, bytes->size());
      if (failed(all))
        return {};
      size = *all;
    }
  }
  Bytes repeated(size);
  fillWith(repeated, *bytes);
  return getBuiltinAttr(result, std::move(repeated));
}

DenseElementsAttr endian::evaluatePack(EmitErrorFn emitError,
                                       ArrayRef<ElementsAttr> inputs,
                                       unsigned axis, ShapedType result) {
  if (failed(verifyPortableType(emitError, result)))
    return {};
  ShapedType inputType = inputs.front().getShapedType();
  ElementLayout layout = *ElementLayout::getPortable(result.getElementType());

  DenseMap<Attribute, Bytes> contents;
  uint64_t storedBytes = 0;
  for (ElementsAttr input : inputs) {
    if (contents.contains(input))
      continue;
    FailureOr<Bytes> bytes = readConstant(emitError, input);
    if (failed(bytes))
      return {};
    if (layout.isBitPacked())
      *bytes = unpackBits(*bytes, isPortableSplat(inputType, *bytes)
                                      ? 1
                                      : inputType.getNumElements());
    storedBytes += bytes->size();
    contents[input] = std::move(*bytes);
  }

  // From here on an i1 takes a byte, so that every element can be addressed.
  size_t elementBytes = *layout.getStorageBytes(1);
  Bytes &first = contents[inputs.front()];
  if (first.size() <= elementBytes && llvm::all_of(contents, [&](auto &entry) {
        return entry.second == first;
      })) {
    if (layout.isBitPacked() && !first.empty() && first[0])
      first[0] = '\xFF';
    return getBuiltinAttr(result, std::move(first));
  }

  FailureOr<size_t> size = getExpandedSize(emitError, result, storedBytes);
  if (failed(size))
    return {};
  Bytes packed(*size);
  size_t runBytes = elementBytes;
  for (int64_t dimension : inputType.getShape().drop_front(axis))
    runBytes *= dimension;
  size_t numRuns = *size / inputs.size() / runBytes;
  for (auto [index, input] : llvm::enumerate(inputs)) {
    ArrayRef<char> bytes = contents[input];
    for (size_t run = 0; run != numRuns; ++run)
      fillWith({&packed[(run * inputs.size() + index) * runBytes], runBytes},
               bytes.size() == elementBytes
                   ? bytes
                   : bytes.slice(run * runBytes, runBytes));
  }
  return getBuiltinAttr(result, layout.isBitPacked() ? packBits(packed)
                                                     : std::move(packed));
}
