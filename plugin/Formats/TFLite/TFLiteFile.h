//===- TFLiteFile.h - A verified TFLite model -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TFLITE_TFLITEFILE_H
#define ENDIAN_FORMATS_TFLITE_TFLITEFILE_H

#include "Formats/Elements.h"
#include "Formats/TFLite_generated.h"

#include "llvm/ADT/Sequence.h"

#include <map>

namespace mlir::endian {

/// The items of a vector that may be absent.
template <typename T>
auto items(const flatbuffers::Vector<T> *vector) {
  return llvm::map_range(llvm::seq<uint32_t>(0, vector ? vector->size() : 0),
                         [vector](uint32_t i) { return vector->Get(i); });
}

template <typename T>
uint32_t sizeOf(const flatbuffers::Vector<T> *vector) {
  return vector ? vector->size() : 0;
}

inline StringRef getText(const flatbuffers::String *text) {
  return text ? StringRef(text->c_str(), text->size()) : StringRef();
}

/// A flatbuffer's own numbers are little-endian whoever wrote it. Only the data
/// of its buffers can be in another order.
class TFLiteFile {
public:
  TFLiteFile(llvm::MemoryBufferRef file, const ReadOptions &options,
             MLIRContext *context);

  /// Nothing else may be called before this succeeds. It warns of whatever is
  /// newer than the schema.
  LogicalResult verify();

  MLIRContext *getContext() const { return loc.getContext(); }
  Location getLoc() const { return loc; }
  StringRef getName() const { return cast<FileLineColLoc>(loc).getFilename(); }
  StringRef getBytes() const { return bytes; }
  const tfl::Model &getModel() const { return *tfl::GetModel(bytes.data()); }

  /// Each starts an error about an object in the file.
  InFlightDiagnostic emitError(const void *object) const;
  InFlightDiagnostic emitError(const tfl::Tensor *tensor) const;
  InFlightDiagnostic emitWarning(const void *object) const;

  /// Accounts for reading `object`. Any number of tables can point to one
  /// vector, so a small file can stand for a vast one.
  LogicalResult charge(const void *object, uint64_t count, uint64_t size);

  /// `inside` if it is there, or else the bytes at an `offset` above 1.
  FailureOr<StringRef> getData(const void *owner,
                               const flatbuffers::Vector<uint8_t> *inside,
                               uint64_t offset, uint64_t size) const;
  FailureOr<StringRef> getBuffer(const void *user, uint32_t index) const;

  /// The part of another file that holds a tensor's data.
  struct ExternalData {
    const tfl::ExternalBuffer *buffer;
    StringRef file;
  };
  /// For a `tensor` that has an `external_buffer`.
  FailureOr<ExternalData> getExternalData(const tfl::Tensor *tensor) const;

  /// Resources, variants and types of later releases give opaque types.
  Type getElementType(tfl::TensorType type) const;

  /// The data of `tensor`, checked against its type and shape and without any
  /// padding. It is empty if the tensor is not a constant in this file.
  FailureOr<StringRef> getTensorData(const tfl::Tensor *tensor,
                                     llvm::endianness order);

private:
  StringRef bytes;
  Location loc;
  ExpansionBudget budget;
  std::map<uint32_t, const tfl::ExternalBuffer *> externalBuffers;
};

/// Refuses a model whose numbers contradict the `assumed` order, or that lacks
/// a buffer.
LogicalResult checkByteOrder(const TFLiteFile &file, llvm::endianness assumed,
                             const ReadOptions &options);

/// Codes above 127 needed a wider field, and older writers set only the first.
inline tfl::BuiltinOperator getBuiltinOperator(const tfl::OperatorCode *code) {
  return std::max(
      static_cast<tfl::BuiltinOperator>(code->deprecated_builtin_code()),
      code->builtin_code());
}

/// How many elements share a byte, the first in its lowest bits.
inline unsigned getElementsPerByte(Type element) {
  return element.isInteger(2) ? 4 : element.isInteger(4) ? 2 : 1;
}

/// Splits a string tensor's data, which is an int32 count, one more int32
/// offsets than that, and the strings. Returns whether it is well formed.
bool splitTFLiteStrings(StringRef data, llvm::endianness order,
                        SmallVectorImpl<StringRef> &strings);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TFLITE_TFLITEFILE_H
