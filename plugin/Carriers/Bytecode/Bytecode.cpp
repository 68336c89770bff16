//===- Bytecode.cpp - Byte order of constants in bytecode -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bytecode is little-endian apart from two builtin attributes, whose raw data
// stock MLIR copies as it is. Sparse elements and, before version 6, segment
// sizes are made of those two. The stock reader and writer still do the work:
// they see a twin of the attribute that has the file's bytes. The context owns
// the twin, so its bytes outlive the write, as the writer requires.
//
//===----------------------------------------------------------------------===//

#include "Loader/Hooks.h"

#include "Carriers/Literals/Literals.h"
#include "Carriers/Resources/BlobTable.h"
#include "Host/Internals.h"
#include "Support/Compat.h"
#include "Support/ElementLayout.h"
#include "Support/Swap.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

/// `attr` with the bytes of its elements in the other order.
static Attribute getSwappedTwin(Attribute attr) {
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr);
  auto array = dyn_cast<DenseArrayAttr>(attr);
  if (!dense && !array)
    return attr;
  std::optional<ElementLayout> layout = ElementLayout::get(
      dense ? dense.getElementType() : array.getElementType());
  if (!layout || !layout->hasByteOrder())
    return attr;

  ArrayRef<char> data = dense ? dense.getRawData() : array.getRawData();
  SmallVector<char> twin;
  twin.resize_for_overwrite(data.size());
  (dense ? convertDenseStorage : convertComponents)(
      data, twin, layout->getComponentBytes(), endianness::big);
  if (dense)
    return DenseElementsAttr::getFromRawBuffer(dense.getType(), twin);
  return DenseArrayAttr::get(array.getElementType(), array.getSize(), twin);
}

/// Stock MLIR on a big-endian host stores most tf32 elements a byte off, and
/// some in the right place. Only the unused high bits tell them apart.
static bool hasMisplacedTF32(Attribute attr) {
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr);
  if (!compat::hasPaddedTF32 || !dense || !isTF32Based(dense.getElementType()))
    return false;
  ElementLayout layout = *ElementLayout::get(dense.getElementType());
  ArrayRef<char> data = dense.getRawData();
  for (size_t i = 0; i != data.size() / layout.getComponentBytes(); ++i)
    if (!layout.readComponent(data, i, endianness::native).isIntN(19))
      return true;
  return false;
}

namespace {
class OrderedBytecodeInterface : public BytecodeDialectInterface {
public:
  OrderedBytecodeInterface(std::unique_ptr<BytecodeDialectInterface> stock,
                           FileOrders orders)
      : BytecodeDialectInterface(stock->getDialect()), stock(std::move(stock)),
        orders(orders) {}

  Attribute readAttribute(DialectBytecodeReader &reader) const override {
    Attribute attr = stock->readAttribute(reader);
    if (attr && orders.input != endianness::native)
      attr = getSwappedTwin(attr);
    if (attr && orders.input == endianness::big && hasMisplacedTF32(attr)) {
      reader.emitError() << "the host that wrote this file damaged its "
                         << cast<TypedAttr>(attr).getType()
                         << " constant; write the file again from its source";
      return {};
    }
    return attr;
  }

  LogicalResult writeAttribute(Attribute attr,
                               DialectBytecodeWriter &writer) const override {
    if (BlobTable *table = BlobTable::find(getContext()))
      attr = table->bindForBytecode(attr);
    return stock->writeAttribute(
        orders.output == endianness::native ? attr : getSwappedTwin(attr),
        writer);
  }

  Type readType(DialectBytecodeReader &reader) const override {
    return stock->readType(reader);
  }
  LogicalResult writeType(Type type,
                          DialectBytecodeWriter &writer) const override {
    return stock->writeType(type, writer);
  }
  void writeVersion(DialectBytecodeWriter &writer) const override {
    stock->writeVersion(writer);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    return stock->readVersion(reader);
  }
  LogicalResult
  upgradeFromVersion(Operation *root,
                     const DialectVersion &version) const override {
    return stock->upgradeFromVersion(root, version);
  }

private:
  std::unique_ptr<BytecodeDialectInterface> stock;
  FileOrders orders;
};
} // namespace

void endian::attachBytecodeHook(Dialect &dialect, FileOrders orders) {
  wrapInterface<BytecodeDialectInterface, OrderedBytecodeInterface>(dialect,
                                                                    orders);
}
