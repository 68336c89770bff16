//===- FirstError.h - Collects a text parser's first error ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_PROTOBUF_FIRSTERROR_H
#define ENDIAN_FORMATS_PROTOBUF_FIRSTERROR_H

#include "Formats/Protobuf/Outline.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/stubs/common.h>

namespace mlir::endian {

/// Keeps the first error, since the others tend to follow from it.
struct FirstError : gpb::io::ErrorCollector {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int column, absl::string_view text) override {
#else
  void AddError(int line, int column, const std::string &text) override {
#endif
    if (!message.empty())
      return;
    this->line = line;
    this->column = column;
    message = std::string(text);
  }

  /// Counted from zero, with a tab stop at every eighth column.
  int line = 0, column = 0;
  /// Empty if there has been no error.
  std::string message;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_PROTOBUF_FIRSTERROR_H
