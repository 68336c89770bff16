//===- RightCommand.h - The user's command, corrected -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When a file is refused for its byte order, the error ends with the command
// that the user gave, changed to suit the file.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_ENDIAN_TRANSLATE_RIGHTCOMMAND_H
#define ENDIAN_ENDIAN_TRANSLATE_RIGHTCOMMAND_H

#include "mlir/Support/LLVM.h"

#include <string>

namespace mlir::endian::rightCommand {

/// Records the tool's command line, once it has been parsed.
void setCommandLine(int argc, char **argv,
                    function_ref<bool(StringRef)> isTranslationName);

/// Says which of the command line's translations is running.
void setStep(size_t index);

/// Serves as `ReadOptions::spellCommand`.
std::string spell(StringRef conversion, StringRef file);

} // namespace mlir::endian::rightCommand

#endif // ENDIAN_ENDIAN_TRANSLATE_RIGHTCOMMAND_H
