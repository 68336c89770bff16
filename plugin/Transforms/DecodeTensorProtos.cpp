//===- DecodeTensorProtos.cpp - Makes TensorFlow's hex readable -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/TensorReader.h"
#include "Support/Hex.h"
#include "Transforms/Passes.h"
#include "Transforms/ReplaceConstants.h"
#include "mlir-endian/Dialect/EndianDialect.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANDECODETENSORPROTOS
#include "Transforms/Passes.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

/// Undoes `tensor_proto : "0x..."`, the hex of a marker and a text TensorProto.
static FailureOr<std::string> getText(StringRef data,
                                      FormatSupport::EmitErrorFn emitError) {
  static constexpr StringLiteral marker = "tftensor$";
  data = data.ltrim(" \t\r\n:").rtrim();
  bool isQuoted = data.consume_front("\"0x") && data.consume_back("\"");
  std::string text(data.size() / 2, 0);
  if (!isQuoted || data.size() % 2 != 0 ||
      decodeHex(data, {text.data(), text.size()}))
    return emitError() << "expected a string of \"0x\" and pairs of hex digits";
  if (!StringRef(text).starts_with(marker))
    return emitError() << "expected the bytes to start with '" << marker << "'";
  return std::move(text.erase(0, marker.size()));
}

/// Returns what is to stand for `attr`, or null after an error.
static Attribute decode(OpaqueAttr attr, Location loc) {
  StringRef data = attr.getAttrData().ltrim();
  if (attr.getDialectNamespace() != "tf_type" ||
      !data.consume_front("tensor_proto"))
    return attr;
  auto emitError = [&] {
    return mlir::emitError(loc) << "invalid #tf_type<tensor_proto>: ";
  };
  FailureOr<std::string> text = getText(data, emitError);
  if (failed(text))
    return {};
  const FormatSupport *formats =
      getFormatSupport([&] { return mlir::emitError(loc); });
  if (!formats)
    return {};
  FailureOr<TensorValue> tensor = TensorReader::read(
      *formats, *text, ProtoEncoding::Text, llvm::endianness::little,
      attr.getContext(), emitError);
  if (failed(tensor))
    return {};
  if (!tensor->values)
    return attr;

  // TensorFlow's dialect gives DT_INT4 and DT_INT2 a signed type.
  DenseElementsAttr values = tensor->values;
  auto stated = dyn_cast<ShapedType>(attr.getType());
  if (auto integer = dyn_cast<IntegerType>(values.getElementType());
      stated && integer && integer.isSignless() &&
      stated.getElementType().isSignedInteger(integer.getWidth()))
    values = values.bitcast(stated.getElementType());

  // A type of TensorFlow's own, such as qint8, gives way to its storage.
  ShapedType actual = values.getType();
  if (stated && (failed(verifyCompatibleShape(stated, actual)) ||
                 (isa<BuiltinDialect>(stated.getElementType().getDialect()) &&
                  !isa<OpaqueType>(stated.getElementType()) &&
                  stated.getElementType() != actual.getElementType()))) {
    emitError() << "it holds " << actual << ", but its type is " << stated;
    return {};
  }
  return values;
}

namespace {
struct DecodeTensorProtosPass
    : endian::impl::EndianDecodeTensorProtosBase<DecodeTensorProtosPass> {
  void runOnOperation() override {
    auto convert = [](Attribute attr,
                      Location loc) -> std::optional<Attribute> {
      if (auto opaque = dyn_cast<OpaqueAttr>(attr))
        return decode(opaque, loc);
      return std::nullopt;
    };
    if (failed(replaceAttributes(getOperation(), Nesting::Anywhere, convert)))
      signalPassFailure();
  }
};
} // namespace
