//===- FormatSupport.h - The way to the optional formats --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// TensorFlow's formats need libprotobuf, which is slow to load and which a tool
// may not want to link. Everything else reaches them through this interface.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_FORMATSUPPORT_H
#define ENDIAN_DIALECT_FORMATSUPPORT_H

#include "mlir-endian/Dialect/TensorValue.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir {
class Block;

namespace endian {

enum class FileKind {
  Auto,
  MLIR,
  GraphDef,
  MetaGraphDef,
  SavedModel,
  TensorProto,
  TFLite
};

struct ReadOptions {
  FileKind kind = FileKind::Auto;
  /// The MiB that a file may take in memory beyond what it spells out.
  unsigned expansionLimitMiB = 256;
  /// The bytes that lie before the input, in memory, and count for its lines.
  size_t chunkOffset = 0;
  /// Whether to go on when the file's numbers contradict the assumed order.
  bool trustByteOrder = false;
  /// What a refusal offers: the option for that, and the command that applies
  /// the options `conversion` to `file`, or reads it if there are none.
  StringRef trustOption = "--endian-trust-byte-order";
  std::string (*spellCommand)(StringRef conversion, StringRef file) = nullptr;
};

/// Bounds the memory that a small input can ask for.
class ExpansionBudget {
public:
  explicit ExpansionBudget(unsigned limitMiB) : limitMiB(limitMiB) {}

  /// Allows `bytes` that the input does spell out.
  void grant(uint64_t bytes) { granted += bytes; }

  /// Takes `count` times `size` bytes, or reports that `what` needs too many.
  LogicalResult take(uint64_t count, uint64_t size, const Twine &what,
                     function_ref<InFlightDiagnostic()> emitError) {
    uint64_t total = llvm::SaturatingMultiplyAdd(count, size, taken);
    if (total > (static_cast<uint64_t>(limitMiB) << 20) + granted)
      return emitError() << what << " would expand the input by more than "
                         << limitMiB
                         << " MiB in all; --endian-expansion-limit sets that "
                            "limit";
    taken = total;
    return success();
  }

  uint64_t getTaken() const { return taken; }

private:
  unsigned limitMiB;
  uint64_t granted = 0, taken = 0;
};

class FormatSupport {
public:
  using EmitErrorFn = function_ref<InFlightDiagnostic()>;

  virtual ~FormatSupport() = default;

  /// Appends a module that holds all of `file` to `block`.
  virtual LogicalResult importFile(llvm::MemoryBufferRef file,
                                   const ReadOptions &options, Block *block,
                                   MLIRContext *context) const = 0;

  /// Reads a TensorProto whose `tensor_content` is in byte order `order`.
  /// `TensorReader` gives it the budget of a module.
  virtual FailureOr<TensorValue>
  readTensor(StringRef proto, ProtoEncoding encoding, llvm::endianness order,
             ExpansionBudget &budget, MLIRContext *context,
             EmitErrorFn emitError) const = 0;

  /// Gives nothing if no TensorProto in text has the type and the `values`.
  virtual std::optional<TensorValue>
  getAsTensor(DenseElementsAttr values) const = 0;

  /// Gives the one little-endian TensorProto for `tensor`; text is one line.
  virtual std::string writeTensor(TensorValue tensor,
                                  ProtoEncoding encoding) const = 0;
};

/// Returns the formats, or reports why they are missing and returns null.
const FormatSupport *getFormatSupport(FormatSupport::EmitErrorFn emitError);

/// For a tool that links the formats.
void setFormatSupport(const FormatSupport *support);

/// For the plugin: names the library to open when the formats are first needed.
void setFormatSupportLibrary(std::string path);

} // namespace endian
} // namespace mlir

/// Defined by the library of formats.
extern "C" const mlir::endian::FormatSupport *mlirEndianGetFormatSupport();

#endif // ENDIAN_DIALECT_FORMATSUPPORT_H
