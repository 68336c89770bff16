//===- Message.h - Messages that only some hosts give -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_MESSAGE_H
#define ENDIAN_SUPPORT_MESSAGE_H

#include "Support/Environment.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

namespace mlir::endian {

/// A line for standard error. Such a message bypasses the context's handlers:
/// under --verify-diagnostics they would fail a test that is right.
inline std::string formatMessage(LocationAttr location, StringRef severity,
                                 const Twine &text) {
  std::string line;
  llvm::raw_string_ostream os(line);
  if (auto file =
          location ? location.findInstanceOf<FileLineColLoc>() : nullptr)
    os << file.getFilename().getValue() << ':' << file.getLine() << ':'
       << file.getColumn();
  else
    os << "mlir-endian";
  os << ": " << severity << ": " << text << '\n';
  return line;
}

inline void warn(const Twine &text) {
  llvm::errs() << formatMessage({}, "warning", text);
}

/// Ends the process after an error. MLIR gives its printer and the hooks around
/// its passes no way to fail.
[[noreturn]] inline void exitAfterError() {
  // This removes the output file.
  llvm::sys::RunInterruptHandlers();
  std::_Exit(EXIT_FAILURE);
}

[[noreturn]] inline void stop(LocationAttr location, const Twine &text) {
  llvm::errs() << formatMessage(location, "error", text);
  exitAfterError();
}

/// For bytes that cannot be converted, and may or may not need it.
inline void stopUnlessGuessing(const Twine &text) {
  if (!mayGuess())
    stop({}, text);
  warn(text);
}

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_MESSAGE_H
