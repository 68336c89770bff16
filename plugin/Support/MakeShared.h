//===- MakeShared.h - std::make_shared for the static library ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_MAKESHARED_H
#define ENDIAN_SUPPORT_MAKESHARED_H

#include <memory>

namespace mlir::endian {

/// `std::make_shared` refers to a symbol that Clang leaves at odd addresses on
/// s390x, where GCC's code needs an even one. A tool that has both compilers'
/// objects, as with Debian's MLIR, then links or not by luck.
template <typename T>
std::shared_ptr<T> makeShared() {
  return std::shared_ptr<T>(new T());
}

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_MAKESHARED_H
