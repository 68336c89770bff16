//===- Bytecode.cpp - Byte order of blobs in bytecode ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Bytecode/Bytecode.h"

#include "Carriers/Bytecode/Streams.h"
#include "Carriers/Literals/Refusal.h"
#include "Carriers/Resources/BlobTable.h"
#include "Support/Message.h"
#include "Support/Wrappers.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;
using Owner = BytecodeFields::Owner;

Swap BytecodeConverter::getSwap(Dialect &dialect, ByteLayout layout,
                                ArrayRef<char> blob) {
  Fit fit = fitLayout(layout, blob.size());
  if (fit.isUsable() || llvm::all_equal(blob))
    return fit.swap;
  std::lock_guard<std::mutex> lock(mutex);
  if (warned.insert(&dialect).second)
    stopUnlessGuessing(
        "a blob in the bytecode of dialect '" + dialect.getNamespace() + "' " +
        (layout.isKnown() ? fit.fault : "is not declared") +
        ", so its bytes may be in the wrong order; "
        "declare what they hold with a mlir::endian::CarrierInterface, from "
        "mlir-endian/Carrier.h, or keep bytecode in this host's order with "
        "--endian-bytecode-input and --endian-bytecode-output");
  return fit.swap;
}

/// A copy that the context owns, and makes only once.
static ArrayRef<char> keep(ArrayRef<char> bytes, MLIRContext *context) {
  return DenseArrayAttr::get(IntegerType::get(context, 8), bytes.size(), bytes)
      .getRawData();
}

class BytecodeConverter::Reader : public FieldReader {
public:
  Reader(BytecodeConverter &converter, Dialect &dialect,
         DialectBytecodeReader &next, BytecodeFields fields)
      : FieldReader(next, std::move(fields)), converter(converter),
        dialect(dialect) {}

private:
  LogicalResult convertBlob(ArrayRef<char> &blob) override {
    ByteLayout layout = getCarriers(dialect).getBytecodeLayout(fields);
    if (converter.orders.swapsInput())
      blob = swap(blob, converter.getSwap(dialect, layout, blob));
    if (converter.orders.input == llvm::endianness::big && layout.getType() &&
        hasMisplacedTF32(layout.getType(), blob))
      return emitError("the host that wrote this file damaged its ")
             << layout.getType()
             << " constant; write the file again from its source";
    return success();
  }

  ArrayRef<char> swap(ArrayRef<char> blob, Swap swap) {
    if (!swap.changesBytes())
      return blob;
    SmallVector<char, 0> &copy = copies.emplace_back();
    copy.resize_for_overwrite(blob.size());
    swap.apply(blob, copy, "bytecode");
    // Only the storage of attributes and types is sure to copy it.
    if (fields.owner == Owner::Attribute || fields.owner == Owner::Type)
      return copy;
    return keep(copy, getContext());
  }

  BytecodeConverter &converter;
  Dialect &dialect;
  SmallVector<SmallVector<char, 0>, 1> copies;
};

class BytecodeConverter::Writer : public FieldWriter {
public:
  Writer(BytecodeConverter &converter, Dialect &dialect,
         DialectBytecodeWriter &next, BytecodeFields fields)
      : FieldWriter(next, std::move(fields)), converter(converter),
        dialect(dialect) {}

private:
  ArrayRef<char> convertBlob(ArrayRef<char> blob) override {
    if (!converter.orders.swapsOutput())
      return blob;
    Swap swap = converter.getSwap(
        dialect, getCarriers(dialect).getBytecodeLayout(fields), blob);
    if (!swap.changesBytes())
      return blob;
    SmallVector<char, 0> copy;
    copy.resize_for_overwrite(blob.size());
    swap.apply(blob, copy, "bytecode");
    return keep(copy, dialect.getContext());
  }

  AsmDialectResourceHandle
  convertHandle(const AsmDialectResourceHandle &handle) override {
    return converter.resources ? converter.resources->getNumberedHandle(handle)
                               : handle;
  }

  BytecodeConverter &converter;
  Dialect &dialect;
};

class BytecodeConverter::Interface : public BytecodeInterfaceWrapper {
public:
  Interface(BytecodeConverter &converter,
            std::unique_ptr<BytecodeDialectInterface> stock)
      : BytecodeInterfaceWrapper(std::move(stock)), converter(converter) {}

  Attribute readAttribute(DialectBytecodeReader &next) const override {
    Reader reader(converter, *getDialect(), next, {Owner::Attribute});
    return BytecodeInterfaceWrapper::readAttribute(reader);
  }
  Type readType(DialectBytecodeReader &next) const override {
    Reader reader(converter, *getDialect(), next, {Owner::Type});
    return BytecodeInterfaceWrapper::readType(reader);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &next) const override {
    Reader reader(converter, *getDialect(), next, {Owner::Version});
    return BytecodeInterfaceWrapper::readVersion(reader);
  }

  LogicalResult writeAttribute(Attribute attr,
                               DialectBytecodeWriter &next) const override {
    Writer writer(converter, *getDialect(), next, {Owner::Attribute});
    return BytecodeInterfaceWrapper::writeAttribute(attr, writer);
  }
  LogicalResult writeType(Type type,
                          DialectBytecodeWriter &next) const override {
    Writer writer(converter, *getDialect(), next, {Owner::Type});
    return BytecodeInterfaceWrapper::writeType(type, writer);
  }
  void writeVersion(DialectBytecodeWriter &next) const override {
    Writer writer(converter, *getDialect(), next, {Owner::Version});
    BytecodeInterfaceWrapper::writeVersion(writer);
  }

  LogicalResult
  upgradeFromVersion(Operation *root,
                     const DialectVersion &version) const override {
    // An upgrade comes before verification, and may read resources.
    if (converter.resources)
      converter.resources->convertViews(root);
    return BytecodeInterfaceWrapper::upgradeFromVersion(root, version);
  }

private:
  BytecodeConverter &converter;
};

std::unique_ptr<BytecodeDialectInterface>
BytecodeConverter::wrap(std::unique_ptr<BytecodeDialectInterface> stock) {
  return std::make_unique<Interface>(*this, std::move(stock));
}

LogicalResult BytecodeConverter::readProperties(
    OperationName name, DialectBytecodeReader &next,
    function_ref<LogicalResult(DialectBytecodeReader &)> stock) {
  Reader reader(*this, *name.getDialect(), next, {Owner::Properties, name});
  return stock(reader);
}

void BytecodeConverter::writeProperties(
    OperationName name, DialectBytecodeWriter &next,
    function_ref<void(DialectBytecodeWriter &)> stock) {
  Writer writer(*this, *name.getDialect(), next, {Owner::Properties, name});
  stock(writer);
}
