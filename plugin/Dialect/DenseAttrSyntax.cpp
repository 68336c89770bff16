//===- DenseAttrSyntax.cpp - Parses and prints #endian.dense --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/PortableBytes.h"
#include "Support/ElementLayout.h"
#include "Support/Hex.h"
#include "Support/Notes.h"
#include "Support/Swap.h"
#include "mlir-endian/Dialect/EndianAttrs.h"

#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

ParseResult endian::parseByteOrder(AsmParser &parser, llvm::endianness &order) {
  // Each attribute of ours starts with this, and stock MLIR can parse none.
  noteRepair("the endian dialect");
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword = "little";
  (void)parser.parseOptionalKeyword(&keyword);
  if (keyword != "little" && keyword != "big")
    return parser.emitError(loc)
           << "expected the byte order 'little' or 'big', but got '" << keyword
           << "'";
  order = keyword == "big" ? llvm::endianness::big : llvm::endianness::little;
  return success();
}

/// Leaves the digits in the source, where `parseString` would copy them.
static ParseResult parseDigits(AsmParser &parser, StringRef &digits) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseOptionalString(nullptr))
    return parser.emitError(loc, "expected hex digits in a string, such as "
                                 "\"0x0100\"");
  const char *start = loc.getPointer() + 1;
  digits = StringRef(start, parser.getCurrentLocation().getPointer() - start);
  digits = digits.substr(0, digits.find('"'));
  if (!digits.consume_front("0x"))
    return parser.emitError(loc, "expected the string to start with '0x'");
  return success();
}

static FailureOr<Bytes> decodeDigits(AsmParser &parser, StringRef digits,
                                     ShapedType type) {
  auto emitError = [&](const char *where, const Twine &message) {
    InFlightDiagnostic diagnostic =
        parser.emitError(SMLoc::getFromPointer(where), message) << "; ";
    describePortableSize(diagnostic, type);
    return failure();
  };

  Bytes bytes;
  bytes.resize_for_overwrite(digits.size() / 2);
  bool isOdd = digits.size() % 2;
  std::optional<size_t> bad = decodeHex(digits.drop_back(isOdd), bytes);
  if (!bad && isOdd && !llvm::isHexDigit(digits.back()))
    bad = digits.size() - 1;
  if (bad) {
    char c = digits[*bad];
    std::string shown = llvm::isPrint(c)
                            ? std::string{'\'', c, '\''}
                            : "the byte 0x" + llvm::toHex(StringRef(&c, 1));
    return emitError(digits.data() + *bad,
                     "expected a hex digit, but got " + shown);
  }
  if (isOdd)
    return emitError(digits.data(),
                     "expected two hex digits for each byte, but got " +
                         Twine(digits.size()));
  return bytes;
}

Attribute DenseAttr::parse(AsmParser &parser, Type type) {
  llvm::endianness order = llvm::endianness::little;
  StringRef digits;
  if (parser.parseLess() || parseByteOrder(parser, order) ||
      parseDigits(parser, digits) || parser.parseGreater())
    return {};

  auto emitError = [&] { return parser.emitError(parser.getNameLoc()); };
  if (!type) {
    emitError() << "expected a type after the attribute, such as "
                   "': tensor<2xi32>'";
    return {};
  }
  if (failed(verifyPortableType(emitError, type)))
    return {};
  auto shaped = llvm::cast<ShapedType>(type);
  FailureOr<Bytes> bytes = decodeDigits(parser, digits, shaped);
  if (failed(bytes) || failed(verifyPortableSize(emitError, shaped, *bytes)))
    return {};

  convertComponents(
      *bytes, *bytes,
      ElementLayout::getPortable(shaped.getElementType())->getComponentBytes(),
      order);
  return get(shaped, std::move(*bytes));
}

void DenseAttr::print(AsmPrinter &printer) const {
  raw_ostream &os = printer.getStream();
  // MLIR gathers a dialect's output in a string, which would grow by copying.
  os.reserveExtraSpace(2 * getBytes().size() + sizeof("<\"0x\">"));
  os << "<\"0x";
  encodeHex(getBytes(), [&](StringRef digits) { os << digits; });
  os << "\">";
}
