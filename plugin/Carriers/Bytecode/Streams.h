//===- Streams.h - Readers and writers that see blobs -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each stands between a dialect and MLIR for one attribute, type, set of
// properties or version. It notes the fields that go by, and hands each blob
// to a subclass.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_BYTECODE_STREAMS_H
#define ENDIAN_CARRIERS_BYTECODE_STREAMS_H

#include "Support/Compat.h"
#include "mlir-endian/Carrier.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace mlir::endian {

class FieldReader : public DialectBytecodeReader {
public:
  FieldReader(DialectBytecodeReader &next, BytecodeFields fields)
      : fields(std::move(fields)), next(next) {}

  LogicalResult readBlob(ArrayRef<char> &result) override {
    if (failed(next.readBlob(result)) || failed(convertBlob(result)))
      return failure();
    ++fields.numBlobs;
    return success();
  }
  LogicalResult readAttribute(Attribute &result) override {
    return note(next.readAttribute(result), fields.attributes, result);
  }
  LogicalResult readOptionalAttribute(Attribute &result) override {
    return note(next.readOptionalAttribute(result), fields.attributes, result);
  }
  LogicalResult readType(Type &result) override {
    return note(next.readType(result), fields.types, result);
  }
  LogicalResult readVarInt(uint64_t &result) override {
    return note(next.readVarInt(result), fields.varInts, result);
  }

  InFlightDiagnostic emitError(const Twine &message) const override {
    return next.emitError(message);
  }
#if ENDIAN_HAS_MLIR_23_BYTECODE
  InFlightDiagnostic emitWarning(const Twine &message) const override {
    return next.emitWarning(message);
  }
#endif
  FailureOr<const DialectVersion *>
  getDialectVersion(StringRef name) const override {
    return next.getDialectVersion(name);
  }
  MLIRContext *getContext() const override { return next.getContext(); }
  uint64_t getBytecodeVersion() const override {
    return next.getBytecodeVersion();
  }
  LogicalResult readSignedVarInt(int64_t &result) override {
    return next.readSignedVarInt(result);
  }
  FailureOr<APInt> readAPIntWithKnownWidth(unsigned width) override {
    return next.readAPIntWithKnownWidth(width);
  }
  FailureOr<APFloat>
  readAPFloatWithKnownSemantics(const llvm::fltSemantics &semantics) override {
    return next.readAPFloatWithKnownSemantics(semantics);
  }
  LogicalResult readString(StringRef &result) override {
    return next.readString(result);
  }
  LogicalResult readBool(bool &result) override {
    return next.readBool(result);
  }

protected:
  virtual LogicalResult convertBlob(ArrayRef<char> &blob) = 0;

  BytecodeFields fields;

private:
  FailureOr<AsmDialectResourceHandle> readResourceHandle() override {
    return next.readResourceHandle<AsmDialectResourceHandle>();
  }

  template <typename T>
  static LogicalResult note(LogicalResult status, SmallVectorImpl<T> &list,
                            const T &value) {
    if (succeeded(status))
      list.push_back(value);
    return status;
  }

  DialectBytecodeReader &next;
};

class FieldWriter : public DialectBytecodeWriter {
public:
  FieldWriter(DialectBytecodeWriter &next, BytecodeFields fields)
      : fields(std::move(fields)), next(next) {}

  void writeOwnedBlob(ArrayRef<char> blob) override {
    next.writeOwnedBlob(convertBlob(blob));
    ++fields.numBlobs;
  }
#if ENDIAN_HAS_MLIR_23_BYTECODE
  void writeUnownedBlob(ArrayRef<char> blob) override {
    next.writeUnownedBlob(convertBlob(blob));
    ++fields.numBlobs;
  }
#endif
  void writeResourceHandle(const AsmDialectResourceHandle &handle) override {
    next.writeResourceHandle(convertHandle(handle));
  }
  void writeAttribute(Attribute attr) override {
    next.writeAttribute(fields.attributes.emplace_back(attr));
  }
  void writeOptionalAttribute(Attribute attr) override {
    next.writeOptionalAttribute(fields.attributes.emplace_back(attr));
  }
  void writeType(Type type) override {
    next.writeType(fields.types.emplace_back(type));
  }
  void writeVarInt(uint64_t value) override {
    next.writeVarInt(fields.varInts.emplace_back(value));
  }

  void writeSignedVarInt(int64_t value) override {
    next.writeSignedVarInt(value);
  }
  void writeAPIntWithKnownWidth(const APInt &value) override {
    next.writeAPIntWithKnownWidth(value);
  }
  void writeAPFloatWithKnownSemantics(const APFloat &value) override {
    next.writeAPFloatWithKnownSemantics(value);
  }
  void writeOwnedString(StringRef text) override {
    next.writeOwnedString(text);
  }
  void writeOwnedBool(bool value) override { next.writeOwnedBool(value); }
  int64_t getBytecodeVersion() const override {
    return next.getBytecodeVersion();
  }
  FailureOr<const DialectVersion *>
  getDialectVersion(StringRef name) const override {
    return next.getDialectVersion(name);
  }

protected:
  /// The result has to outlive the writing of the whole file.
  virtual ArrayRef<char> convertBlob(ArrayRef<char> blob) = 0;
  virtual AsmDialectResourceHandle
  convertHandle(const AsmDialectResourceHandle &handle) = 0;

  BytecodeFields fields;

private:
  DialectBytecodeWriter &next;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_BYTECODE_STREAMS_H
