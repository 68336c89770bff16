//===- TFLiteConvert.cpp - Changes the byte order of a model --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Buffers are swapped where they lie, so fields that the schema lacks survive.
// Tensors that share bytes but not a width get copies. Offsets in a flatbuffer
// only point forward, so the copies go in front of the old file, with a new
// root and a new list of buffers that point into it.
//
//===----------------------------------------------------------------------===//

#include "Formats/Convert.h"
#include "Formats/TFLite/TFLiteSchema.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/Endian.h"

#include <map>

using namespace mlir;
using namespace mlir::endian;
using flatbuffers::Offset;
using flatbuffers::Table;

namespace {
/// What swapping does to some bytes of the file.
struct Use {
  StringRef data;
  /// The first `swappedBytes` are components of `width` bytes.
  size_t swappedBytes = 0, width = 1;

  auto getKey() const {
    return std::tuple(data.begin(), data.end(), swappedBytes, width);
  }
  bool operator<(const Use &other) const { return getKey() < other.getKey(); }
};

class Swapper {
public:
  Swapper(TFLiteFile &file, llvm::endianness from)
      : file(file), model(file.getModel()), from(from),
        out(file.getBytes().str()) {}

  LogicalResult write(raw_ostream &os);

private:
  LogicalResult reserveUntypedBytes();
  FailureOr<Use> getUse(const tfl::Tensor *tensor);
  LogicalResult place(const tfl::Tensor *tensor, const Use &use);
  bool tryReserve(StringRef data);
  LogicalResult writeWithCopies(raw_ostream &os);
  void shiftOffsets(uint64_t shift, char *copy);

  size_t getPosition(const void *object) const {
    return static_cast<const char *>(object) - file.getBytes().data();
  }
  size_t getFieldPosition(const void *table, flatbuffers::voffset_t field) {
    return getPosition(static_cast<const Table *>(table)->GetAddressOf(field));
  }

  TFLiteFile &file;
  const tfl::Model &model;
  llvm::endianness from;
  std::string out;
  /// The start and end of each range of the file whose fate is settled.
  std::map<const char *, const char *> reserved;
  /// The new buffer for each use, or 0 if it stays where it is.
  std::map<Use, uint32_t> placed;
  std::vector<std::string> copies;
};
} // namespace

bool Swapper::tryReserve(StringRef data) {
  auto next = reserved.lower_bound(data.end());
  if (next != reserved.begin() && std::prev(next)->second > data.begin())
    return false;
  reserved[data.begin()] = data.end();
  return true;
}

/// Metadata and custom options must stay as they are, whoever shares them.
LogicalResult Swapper::reserveUntypedBytes() {
  SmallVector<FailureOr<StringRef>> ranges;
  for (const tfl::Metadata *entry : items(model.metadata()))
    if (failed(ranges.emplace_back(file.getBuffer(entry, entry->buffer()))))
      return failure();
  for (int32_t index : items(model.metadata_buffer()))
    if (failed(ranges.emplace_back(file.getBuffer(&model, index))))
      return failure();
  for (const tfl::SubGraph *subgraph : items(model.subgraphs()))
    for (const tfl::Operator *op : items(subgraph->operators()))
      if (failed(ranges.emplace_back(file.getData(
              op, op->custom_options(), op->large_custom_options_offset(),
              op->large_custom_options_size()))))
        return failure();

  llvm::sort(ranges, [](const auto &a, const auto &b) {
    return a->data() < b->data();
  });
  for (const FailureOr<StringRef> &range : ranges) {
    if (range->empty() || tryReserve(*range))
      continue;
    const char *&end = reserved.rbegin()->second;
    end = std::max(end, range->end());
  }
  return success();
}

FailureOr<Use> Swapper::getUse(const tfl::Tensor *tensor) {
  FailureOr<StringRef> data = file.getTensorData(tensor, from);
  if (failed(data))
    return failure();
  if (tensor->external_buffer()) {
    if (auto external = file.getExternalData(tensor); succeeded(external))
      file.emitError(tensor) << "its data is in the file '" << external->file
                             << "', and external buffers are not converted";
    return failure();
  }
  if (data->empty())
    return Use();
  if (tensor->type() == tfl::TensorType::STRING) {
    size_t count = llvm::support::endian::read32(data->data(), from);
    return Use{*data, sizeof(int32_t) * (count + 2), sizeof(int32_t)};
  }
  Type element = file.getElementType(tensor->type());
  if (isa<OpaqueType>(element))
    return file.emitError(tensor) << "the layout of " << spell(element)
                                  << " is not known, so it cannot be converted";
  return Use{*data, data->size(), getComponentBytes(element)};
}

LogicalResult Swapper::place(const tfl::Tensor *tensor, const Use &use) {
  auto [found, isNew] = placed.try_emplace(use, 0);
  if (isNew) {
    char *data = &out[getPosition(use.data.data())];
    if (!tryReserve(use.data)) {
      if (failed(file.charge(tensor, use.data.size(), 1)))
        return failure();
      found->second = sizeOf(model.buffers()) + copies.size();
      data = copies.emplace_back(use.data).data();
    }
    swapComponents({data, use.swappedBytes}, use.width);
  }
  if (found->second)
    llvm::support::endian::write32le(
        &out[getFieldPosition(tensor, tfl::Tensor::VT_BUFFER)], found->second);
  return success();
}

/// Offsets of data after the flatbuffer count from the start of the file.
void Swapper::shiftOffsets(uint64_t shift, char *copy) {
  auto move = [&](const void *table, flatbuffers::voffset_t field,
                  uint64_t offset) {
    if (offset > 1)
      llvm::support::endian::write64le(copy + getFieldPosition(table, field),
                                       offset + shift);
  };
  for (const tfl::Buffer *buffer : items(model.buffers()))
    move(buffer, tfl::Buffer::VT_OFFSET, buffer->offset());
  for (const tfl::SubGraph *subgraph : items(model.subgraphs()))
    for (const tfl::Operator *op : items(subgraph->operators()))
      move(op, tfl::Operator::VT_LARGE_CUSTOM_OPTIONS_OFFSET,
           op->large_custom_options_offset());
}

LogicalResult Swapper::writeWithCopies(raw_ostream &os) {
  constexpr size_t alignment = 16;
  bool hasNewerField = false;
  forEachNewerField(reinterpret_cast<const Table &>(model),
                    *getTFLiteSchema().root_table(),
                    [&](unsigned) { hasNewerField = true; });
  if (hasNewerField)
    return file.emitError(&model)
           << "a shared buffer has to be split, which would lose a field of "
              "the model that this release does not know";
  uint64_t total = out.size() + 4 * sizeOf(model.buffers()) + 1024;
  for (const std::string &copy : copies)
    total += copy.size() + 64;
  if (total >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return file.emitError(&model) << "a shared buffer has to be split, which "
                                     "needs a model of under 2 GiB";

  // The builder works from the end, and counts its offsets from there.
  flatbuffers::FlatBufferBuilder builder(total);
  size_t oldSize = llvm::alignTo(out.size(), alignment);
  builder.Pad(oldSize - out.size());
  builder.PushBytes(reinterpret_cast<const uint8_t *>(out.data()), out.size());
  builder.Align(alignment);
  auto refer = [&](const void *old) {
    return old ? static_cast<uint32_t>(oldSize - getPosition(old)) : 0;
  };
  std::vector<Offset<tfl::Buffer>> buffers;
  for (const tfl::Buffer *buffer : items(model.buffers()))
    buffers.emplace_back(refer(buffer));
  for (const std::string &copy : copies) {
    builder.ForceVectorAlignment(copy.size(), 1, alignment);
    buffers.push_back(tfl::CreateBuffer(
        builder,
        builder.CreateVector(reinterpret_cast<const uint8_t *>(copy.data()),
                             copy.size())));
  }
  tfl::FinishModelBuffer(
      builder,
      tfl::CreateModel(builder, model.version(), refer(model.operator_codes()),
                       refer(model.subgraphs()), refer(model.description()),
                       builder.CreateVector(buffers),
                       refer(model.metadata_buffer()), refer(model.metadata()),
                       refer(model.signature_defs()),
                       refer(model.external_buffer_groups()),
                       refer(model.external_buffers())));

  auto *bytes = reinterpret_cast<char *>(builder.GetBufferPointer());
  size_t shift = builder.GetSize() - oldSize;
  shiftOffsets(shift, bytes + shift);
  os.write(bytes, shift + out.size());
  return success();
}

LogicalResult Swapper::write(raw_ostream &os) {
  if (failed(reserveUntypedBytes()))
    return failure();
  for (const tfl::SubGraph *subgraph : items(model.subgraphs())) {
    for (const tfl::Tensor *tensor : items(subgraph->tensors())) {
      FailureOr<Use> use = getUse(tensor);
      if (failed(use) || (!use->data.empty() && failed(place(tensor, *use))))
        return failure();
    }
  }
  if (!copies.empty())
    return writeWithCopies(os);
  os << out;
  return success();
}

LogicalResult endian::swapTFLite(llvm::MemoryBufferRef buffer,
                                 const ReadOptions &options,
                                 llvm::endianness from, raw_ostream &os,
                                 MLIRContext *context) {
  // The types of strings and variants belong to no dialect.
  context->allowUnregisteredDialects();
  TFLiteFile file(buffer, options, context);
  if (failed(file.verify()) || failed(checkByteOrder(file, from, options)))
    return failure();
  return Swapper(file, from).write(os);
}
