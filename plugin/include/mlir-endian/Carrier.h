//===- Carrier.h - Declares which raw bytes are typed -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A carrier is anything that takes raw bytes between memory and a file. Such
// bytes are little-endian at rest and the host's in memory, and mlir-endian
// converts them only by what their dialect declares here.
// docs/reference/library.md has examples.
//
// `CarrierInterface` needs this header and no library, so it serves the plugin
// too. The functions at the end are in the library MLIREndian.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIER_H
#define ENDIAN_CARRIER_H

#include "mlir/IR/DialectInterface.h"
#include "mlir/IR/OpImplementation.h"

namespace mlir::endian {

/// What a run of raw bytes holds.
class ByteLayout {
public:
  /// Not known. Such bytes are an error where their order may matter.
  ByteLayout() = default;

  /// Bytes that are the same on every host, such as text or a foreign file.
  static ByteLayout ofBytes() { return ofNumbers(1); }

  /// An array of numbers of `bytesEach` bytes, as C has it.
  static ByteLayout ofNumbers(size_t bytesEach) { return {{}, bytesEach}; }

  /// Elements as `DenseElementsAttr` stores them. `type` is an element type,
  /// or a shaped type, against which the size is then checked.
  static ByteLayout ofElements(Type type) { return {type, 0}; }

  bool isKnown() const { return type || numberBytes; }
  /// Null unless this came from `ofElements`.
  Type getType() const { return type; }
  /// 0 unless this came from `ofBytes` or `ofNumbers`.
  size_t getNumberBytes() const { return numberBytes; }

private:
  ByteLayout(Type type, size_t numberBytes)
      : type(type), numberBytes(numberBytes) {}

  Type type;
  size_t numberBytes = 0;
};

/// What a dialect has written to bytecode, or read from it, before a blob of
/// the same attribute, type, properties or version. The two are alike.
struct BytecodeFields {
  enum class Owner { Attribute, Type, Properties, Version };

  Owner owner;
  /// The operation, for properties.
  std::optional<OperationName> op = std::nullopt;
  /// The unsigned ones. The first is usually the attribute's or type's code.
  SmallVector<uint64_t> varInts = {};
  SmallVector<Type> types = {};
  /// An optional attribute that is absent is null.
  SmallVector<Attribute> attributes = {};
  unsigned numBlobs = 0;

  bool isAttribute(uint64_t code) const { return is(Owner::Attribute, code); }
  bool isType(uint64_t code) const { return is(Owner::Type, code); }
  bool isPropertiesOf(StringRef name) const {
    return op && op->getStringRef() == name;
  }

private:
  bool is(Owner wanted, uint64_t code) const {
    return owner == wanted && !varInts.empty() && varInts.front() == code;
  }
};

/// An attribute's reference to a blob of a `DialectResourceBlobManager`.
struct ResourceUse {
  AsmDialectResourceHandle handle;
  ByteLayout layout;
};

/// Add this to a dialect in its `initialize`, or from a registry extension.
/// Its methods may be called from several threads.
class CarrierInterface : public DialectInterface::Base<CarrierInterface> {
public:
  explicit CarrierInterface(Dialect *dialect) : Base(dialect) {}

  /// What the blob that follows `fields` holds. `writeOwnedBlob` is then given,
  /// and `readBlob` gives, the host's order. The result of `readBlob` for an
  /// attribute or a type lasts until that has been read.
  virtual ByteLayout getBytecodeLayout(const BytecodeFields &fields) const {
    return {};
  }

  /// What an element of this dialect's `type` is made of, where that is given
  /// to `ofElements`: numbers of some size, or elements of a builtin type.
  virtual ByteLayout getElementLayout(Type type) const { return {}; }

  /// The resources that `attr` refers to itself, and not through an attribute
  /// inside it. Where none is declared, they hold the elements of its type.
  virtual SmallVector<ResourceUse> getResourceUses(Attribute attr) const {
    return {};
  }

  /// `attr` with `handles` in place of those of `getResourceUses`, in order.
  /// It is needed only where one blob is viewed at two widths. If it is null,
  /// the attribute is printed and parsed again instead.
  virtual Attribute
  replaceResources(Attribute attr,
                   ArrayRef<AsmDialectResourceHandle> handles) const {
    return {};
  }
};

/// Converts `bytes` between little-endian and the host's order, either way.
/// Fails on any host, and changes nothing, if they do not fit `layout`.
LogicalResult convertBytes(MutableArrayRef<char> bytes, ByteLayout layout);

/// The directive `custom<TypedBytes>(ref($type), $bytes)` of an assembly
/// format: elements of `type`, as a little-endian `"0x..."` in text and as
/// `ByteLayout::ofElements` in memory.
ParseResult parseTypedBytes(AsmParser &parser, Type type,
                            SmallVectorImpl<char> &bytes);
void printTypedBytes(AsmPrinter &printer, Type type, ArrayRef<char> bytes);

} // namespace mlir::endian

#endif // ENDIAN_CARRIER_H
