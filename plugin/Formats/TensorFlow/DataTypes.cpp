//===- DataTypes.cpp - TensorFlow's dtypes as MLIR types ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/TensorFlow/DataTypes.h"

#include "Formats/Elements.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;

template <typename T>
static Type get(MLIRContext *context) {
  return T::get(context);
}

template <typename T>
static Type getComplex(MLIRContext *context) {
  return ComplexType::get(T::get(context));
}

template <unsigned Width>
static Type getSigned(MLIRContext *context) {
  return IntegerType::get(context, Width);
}

template <unsigned Width>
static Type getUnsigned(MLIRContext *context) {
  return IntegerType::get(context, Width, IntegerType::Unsigned);
}

namespace {
struct Row {
  tf::DataType dtype;
  int valueField;
  /// Null if MLIR has no builtin type for it.
  Type (*getType)(MLIRContext *);
};
} // namespace

using Proto = tf::TensorProto;
static constexpr int ints = Proto::kIntValFieldNumber;
static constexpr int float8s = Proto::kFloat8ValFieldNumber;

static constexpr Row rows[] = {
    {tf::DT_FLOAT, Proto::kFloatValFieldNumber, get<Float32Type>},
    {tf::DT_DOUBLE, Proto::kDoubleValFieldNumber, get<Float64Type>},
    {tf::DT_HALF, Proto::kHalfValFieldNumber, get<Float16Type>},
    {tf::DT_BFLOAT16, Proto::kHalfValFieldNumber, get<BFloat16Type>},
    {tf::DT_INT32, ints, getSigned<32>},
    {tf::DT_INT64, Proto::kInt64ValFieldNumber, getSigned<64>},
    {tf::DT_INT16, ints, getSigned<16>},
    {tf::DT_INT8, ints, getSigned<8>},
    {tf::DT_INT4, ints, getSigned<4>},
    {tf::DT_INT2, ints, getSigned<2>},
    {tf::DT_BOOL, Proto::kBoolValFieldNumber, getSigned<1>},
    {tf::DT_UINT64, Proto::kUint64ValFieldNumber, getUnsigned<64>},
    {tf::DT_UINT32, Proto::kUint32ValFieldNumber, getUnsigned<32>},
    {tf::DT_UINT16, ints, getUnsigned<16>},
    {tf::DT_UINT8, ints, getUnsigned<8>},
    {tf::DT_UINT4, ints, getUnsigned<4>},
    {tf::DT_UINT2, ints, getUnsigned<2>},
    {tf::DT_COMPLEX64, Proto::kScomplexValFieldNumber, getComplex<Float32Type>},
    {tf::DT_COMPLEX128, Proto::kDcomplexValFieldNumber,
     getComplex<Float64Type>},
    {tf::DT_FLOAT8_E5M2, float8s, get<Float8E5M2Type>},
    {tf::DT_FLOAT8_E4M3FN, float8s, get<Float8E4M3FNType>},
    {tf::DT_FLOAT8_E4M3FNUZ, float8s, get<Float8E4M3FNUZType>},
    {tf::DT_FLOAT8_E4M3B11FNUZ, float8s, get<Float8E4M3B11FNUZType>},
    {tf::DT_FLOAT8_E5M2FNUZ, float8s, get<Float8E5M2FNUZType>},
    {tf::DT_FLOAT4_E2M1FN, float8s, nullptr},
    {tf::DT_STRING, Proto::kStringValFieldNumber, nullptr},
    {tf::DT_RESOURCE, Proto::kResourceHandleValFieldNumber, nullptr},
    {tf::DT_VARIANT, Proto::kVariantValFieldNumber, nullptr}};

static const Row *findRow(int dtype) {
  const Row *row =
      llvm::find_if(rows, [&](const Row &row) { return row.dtype == dtype; });
  return row == std::end(rows) ? nullptr : row;
}

Type endian::importDataType(int dtype, MLIRContext *context) {
  if (const Row *row = findRow(dtype); row && row->getType)
    return row->getType(context);
  if (!tf::DataType_IsValid(dtype))
    return getTensorFlowType(
        context, "dtype_" + std::to_string(static_cast<uint32_t>(dtype)));
  StringRef name = tf::DataType_Name(dtype);
  return getTensorFlowType(context, name.drop_front(strlen("DT_")).lower());
}

std::optional<tf::DataType> endian::exportDataType(Type type) {
  if (auto opaque = dyn_cast<OpaqueType>(type)) {
    if (opaque.getDialectNamespace() != "tf_type")
      return std::nullopt;
    StringRef name = opaque.getTypeData();
    if (tf::DataType dtype; tf::DataType_Parse("DT_" + name.upper(), &dtype))
      return dtype;
    if (uint32_t number;
        name.consume_front("dtype_") && !name.getAsInteger(10, number))
      return static_cast<tf::DataType>(number);
    return std::nullopt;
  }
  for (const Row &row : rows)
    if (row.getType && row.getType(type.getContext()) == type)
      return row.dtype;
  return std::nullopt;
}

int endian::getStorageDataType(int dtype) {
  switch (dtype) {
  case tf::DT_QINT8:
    return tf::DT_INT8;
  case tf::DT_QUINT8:
    return tf::DT_UINT8;
  case tf::DT_QINT16:
    return tf::DT_INT16;
  case tf::DT_QUINT16:
    return tf::DT_UINT16;
  case tf::DT_QINT32:
    return tf::DT_INT32;
  case tf::DT_FLOAT4_E2M1FN:
    return tf::DT_UINT4;
  default:
    return dtype;
  }
}

int endian::getValueField(int dtype) {
  const Row *row = findRow(dtype);
  if (!row)
    row = findRow(getStorageDataType(dtype));
  return row ? row->valueField : 0;
}
