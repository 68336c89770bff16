//===- ResourceStream.h - Prints a resource piece by piece ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Handed a blob, MLIR's text printer makes two copies of its digits. This
// reaches past the printer's builder to its stream instead, through a copy of
// that private class's layout. The copy is used only with a release that it
// was checked against, and only once it has printed what MLIR prints.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_RESOURCESTREAM_H
#define ENDIAN_HOST_RESOURCESTREAM_H

#include "mlir/IR/AsmState.h"

namespace mlir::endian::host {

/// Prints the resource `key`, whose text `print` writes. Does nothing, and
/// returns false, unless `builder` is known to be that of the text printer.
bool tryStreamResource(AsmResourceBuilder &builder, StringRef key,
                       function_ref<void(raw_ostream &)> print);

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_RESOURCESTREAM_H
