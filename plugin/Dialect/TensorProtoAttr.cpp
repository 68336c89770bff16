//===- TensorProtoAttr.cpp - #endian.tensor_proto -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/TensorReader.h"
#include "mlir-endian/Dialect/EndianAttrs.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"

using namespace mlir;
using namespace mlir::endian;

TensorProtoAttr TensorProtoAttr::read(EmitErrorFn emitError, StringRef proto,
                                      ProtoEncoding encoding,
                                      llvm::endianness order, Type type,
                                      MLIRContext *context) {
  const FormatSupport *formats = getFormatSupport(emitError);
  if (!formats)
    return {};
  FailureOr<TensorValue> tensor =
      TensorReader::read(*formats, proto, encoding, order, context, emitError);
  if (failed(tensor))
    return {};
  if (!tensor->values) {
    emitError() << "a variant or a resource has no elements; expected a "
                   "tensor of numbers or strings";
    return {};
  }
  ShapedType actual = tensor->values.getType();
  if (type && !llvm::isa<NoneType>(type) && type != actual) {
    emitError() << "the TensorProto holds " << actual << ", but the type is "
                << type;
    return {};
  }
  return get(*tensor);
}

std::string TensorProtoAttr::write(ProtoEncoding encoding) const {
  // The tensor came from the formats, so they are loaded.
  return getFormatSupport(nullptr)->writeTensor(getTensor(), encoding);
}

Attribute TensorProtoAttr::parse(AsmParser &parser, Type type) {
  llvm::endianness order = llvm::endianness::little;
  if (parser.parseLess() || parseByteOrder(parser, order))
    return {};
  SMLoc loc = parser.getCurrentLocation();
  std::string text;
  if (parser.parseString(&text) || parser.parseGreater())
    return {};
  return read([&] { return parser.emitError(loc); }, text, ProtoEncoding::Text,
              order, type, parser.getContext());
}

void TensorProtoAttr::print(AsmPrinter &printer) const {
  printer << "<";
  printer.printString(write(ProtoEncoding::Text));
  printer << ">";
}

FailureOr<mlir::detail::ElementsAttrIndexer>
TensorProtoAttr::getValuesImpl(TypeID elementID) const {
  return llvm::cast<ElementsAttr>(getDense()).getValuesImpl(elementID);
}
