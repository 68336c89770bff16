//===- Compat.h - Differences between MLIR versions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The project builds against MLIR 19 to 24, and takes a newer one for 24. No
// other C++ file tests the version.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_COMPAT_H
#define ENDIAN_SUPPORT_COMPAT_H

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Config/llvm-config.h"

#include <complex>

/// Whether bytecode has `emitWarning` and `writeUnownedBlob`.
#define ENDIAN_HAS_MLIR_23_BYTECODE (LLVM_VERSION_MAJOR >= 23)

/// Whether bytecode interfaces have `parseVersion` and `verifyVersion`.
#define ENDIAN_HAS_MLIR_24_BYTECODE (LLVM_VERSION_MAJOR >= 24)

/// Whether a context can free attributes, at the end of a `TransientScope`. So
/// nothing of ours may use one after the call that it was given in.
#define ENDIAN_HAS_TRANSIENT_SCOPES (LLVM_VERSION_MAJOR >= 24)

/// Whether dense attributes may have a dialect's own element type.
#define ENDIAN_HAS_DENSE_ELEMENT_TYPES (LLVM_VERSION_MAJOR >= 23)

/// Whether mlir-query can match slices of a program, and combine matchers.
#define ENDIAN_HAS_SLICE_MATCHERS (LLVM_VERSION_MAJOR >= 21)

namespace mlir::endian::compat {

#if LLVM_VERSION_MAJOR >= 23
using DenseNumbersAttr = DenseTypedElementsAttr;
#define ENDIAN_DENSE_NUMBERS_SYMBOL "22DenseTypedElementsAttr"
template <typename T>
using Complex = mlir::Complex<T>;
#else
/// Builtin dense elements other than strings.
using DenseNumbersAttr = DenseIntOrFPElementsAttr;
#define ENDIAN_DENSE_NUMBERS_SYMBOL "24DenseIntOrFPElementsAttr"
template <typename T>
using Complex = std::complex<T>;
#endif

/// Before MLIR 20 a tf32 is stored in 32 bits, of which it fills only 19.
inline constexpr bool hasPaddedTF32 = LLVM_VERSION_MAJOR < 20;

/// From MLIR 22 the reader of `spirv.Switch`, and the lowering of f8 to SPIR-V,
/// build dense attributes from numbers of another width than their elements'.
/// With assertions, which this project has if MLIR does, every host stops
/// there.
#ifdef NDEBUG
inline constexpr bool mixesWidths = LLVM_VERSION_MAJOR >= 22;
#else
inline constexpr bool mixesWidths = false;
#endif

/// Before MLIR 23 dense storage has eight elements of i1 in a byte.
inline constexpr bool hasPackedI1 = LLVM_VERSION_MAJOR < 23;

} // namespace mlir::endian::compat

#endif // ENDIAN_SUPPORT_COMPAT_H
