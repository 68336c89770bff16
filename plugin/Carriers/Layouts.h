//===- Layouts.h - From a declared layout to a swap -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_LAYOUTS_H
#define ENDIAN_CARRIERS_LAYOUTS_H

#include "mlir-endian/Carrier.h"

#include <tuple>

namespace mlir::endian {

/// How bytes change between the two orders. Applying it twice undoes it.
struct Swap {
  size_t componentBytes = 1;
  /// Whether a component of over 8 bytes is mirrored whole, and not word by
  /// word as in dense storage.
  bool isMirrored = false;

  bool changesBytes() const { return componentBytes > 1; }

  /// Whether it changes these very bytes. Zeros, for one, have no order.
  bool changes(ArrayRef<char> bytes) const;

  /// `out` has the size of `in`, and is the same memory or apart from it. A
  /// change is noted as `repair`, which is empty if stock MLIR makes it too.
  void apply(ArrayRef<char> in, MutableArrayRef<char> out,
             StringRef repair) const;

  auto asTuple() const { return std::tuple(componentBytes, isMirrored); }
  bool operator==(Swap other) const { return asTuple() == other.asTuple(); }
  bool operator!=(Swap other) const { return !(*this == other); }
  bool operator<(Swap other) const { return asTuple() < other.asTuple(); }
};

/// How some bytes fit their layout.
struct Fit {
  /// It changes nothing unless the bytes are usable.
  Swap swap;
  /// Says what is wrong, after a subject. Empty if nothing is.
  std::string fault;
  /// Whether the fault still leaves it clear how to convert the bytes.
  bool isTolerated = false;

  bool isUsable() const { return fault.empty() || isTolerated; }
};

/// One element is tolerated in place of all.
Fit fitLayout(ByteLayout layout, size_t numBytes);

/// MLIR never checks the size of a resource, and tests often cut theirs short.
/// So this tolerates any whole number of elements.
Fit fitResource(ByteLayout layout, size_t numBytes);

/// What `dialect` declares, which is nothing if it has no interface.
const CarrierInterface &getCarriers(Dialect &dialect);

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_LAYOUTS_H
