//===- OrderClues.h - Tells a model's order from its numbers ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No file states its byte order. Its numbers never choose how it is read, but
// they can show that the order which a command assumes is the wrong one.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_ORDERCLUES_H
#define ENDIAN_FORMATS_ORDERCLUES_H

#include "Dialect/FormatSupport.h"

#include "llvm/ADT/DenseSet.h"

namespace mlir::endian {

/// An operand whose integers cannot be just any numbers.
struct IntegerOperand {
  enum Role {
    /// An axis, a stride or the like, which is always small.
    Axis,
    /// At most the number of elements in the op's data.
    Index,
    /// At most the number of elements in the op's result, and -1 or more.
    Size
  };

  /// The operand that holds the op's data.
  unsigned getData() const { return position == 0 ? 1 : 0; }

  Role role;
  /// -1 is the last.
  int position;
};

/// Those of an op, whose name is spelled as in TensorFlow or in TFLite.
ArrayRef<IntegerOperand> getIntegerOperands(StringRef op);

/// Weighs the constants of a part of a model that has one byte order.
class OrderClues {
public:
  struct Constant {
    /// What an error points to.
    const void *place = nullptr;
    StringRef name, bytes;
    Type element;
  };

  /// Weighs how ordinary the numbers of `constant` are in each order.
  void addNumbers(const Constant &constant);
  /// `constant` is an operand of `op`. `elements` is the number that its role
  /// speaks of, or 0 if that is not known.
  void addOperand(const Constant &constant, StringRef op,
                  IntegerOperand::Role role, uint64_t elements);
  /// Records that `constant` makes sense only in `order`, and the `reason`.
  void addProof(const Constant &constant, llvm::endianness order,
                StringRef reason);

  /// Whether there is enough against `assumed` to refuse the file.
  bool contradicts(llvm::endianness assumed) const;
  /// The order that has more for it, however little, or else `fallback`.
  llvm::endianness guess(llvm::endianness fallback) const;

  /// The constant that shows best why the clues contradict `assumed`.
  const Constant &getWitness(llvm::endianness assumed) const;
  /// Completes an `error` about that constant. `conversion` is the options that
  /// make `file` little-endian: empty if it is already, and none if none can.
  LogicalResult refuse(InFlightDiagnostic error, llvm::endianness assumed,
                       std::optional<StringRef> conversion, StringRef file,
                       const ReadOptions &options) const;

private:
  /// What speaks for one order.
  struct Evidence {
    int64_t total = 0;
    /// The constant that weighs most.
    Constant witness;
    int witnessWeight = 0;
    std::string reason;

    bool hasProof() const;
  };

  const Evidence &getEvidence(llvm::endianness order) const {
    return order == llvm::endianness::big ? forBig : forLittle;
  }
  void add(const Constant &constant, llvm::endianness order, int weight,
           function_ref<std::string()> getReason);

  Evidence forLittle, forBig;
  /// Numbers that come again in another constant say nothing new.
  DenseSet<llvm::hash_code> seen;
};

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_ORDERCLUES_H
