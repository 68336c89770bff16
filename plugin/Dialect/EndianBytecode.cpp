//===- EndianBytecode.cpp - The dialect's bytecode encoding ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/PortableBytes.h"
#include "Support/Notes.h"
#include "mlir-endian/Carrier.h"
#include "mlir-endian/Dialect/EndianAttrs.h"
#include "mlir-endian/Dialect/EndianDialect.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
/// The varint that starts an attribute. Stored files must open in every later
/// release, so a code never changes its meaning; a new layout takes a new one.
enum AttributeCode : uint64_t {
  /// The type, then the portable bytes as a blob.
  DenseCode = 0,
  /// A little-endian binary TensorProto as a blob.
  TensorProtoCode = 1,
};

struct EndianBytecodeInterface : BytecodeDialectInterface {
  explicit EndianBytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  Attribute readAttribute(DialectBytecodeReader &reader) const override;
  LogicalResult writeAttribute(Attribute attr,
                               DialectBytecodeWriter &writer) const override;
};

/// Both blobs are little-endian in memory too.
struct EndianCarriers : CarrierInterface {
  using CarrierInterface::CarrierInterface;

  ByteLayout getBytecodeLayout(const BytecodeFields &) const override {
    return ByteLayout::ofBytes();
  }
};
} // namespace

static Attribute readDense(DialectBytecodeReader &reader) {
  auto emitError = [&] { return reader.emitError("invalid #endian.dense: "); };
  Type type;
  ArrayRef<char> bytes;
  if (failed(reader.readType(type)) || failed(reader.readBlob(bytes)) ||
      failed(verifyPortableType(emitError, type)) ||
      failed(verifyPortableSize(emitError, cast<ShapedType>(type), bytes)))
    return {};
  return DenseAttr::get(cast<ShapedType>(type), Bytes(bytes));
}

static Attribute readTensorProto(DialectBytecodeReader &reader) {
  ArrayRef<char> bytes;
  if (failed(reader.readBlob(bytes)))
    return {};
  return TensorProtoAttr::read(
      [&] { return reader.emitError("invalid #endian.tensor_proto: "); },
      {bytes.data(), bytes.size()}, ProtoEncoding::Binary,
      llvm::endianness::little, /*type=*/{}, reader.getContext());
}

Attribute
EndianBytecodeInterface::readAttribute(DialectBytecodeReader &reader) const {
  noteRepair("the endian dialect");
  uint64_t code;
  if (failed(reader.readVarInt(code)))
    return {};
  if (code == DenseCode)
    return readDense(reader);
  if (code == TensorProtoCode)
    return readTensorProto(reader);
  reader.emitError() << "unknown endian attribute code " << code
                     << "; the file may need a newer mlir-endian";
  return {};
}

LogicalResult
EndianBytecodeInterface::writeAttribute(Attribute attr,
                                        DialectBytecodeWriter &writer) const {
  if (auto proto = dyn_cast<TensorProtoAttr>(attr)) {
    // The writer keeps only a reference to a blob, so the context owns it.
    StringRef bytes =
        StringAttr::get(getContext(), proto.write(ProtoEncoding::Binary));
    writer.writeVarInt(TensorProtoCode);
    writer.writeOwnedBlob({bytes.data(), bytes.size()});
    return success();
  }
  auto dense = dyn_cast<DenseAttr>(attr);
  if (!dense)
    return failure();
  writer.writeVarInt(DenseCode);
  writer.writeType(dense.getType());
  writer.writeOwnedBlob(dense.getBytes());
  return success();
}

void EndianDialect::registerBytecodeInterface() {
  addInterfaces<EndianBytecodeInterface, EndianCarriers>();
}
