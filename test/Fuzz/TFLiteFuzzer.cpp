//===- TFLiteFuzzer.cpp - Fuzzes TFLite models ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzz.h"

#include "Formats/Convert.h"

using namespace mlir;
using namespace mlir::endian;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  FuzzContext context(FileKind::TFLite);
  Block block;
  std::optional<std::string> model = std::string(data, size);
  context.import({data, size}, block);
  // A buffer may overlap the tables, so the values need not come back.
  for (auto from : {llvm::endianness::little, llvm::endianness::big})
    if (model)
      model = capture([&](raw_ostream &os) {
        return swapTFLite({*model, "input"}, context.options, from, os,
                          &context);
      });
  if (model)
    context.import(*model, block);
  return 0;
}
