//===- Dispatch.h - Tells the platform's programs from others ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_RECORD_DISPATCH_H
#define ENDIAN_RECORD_DISPATCH_H

#include "Side.h"

namespace mlir::endian::record {

/// A program of the platform that is about to run.
struct Tool {
  /// A launcher's folder, and what the recording calls the tool.
  std::string kind = "bin", name;
  Fields command;
  /// Its argv[0], unless that is to be its path.
  std::string firstWord;
  Words arguments;
};

/// Returns only if `call` is of one of the platform's programs. Any other takes
/// the place of this process, and is not recorded.
Tool dispatch(const Side &side, Call call);

/// For a process that is about to become the platform's loader. If that then
/// starts `program`, as a script does, it must not be given the loader again.
void expectStartOf(const std::string &program);

} // namespace mlir::endian::record

#endif // ENDIAN_RECORD_DISPATCH_H
