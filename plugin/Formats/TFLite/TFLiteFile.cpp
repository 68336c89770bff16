//===- TFLiteFile.cpp - A verified TFLite model ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TFLite/TFLiteFile.h"

#include "Formats/Foreign.h"
#include "Formats/TFLite/TFLiteSchema.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::endian;

TFLiteFile::TFLiteFile(llvm::MemoryBufferRef file, const ReadOptions &options,
                       MLIRContext *context)
    : bytes(file.getBuffer()),
      loc(FileLineColLoc::get(context, file.getBufferIdentifier(), 0, 0)),
      budget(options.expansionLimitMiB) {
  budget.grant(bytes.size());
}

LogicalResult TFLiteFile::verify() {
  if (!bytes.substr(4).starts_with(tfl::ModelIdentifier())) {
    if (succeeded(refuseForeignFile({bytes, getName()}, getContext())))
      mlir::emitError(loc) << "a TFLite model has 'TFL3' at byte 4";
    return failure();
  }
  // A larger model keeps its buffers after the flatbuffer.
  size_t size = std::min<size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  // A table takes 4 bytes or more, so only shared ones can pass this number.
  size_t maxTables = size / 4 + (1 << 16);
  flatbuffers::Verifier verifier(bytes.bytes_begin(), size, /*_max_depth=*/64,
                                 maxTables);
  if (!tfl::VerifyModelBuffer(verifier))
    return mlir::emitError(loc)
           << "this TFLite model is cut short or damaged: its " << bytes.size()
           << " bytes are not a valid flatbuffer";
  for (const tfl::ExternalBuffer *buffer : items(getModel().external_buffers()))
    externalBuffers.try_emplace(buffer->id(), buffer);
  return warnAboutNewerParts(*this);
}

InFlightDiagnostic TFLiteFile::emitWarning(const void *object) const {
  return mlir::emitWarning(loc)
         << "at byte " << static_cast<const char *>(object) - bytes.data()
         << ": ";
}

InFlightDiagnostic TFLiteFile::emitError(const void *object) const {
  return mlir::emitError(loc)
         << "at byte " << static_cast<const char *>(object) - bytes.data()
         << ": ";
}

InFlightDiagnostic TFLiteFile::emitError(const tfl::Tensor *tensor) const {
  return emitError(static_cast<const void *>(tensor))
         << "tensor '" << getText(tensor->name()) << "': ";
}

LogicalResult TFLiteFile::charge(const void *object, uint64_t count,
                                 uint64_t size) {
  return budget.take(count, size, "reading shared data again",
                     [&] { return emitError(object); });
}

FailureOr<StringRef>
TFLiteFile::getData(const void *owner,
                    const flatbuffers::Vector<uint8_t> *inside, uint64_t offset,
                    uint64_t size) const {
  if (inside)
    return llvm::toStringRef(ArrayRef(inside->data(), inside->size()));
  if (offset <= 1)
    return StringRef();
  if (offset > bytes.size() || size > bytes.size() - offset)
    return emitError(owner) << size << " bytes at offset " << offset
                            << " do not fit in a file of " << bytes.size();
  return bytes.substr(offset, size);
}

FailureOr<StringRef> TFLiteFile::getBuffer(const void *user,
                                           uint32_t index) const {
  uint32_t count = sizeOf(getModel().buffers());
  if (index == 0 && count == 0)
    return StringRef();
  if (index >= count)
    return emitError(user) << "there is no buffer " << index
                           << "; the model has " << count;
  const tfl::Buffer *buffer = getModel().buffers()->Get(index);
  return getData(buffer, buffer->data(), buffer->offset(), buffer->size());
}

FailureOr<TFLiteFile::ExternalData>
TFLiteFile::getExternalData(const tfl::Tensor *tensor) const {
  auto found = externalBuffers.find(tensor->external_buffer());
  if (found == externalBuffers.end())
    return emitError(tensor)
           << "no external buffer has the id " << tensor->external_buffer();
  const tfl::ExternalBuffer *buffer = found->second;
  const auto *groups = getModel().external_buffer_groups();
  if (buffer->group() >= sizeOf(groups))
    return emitError(tensor)
           << "there is no group " << buffer->group()
           << " of external buffers; the model has " << sizeOf(groups);
  return ExternalData{buffer, getText(groups->Get(buffer->group())->name())};
}

Type TFLiteFile::getElementType(tfl::TensorType type) const {
  Builder builder(getContext());
  using tfl::TensorType;
  switch (type) {
  case TensorType::FLOAT8_E4M3FN:
    return Float8E4M3FNType::get(getContext());
  case TensorType::FLOAT8_E5M2:
    return Float8E5M2Type::get(getContext());
  case TensorType::FLOAT16:
    return builder.getF16Type();
  case TensorType::BFLOAT16:
    return builder.getBF16Type();
  case TensorType::FLOAT32:
    return builder.getF32Type();
  case TensorType::FLOAT64:
    return builder.getF64Type();
  case TensorType::COMPLEX64:
    return ComplexType::get(builder.getF32Type());
  case TensorType::COMPLEX128:
    return ComplexType::get(builder.getF64Type());
  case TensorType::BOOL:
    return builder.getI1Type();
  case TensorType::INT2:
    return builder.getIntegerType(2);
  case TensorType::INT4:
    return builder.getI4Type();
  case TensorType::INT8:
    return builder.getI8Type();
  case TensorType::INT16:
    return builder.getI16Type();
  case TensorType::INT32:
    return builder.getI32Type();
  case TensorType::INT64:
    return builder.getI64Type();
  case TensorType::UINT4:
    return builder.getIntegerType(4, /*isSigned=*/false);
  case TensorType::UINT8:
    return builder.getIntegerType(8, /*isSigned=*/false);
  case TensorType::UINT16:
    return builder.getIntegerType(16, /*isSigned=*/false);
  case TensorType::UINT32:
    return builder.getIntegerType(32, /*isSigned=*/false);
  case TensorType::UINT64:
    return builder.getIntegerType(64, /*isSigned=*/false);
  case TensorType::STRING:
  case TensorType::RESOURCE:
  case TensorType::VARIANT:
    return getTensorFlowType(getContext(),
                             StringRef(EnumNameTensorType(type)).lower());
  }
  return getTensorFlowType(
      getContext(), "tflite_" + std::to_string(static_cast<uint8_t>(type)));
}

bool endian::splitTFLiteStrings(StringRef data, llvm::endianness order,
                                SmallVectorImpl<StringRef> &strings) {
  auto word = [&](uint64_t index) -> uint64_t {
    return llvm::support::endian::read32(data.data() + 4 * index, order);
  };
  if (data.size() < 8 || data.size() / 4 - 2 < word(0))
    return false;
  for (uint64_t i = 1, count = word(0); i <= count; ++i) {
    if (word(i) < 4 * (count + 2) || word(i) > word(i + 1) ||
        word(i + 1) > data.size())
      return false;
    strings.push_back(data.slice(word(i), word(i + 1)));
  }
  return true;
}

FailureOr<StringRef> TFLiteFile::getTensorData(const tfl::Tensor *tensor,
                                               llvm::endianness order) {
  // TFLite never reads buffer 0, which stands for none.
  if (tensor->buffer() == 0)
    return StringRef();
  FailureOr<StringRef> data = getBuffer(tensor, tensor->buffer());
  if (failed(data))
    return failure();
  // Empty data means none, but it would hide the bytes at an offset from
  // TFLite.
  if (data->empty() &&
      (getModel().buffers()->Get(tensor->buffer())->offset() <= 1 ||
       getModel().buffers()->Get(tensor->buffer())->size() == 0))
    return data;
  if (tensor->external_buffer())
    return emitError(tensor) << "it has both data and an external buffer";

  if (failed(charge(tensor, sizeOf(tensor->shape()), sizeof(int32_t))))
    return failure();
  auto shape = llvm::to_vector_of<int64_t>(items(tensor->shape()));
  std::optional<uint64_t> count = countElements(shape);
  if (!count)
    return emitError(tensor) << "a constant's sizes must be 0 or more, and "
                                "make fewer than 2^63 elements";
  Type element = getElementType(tensor->type());
  auto emitSizeError = [&] {
    return emitError(tensor) << "buffer " << tensor->buffer() << " has "
                             << data->size() << " bytes, but ";
  };

  if (tensor->type() == tfl::TensorType::STRING) {
    SmallVector<StringRef> strings;
    if (!splitTFLiteStrings(*data, order, strings) ||
        (strings.size() != *count && !tensor->sparsity()))
      return emitSizeError() << "they are not the count, offsets and text of "
                             << *count << " strings";
    if (failed(charge(tensor, strings.size(), sizeof(int32_t))))
      return failure();
    return data;
  }
  if (isa<OpaqueType>(element))
    return data;

  size_t size = getElementBytes(element);
  if (tensor->sparsity()) {
    if (data->size() % size != 0)
      return emitSizeError() << "each " << spell(element) << " needs " << size;
    return data;
  }
  APInt needed =
      APInt(128, llvm::divideCeil(*count, getElementsPerByte(element))) * size;
  if (needed.ugt(data->size()))
    return emitSizeError() << spell(RankedTensorType::get(shape, element))
                           << " needs "
                           << llvm::toString(needed, 10, /*Signed=*/false);
  return data->take_front(needed.getZExtValue());
}
