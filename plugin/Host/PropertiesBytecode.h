//===- PropertiesBytecode.h - Sees properties in bytecode -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Operations read and write their properties through a table of functions for
// each operation, not through their dialect. This changes the entries of those
// tables. It holds for MLIR 19 to 23.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_PROPERTIESBYTECODE_H
#define ENDIAN_HOST_PROPERTIESBYTECODE_H

#include "mlir/IR/OperationSupport.h"

namespace mlir {
class DialectBytecodeReader;
class DialectBytecodeWriter;
} // namespace mlir

namespace mlir::endian::host {

/// Each has to call its last argument, with the given stream or another.
struct PropertiesHooks {
  LogicalResult (*read)(OperationName, DialectBytecodeReader &,
                        function_ref<LogicalResult(DialectBytecodeReader &)>);
  void (*write)(OperationName, DialectBytecodeWriter &,
                function_ref<void(DialectBytecodeWriter &)>);
};

/// Applies `hooks` to the operations of `context` that lack them so far.
void hookPropertiesBytecode(MLIRContext *context, PropertiesHooks hooks);

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_PROPERTIESBYTECODE_H
