//===- TypedBytes.cpp - Bytes that a dialect converts itself --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Layouts.h"
#include "Support/Environment.h"
#include "Support/Hex.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

LogicalResult endian::convertBytes(MutableArrayRef<char> bytes,
                                   ByteLayout layout) {
  Fit fit = fitLayout(layout, bytes.size());
  if (!fit.isUsable())
    return failure();
  if (llvm::endianness::native == llvm::endianness::big && !isStockWanted())
    fit.swap.apply(bytes, bytes, "typed bytes");
  return success();
}

ParseResult endian::parseTypedBytes(AsmParser &parser, Type type,
                                    SmallVectorImpl<char> &bytes) {
  SMLoc location = parser.getCurrentLocation();
  std::string text;
  if (parser.parseString(&text))
    return failure();
  StringRef digits = text;
  bool isHex = digits.consume_front("0x") && digits.size() % 2 == 0;
  bytes.resize_for_overwrite(digits.size() / 2);
  if (!isHex || decodeHex(digits, bytes))
    return parser.emitError(location,
                            "expected \"0x\" and two hex digits for each byte");
  ByteLayout layout = ByteLayout::ofElements(type);
  if (failed(convertBytes(bytes, layout)))
    return parser.emitError(location, "this literal ")
           << fitLayout(layout, bytes.size()).fault;
  return success();
}

void endian::printTypedBytes(AsmPrinter &printer, Type type,
                             ArrayRef<char> bytes) {
  SmallVector<char> copy(bytes);
  // What does not fit is printed as it is, and the parser then refuses it.
  (void)convertBytes(copy, ByteLayout::ofElements(type));
  printer << "\"0x";
  encodeHex(copy, [&](StringRef digits) { printer << digits; });
  printer << '"';
}
