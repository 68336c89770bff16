//===- Input.h - Lets a host tool read TensorFlow's files -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_INPUT_H
#define ENDIAN_LOADER_INPUT_H

#include "Dialect/FormatSupport.h"

namespace mlir::endian {

/// Registers all the `--endian-*` options. Further calls are harmless.
void registerOptions();

/// What `--endian-input-format` and the other options for models say.
ReadOptions getReadOptions();

/// For the plugin: where endian-translate is, for the commands in errors.
void setTranslatorPath(std::string path);

/// Makes the tool's parser import TensorFlow's formats. Only a tool that has
/// them needs that. Further calls are harmless.
void installInputHook();

} // namespace mlir::endian

#endif // ENDIAN_LOADER_INPUT_H
