//===- Fuzz.h - What the fuzz targets share ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TEST_FUZZ_FUZZ_H
#define ENDIAN_TEST_FUZZ_FUZZ_H

#include "Dialect/FormatSupport.h"

#include "mlir/IR/Operation.h"
#include "mlir/IR/Verifier.h"

namespace mlir::endian {

inline void require(bool condition, const char *property) {
  if (!condition)
    llvm::report_fatal_error(property);
}

/// A context that drops diagnostics, with a limit that keeps each run quick.
struct FuzzContext : MLIRContext {
  explicit FuzzContext(FileKind kind)
      : MLIRContext(Threading::DISABLED), options{kind, /*MiB=*/1} {
    // The checks swap and import whatever the numbers look like.
    options.trustByteOrder = true;
    getDiagEngine().registerHandler([](Diagnostic &) {});
  }

  /// Gives the printed module, which goes into `block` too.
  std::optional<std::string> import(StringRef bytes, Block &block) {
    ReadOptions wary = options;
    wary.trustByteOrder = false;
    Block unused;
    (void)mlirEndianGetFormatSupport()->importFile({bytes, "input"}, wary,
                                                   &unused, this);
    if (failed(mlirEndianGetFormatSupport()->importFile({bytes, "input"},
                                                        options, &block, this)))
      return std::nullopt;
    require(succeeded(verify(&block.back())), "an import must verify");
    std::string text;
    llvm::raw_string_ostream os(text);
    block.back().print(os);
    return text;
  }

  ReadOptions options;
};

/// Gives what `write` writes, if it succeeds.
inline std::optional<std::string>
capture(function_ref<LogicalResult(raw_ostream &)> write) {
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  if (failed(write(os)))
    return std::nullopt;
  return bytes;
}

} // namespace mlir::endian

#endif // ENDIAN_TEST_FUZZ_FUZZ_H
