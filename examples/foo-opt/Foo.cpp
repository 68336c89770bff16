//===- Foo.cpp - A dialect with its own bytecode --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Foo.h"

#include "mlir-endian/Carrier.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using endian::parseTypedBytes;
using endian::printTypedBytes;

#include "FooDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "FooAttrs.cpp.inc"

static constexpr uint64_t tableCode = 0;

namespace {
/// Reads and writes the bytes as they are, with no thought of byte order.
struct FooBytecode : BytecodeDialectInterface {
  explicit FooBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  Attribute readAttribute(DialectBytecodeReader &reader) const override {
    uint64_t code;
    Type type;
    ArrayRef<char> bytes;
    if (failed(reader.readVarInt(code)) || code != tableCode ||
        failed(reader.readType(type)) || failed(reader.readBlob(bytes))) {
      reader.emitError("expected a table");
      return {};
    }
    return foo::TableAttr::get(getContext(), type, bytes);
  }

  LogicalResult writeAttribute(Attribute attr,
                               DialectBytecodeWriter &writer) const override {
    auto table = cast<foo::TableAttr>(attr);
    writer.writeVarInt(tableCode);
    writer.writeType(table.getType());
    writer.writeOwnedBlob(table.getBytes());
    return success();
  }
};

/// This is all that makes the bytecode portable.
struct FooCarriers : endian::CarrierInterface {
  using CarrierInterface::CarrierInterface;

  endian::ByteLayout
  getBytecodeLayout(const endian::BytecodeFields &fields) const override {
    if (fields.isAttribute(tableCode))
      return endian::ByteLayout::ofElements(fields.types[0]);
    return {};
  }
};
} // namespace

void foo::FooDialect::initialize() {
  addAttributes<TableAttr>();
  addInterfaces<FooBytecode, FooCarriers>();
}
