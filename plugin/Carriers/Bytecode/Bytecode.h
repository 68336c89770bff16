//===- Bytecode.h - Byte order of blobs in bytecode -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_BYTECODE_BYTECODE_H
#define ENDIAN_CARRIERS_BYTECODE_BYTECODE_H

#include "Carriers/FileOrders.h"
#include "Carriers/Layouts.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

#include <mutex>

namespace mlir::endian {

class BlobTable;

/// Converts the blobs that a context's dialects put among their fields, each by
/// what its dialect declares. Safe across threads.
class BytecodeConverter {
public:
  /// `resources` is null if resource blobs need no conversion.
  BytecodeConverter(FileOrders orders, BlobTable *resources)
      : orders(orders), resources(resources) {}

  /// An interface that does what `stock` does, with its blobs converted.
  std::unique_ptr<BytecodeDialectInterface>
  wrap(std::unique_ptr<BytecodeDialectInterface> stock);

  /// The same for the functions that read and write the properties of `name`.
  LogicalResult
  readProperties(OperationName name, DialectBytecodeReader &reader,
                 function_ref<LogicalResult(DialectBytecodeReader &)> stock);
  void writeProperties(OperationName name, DialectBytecodeWriter &writer,
                       function_ref<void(DialectBytecodeWriter &)> stock);

private:
  class Interface;
  class Reader;
  class Writer;

  /// Reports a blob that does not fit `layout`, once for each dialect.
  Swap getSwap(Dialect &dialect, ByteLayout layout, ArrayRef<char> blob);

  FileOrders orders;
  BlobTable *resources;
  std::mutex mutex;
  DenseSet<Dialect *> warned;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_BYTECODE_BYTECODE_H
