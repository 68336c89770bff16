//===- BlobText.cpp - Prints a blob without copying it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/BlobText.h"

#include "Support/Compat.h"
#include "Support/Hex.h"
#include "Support/Swap.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace mlir;
using namespace mlir::endian;

namespace {
/// The layout of AsmPrinter.cpp's `OperationPrinter::ResourceBuilder`.
struct TextBuilder {
  const void *virtualTable;
  function_ref<void(StringRef key, function_ref<void(raw_ostream &)>)> print;
};
} // namespace

template <typename T>
static T readStartOf(const AsmResourceBuilder &builder) {
  T start;
  std::memcpy(static_cast<void *>(&start), static_cast<const void *>(&builder),
              sizeof(T));
  return start;
}

/// The class has no name outside its file, so this has the printer show one.
static const void *findVirtualTableOfTextBuilder() {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  const void *table = nullptr;
  AsmState state(*module);
  state.attachResourcePrinter("",
                              [&](Operation *, AsmResourceBuilder &builder) {
                                table = readStartOf<const void *>(builder);
                              });
  llvm::raw_null_ostream nowhere;
  module->print(nowhere, state);
  return table;
}

static void printSwapped(raw_ostream &os, ArrayRef<char> data, size_t width,
                         uint32_t alignment) {
  auto write = [&](StringRef digits) { os << digits; };
  char header[sizeof(alignment)];
  llvm::support::endian::write32le(header, alignment);
  os << "\"0x";
  encodeHex(header, write);

  size_t pieceSize = llvm::alignTo(16 << 10, width);
  SmallVector<char, 0> piece;
  for (; !data.empty(); data = data.drop_front(piece.size())) {
    piece.resize_for_overwrite(std::min(data.size(), pieceSize));
    convertDenseStorage(data.take_front(piece.size()), piece, width,
                        llvm::endianness::big);
    encodeHex(piece, write);
  }
  os << '"';
}

bool endian::tryPrintSwappedBlob(AsmResourceBuilder &builder, StringRef key,
                                 ArrayRef<char> data, size_t width,
                                 uint32_t alignment) {
  if (!compat::isTextBuilderKnown)
    return false;
  static const void *table = findVirtualTableOfTextBuilder();
  if (readStartOf<const void *>(builder) != table)
    return false;
  readStartOf<TextBuilder>(builder).print(
      key, [&](raw_ostream &os) { printSwapped(os, data, width, alignment); });
  return true;
}
