//===- EndianAttrs.cpp - Storage of the dialect's attributes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Dialect/EndianAttrs.h"
#include "Dialect/PortableBytes.h"

#include "mlir-endian/Dialect/EndianDialect.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::endian;

/// Written by hand so that a new attribute takes over its buffer, where the
/// generated storage would copy it.
struct mlir::endian::detail::DenseAttrStorage : AttributeStorage {
  using KeyTy = std::pair<ShapedType, Bytes *>;

  DenseAttrStorage(ShapedType type, Bytes &&bytes)
      : type(type), bytes(std::move(bytes)) {}

  bool operator==(const KeyTy &key) const {
    return type == key.first && bytes == *key.second;
  }

  static llvm::hash_code hashKey(const KeyTy &key) {
    return llvm::hash_combine(key.first, ArrayRef<char>(*key.second));
  }

  static DenseAttrStorage *construct(AttributeStorageAllocator &allocator,
                                     const KeyTy &key) {
    return new (allocator.allocate<DenseAttrStorage>())
        DenseAttrStorage(key.first, std::move(*key.second));
  }

  ShapedType type;
  Bytes bytes;
};

#define GET_ATTRDEF_CLASSES
#include "mlir-endian/Dialect/EndianAttrs.cpp.inc"

void EndianDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "mlir-endian/Dialect/EndianAttrs.cpp.inc"
      >();
}

DenseAttr DenseAttr::get(ShapedType type, Bytes &&bytes) {
  canonicalizePortableBytes(type, bytes);
  return Base::get(type.getContext(), type, &bytes);
}

ShapedType DenseAttr::getType() const { return getImpl()->type; }

ArrayRef<char> DenseAttr::getBytes() const { return getImpl()->bytes; }

bool DenseAttr::isSplat() const {
  return isPortableSplat(getType(), getBytes());
}
