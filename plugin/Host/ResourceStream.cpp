//===- ResourceStream.cpp - Prints a resource piece by piece --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ResourceStream.h"

#include "Host/Redirect.h"
#include "Support/Compat.h"

#include "mlir/IR/BuiltinOps.h"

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
/// Returns null unless that one behaves as `TextBuilder` says.
static const void *findVirtualTableOfTextBuilder() {
  if (!compat::isTextBuilderChecked)
    return nullptr;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  auto printWith = [&](function_ref<void(AsmResourceBuilder &)> build) {
    AsmState state(*module);
    state.attachResourcePrinter(
        "a", [&](Operation *, AsmResourceBuilder &builder) { build(builder); });
    std::string text;
    llvm::raw_string_ostream os(text);
    module->print(os, state);
    return text;
  };

  const void *table = nullptr;
  std::string stock = printWith([&](AsmResourceBuilder &builder) {
    auto words = readStartOf<std::array<void *, 2>>(builder);
    // A `function_ref` starts with the function that it calls.
    if (host::isStartOfFunction(words[1]))
      table = words[0];
    builder.buildBlob("b", {1, 2}, 4);
  });
  auto printOurs = [](AsmResourceBuilder &builder) {
    readStartOf<TextBuilder>(builder).print(
        "b", [](raw_ostream &os) { os << "\"0x040000000102\""; });
  };
  return table && printWith(printOurs) == stock ? table : nullptr;
}

bool host::tryStreamResource(AsmResourceBuilder &builder, StringRef key,
                             function_ref<void(raw_ostream &)> print) {
  static const void *table = findVirtualTableOfTextBuilder();
  if (readStartOf<const void *>(builder) != table)
    return false;
  readStartOf<TextBuilder>(builder).print(key, print);
  return true;
}
