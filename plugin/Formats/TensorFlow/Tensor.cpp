//===- Tensor.cpp - TensorProto to dense attribute and back ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/Tensor.h"

#include "Formats/Protobuf/Outline.h"
#include "Formats/TensorFlow/DataTypes.h"
#include "Support/ElementLayout.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::endian;
using Proto = tf::TensorProto;

static constexpr int maxRank = 254;

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

bool endian::splitContent(StringRef content, uint64_t count,
                          SmallVectorImpl<StringRef> &items) {
  StringRef lengths = content;
  for (uint64_t i = 0; i < count; ++i)
    if (!consumeVarint(content))
      return false;
  for (uint64_t i = 0; i < count; ++i) {
    uint64_t length = *consumeVarint(lengths);
    if (length > content.size())
      return false;
    items.push_back(content.take_front(length));
    content = content.drop_front(length);
  }
  return content.empty();
}

static LogicalResult checkContent(const Proto &tensor, ShapedType type,
                                  FormatSupport::EmitErrorFn emitError) {
  StringRef content = tensor.tensor_content();
  uint64_t count = type.getNumElements();
  if (isa<OpaqueType>(type.getElementType())) {
    SmallVector<StringRef> items;
    if (!splitContent(content, count, items))
      return emitError() << "tensor_content has " << content.size()
                         << " bytes, which are not the " << count
                         << " lengths and then items that " << spell(type)
                         << " needs";
    for (auto [index, item] : llvm::enumerate(items))
      if ((tensor.dtype() == tf::DT_VARIANT &&
           !tf::VariantTensorDataProto().ParseFromArray(item.data(),
                                                        item.size())) ||
          (tensor.dtype() == tf::DT_RESOURCE &&
           !tf::ResourceHandleProto().ParseFromArray(item.data(), item.size())))
        return emitError() << "item " << index
                           << " of tensor_content is a malformed message";
    return success();
  }

  APInt needed = APInt(128, count) * getElementBytes(type.getElementType());
  if (needed != content.size())
    return emitError() << "tensor_content has " << content.size()
                       << " bytes, but " << spell(type) << " needs "
                       << llvm::toString(needed, 10, /*Signed=*/false);
  if (tensor.dtype() != tf::DT_BOOL)
    return success();
  size_t bad = content.find_first_not_of(StringRef("\0\1", 2));
  if (bad == StringRef::npos)
    return success();
  return emitError() << "byte " << bad << " of tensor_content is "
                     << static_cast<unsigned>(content.bytes_begin()[bad])
                     << ", but a bool is 0 or 1";
}

FailureOr<ShapedType> endian::checkTensor(const Proto &tensor,
                                          MLIRContext *context,
                                          TensorErrorFn emitError) {
  int dtype = tensor.dtype();
  if (!getValueField(dtype))
    return emitError(Proto::kDtypeFieldNumber)
           << "a tensor cannot have dtype "
           << (tf::DataType_IsValid(dtype) ? tf::DataType_Name(dtype)
                                           : std::to_string(dtype))
           << "; expected one such as DT_FLOAT";

  if (dtype == tf::DT_FLOAT4_E2M1FN && tensor.int_val_size())
    return emitError(Proto::kIntValFieldNumber)
           << "expected the bits of DT_FLOAT4_E2M1FN in tensor_content or "
              "float8_val";

  auto emitShapeError = [&] {
    return emitError(Proto::kTensorShapeFieldNumber);
  };
  if (int rank = tensor.tensor_shape().dim_size(); rank > maxRank)
    return emitShapeError() << "tensor_shape has " << rank
                            << " dimensions, but the limit is " << maxRank;
  SmallVector<int64_t> shape;
  for (const tf::Dim &dim : tensor.tensor_shape().dim()) {
    if (dim.size() < 0)
      return emitShapeError()
             << "dimension " << shape.size() << " of tensor_shape has size "
             << dim.size() << ", but a constant's sizes must be 0 or more";
    shape.push_back(dim.size());
  }
  if (!countElements(shape))
    return emitShapeError() << "tensor_shape has 2^63 elements or more";

  ShapedType type = RankedTensorType::get(
      shape, importDataType(getStorageDataType(dtype), context));
  // TensorFlow does not look at the content of a tensor without elements.
  if (type.getNumElements() != 0 && !tensor.tensor_content().empty() &&
      failed(checkContent(tensor, type, [&] {
        return emitError(Proto::kTensorContentFieldNumber);
      })))
    return failure();
  return type;
}

//===----------------------------------------------------------------------===//
// Decoding
//===----------------------------------------------------------------------===//

template <typename T>
static StringRef getRawBytes(const gpb::RepeatedField<T> &values) {
  return {reinterpret_cast<const char *>(values.data()),
          values.size() * sizeof(T)};
}

template <typename T>
static StringRef narrow(const gpb::RepeatedField<int32_t> &values,
                        std::string &storage) {
  storage.resize(values.size() * sizeof(T));
  for (int i = 0; i < values.size(); ++i)
    llvm::support::endian::write<T>(&storage[i * sizeof(T)], values[i],
                                    llvm::endianness::native);
  return storage;
}

/// The typed values of `tensor` as elements of `size` bytes in host order.
static StringRef getTypedBytes(const Proto &tensor, size_t size,
                               std::string &storage) {
  switch (getValueField(tensor.dtype())) {
  case Proto::kFloatValFieldNumber:
    return getRawBytes(tensor.float_val());
  case Proto::kDoubleValFieldNumber:
    return getRawBytes(tensor.double_val());
  case Proto::kScomplexValFieldNumber:
    return getRawBytes(tensor.scomplex_val());
  case Proto::kDcomplexValFieldNumber:
    return getRawBytes(tensor.dcomplex_val());
  case Proto::kInt64ValFieldNumber:
    return getRawBytes(tensor.int64_val());
  case Proto::kUint32ValFieldNumber:
    return getRawBytes(tensor.uint32_val());
  case Proto::kUint64ValFieldNumber:
    return getRawBytes(tensor.uint64_val());
  case Proto::kBoolValFieldNumber:
    return getRawBytes(tensor.bool_val());
  case Proto::kFloat8ValFieldNumber:
    return tensor.float8_val();
  case Proto::kHalfValFieldNumber:
    return narrow<uint16_t>(tensor.half_val(), storage);
  default:
    return size == 1   ? narrow<uint8_t>(tensor.int_val(), storage)
           : size == 2 ? narrow<uint16_t>(tensor.int_val(), storage)
                       : getRawBytes(tensor.int_val());
  }
}

/// Asks whether a list of `given` values may grow to fill `type`.
using ExpandFn = function_ref<LogicalResult(uint64_t given, uint64_t size)>;

static DenseElementsAttr decodeNumbers(const Proto &tensor, ShapedType type,
                                       ExpandFn mayExpand) {
  size_t size = getElementBytes(type.getElementType());
  uint64_t count = type.getNumElements();
  std::string storage;
  StringRef bytes = getTypedBytes(tensor, size, storage);
  uint64_t given = std::min<uint64_t>(bytes.size() / size, count);
  bytes = bytes.take_front(given * size);

  if (given == 0) {
    bytes = storage.assign(size, 0);
  } else if (bytes.drop_front(size) == bytes.drop_back(size)) {
    bytes = bytes.take_front(size);
  } else if (given < count) {
    if (failed(mayExpand(given, size)))
      return {};
    std::string all = bytes.str();
    all.resize(count * size);
    // Doubling the run of repeats keeps this at the speed of a copy.
    for (size_t start = bytes.size() - size, end = bytes.size();
         end < all.size(); end += end - start)
      std::memcpy(&all[end], &all[start],
                  std::min(end - start, all.size() - end));
    bytes = storage = std::move(all);
  }
  return getDenseFromBytes(type, bytes, llvm::endianness::native);
}

static DenseElementsAttr decodeStrings(const Proto &tensor, ShapedType type,
                                       ExpandFn mayExpand) {
  uint64_t count = type.getNumElements();
  SmallVector<StringRef> items;
  if (count != 0 && !tensor.tensor_content().empty())
    splitContent(tensor.tensor_content(), count, items);
  else
    items.append(tensor.string_val().begin(),
                 tensor.string_val().begin() +
                     std::min<uint64_t>(tensor.string_val_size(), count));

  if (count != 0 && llvm::all_equal(items)) {
    items.resize(1, "");
  } else if (items.size() < count) {
    StringRef last = items.back();
    // Both this list and the attribute hold a reference for each.
    if (failed(mayExpand(items.size(), last.size() + 2 * sizeof(StringRef))))
      return {};
    items.resize(count, last);
  }
  return DenseElementsAttr::get(type, items);
}

FailureOr<TensorValue> endian::decodeTensor(const Proto &tensor,
                                            llvm::endianness order,
                                            ExpansionBudget &budget,
                                            MLIRContext *context,
                                            TensorErrorFn emitError) {
  FailureOr<ShapedType> type = checkTensor(tensor, context, emitError);
  if (failed(type))
    return failure();
  TensorValue result{{}, tensor.dtype()};
  if (isOpaqueDataType(result.dtype))
    return result;

  auto mayExpand = [&](uint64_t given, uint64_t size) {
    return budget.take(type->getNumElements() - given, size,
                       "repeating the last of " + Twine(given) +
                           " values to fill " + Twine(type->getNumElements()) +
                           " elements",
                       [&] { return emitError(getValueField(result.dtype)); });
  };
  if (result.dtype == tf::DT_STRING)
    result.values = decodeStrings(tensor, *type, mayExpand);
  else if (type->getNumElements() == 0)
    result.values = getDenseFromBytes(*type, "", order);
  else if (!tensor.tensor_content().empty())
    result.values = getDenseFromBytes(*type, tensor.tensor_content(), order);
  else
    result.values = decodeNumbers(tensor, *type, mayExpand);
  if (!result.values)
    return failure();
  return result;
}

//===----------------------------------------------------------------------===//
// Encoding
//===----------------------------------------------------------------------===//

void endian::appendTypedValues(StringRef bytes, Type elementType,
                               Proto &tensor) {
  ElementLayout layout = *ElementLayout::get(elementType);
  size_t size = layout.getComponentBytes();
  int field = getValueField(tensor.dtype());
  for (; !bytes.empty(); bytes = bytes.drop_front(size)) {
    char padded[8] = {};
    std::memcpy(padded, bytes.data(), size);
    uint64_t bits = llvm::support::endian::read64le(padded) &
                    llvm::maxUIntN(layout.componentBits);
    switch (field) {
    case Proto::kFloatValFieldNumber:
      tensor.add_float_val(llvm::bit_cast<float, uint32_t>(bits));
      break;
    case Proto::kScomplexValFieldNumber:
      tensor.add_scomplex_val(llvm::bit_cast<float, uint32_t>(bits));
      break;
    case Proto::kDoubleValFieldNumber:
      tensor.add_double_val(llvm::bit_cast<double>(bits));
      break;
    case Proto::kDcomplexValFieldNumber:
      tensor.add_dcomplex_val(llvm::bit_cast<double>(bits));
      break;
    case Proto::kInt64ValFieldNumber:
      tensor.add_int64_val(bits);
      break;
    case Proto::kUint32ValFieldNumber:
      tensor.add_uint32_val(bits);
      break;
    case Proto::kUint64ValFieldNumber:
      tensor.add_uint64_val(bits);
      break;
    case Proto::kBoolValFieldNumber:
      tensor.add_bool_val(bits);
      break;
    case Proto::kFloat8ValFieldNumber:
      tensor.mutable_float8_val()->push_back(bits);
      break;
    case Proto::kHalfValFieldNumber:
      tensor.add_half_val(bits);
      break;
    default:
      tensor.add_int_val(elementType.isUnsignedInteger()
                             ? bits
                             : llvm::SignExtend64(bits, layout.componentBits));
    }
  }
}

std::optional<tf::DataType>
endian::getTensorDataType(DenseElementsAttr values) {
  Type element = values.getElementType();
  std::optional<tf::DataType> dtype = exportDataType(element);
  // MLIR lets strings have any element type that is not a number.
  bool hasStrings = isa<DenseStringElementsAttr>(values);
  if (values.getType().getRank() > maxRank ||
      (hasStrings ? dtype != tf::DT_STRING : isa<OpaqueType>(element)))
    return std::nullopt;
  return dtype;
}

void endian::encodeTensor(TensorValue value, Proto &tensor) {
  DenseElementsAttr values = value.values;
  tensor.set_dtype(static_cast<tf::DataType>(value.dtype));
  tf::TensorShapeProto *shape = tensor.mutable_tensor_shape();
  for (int64_t size : values.getType().getShape())
    shape->add_dim()->set_size(size);
  if (values.empty())
    return;
  if (value.dtype == tf::DT_STRING)
    for (StringRef item : values.getRawStringData())
      tensor.add_string_val(item.data(), item.size());
  else if (values.isSplat())
    appendTypedValues(getBytesFromDense(values), values.getElementType(),
                      tensor);
  else
    tensor.set_tensor_content(getBytesFromDense(values));
}
