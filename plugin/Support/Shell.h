//===- Shell.h - Spells commands for users to paste -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_SHELL_H
#define ENDIAN_SUPPORT_SHELL_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace mlir::endian {

/// `word` as one word of a POSIX shell. `sys::printArg` leaves backticks live.
inline std::string quoteForShell(StringRef word) {
  auto isPlain = [](char c) {
    return llvm::isAlnum(c) || StringRef("+,-./:=@_").contains(c);
  };
  if (!word.empty() && llvm::all_of(word, isPlain))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

/// The word that starts the program `name`: its `path`, if PATH lacks it.
inline std::string spellProgram(StringRef name, StringRef path) {
  if (llvm::sys::findProgramByName(name) || !llvm::sys::fs::exists(path))
    return name.str();
  return quoteForShell(path);
}

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_SHELL_H
