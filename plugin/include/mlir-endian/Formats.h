//===- Formats.h - TensorFlow's formats for linked tools --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_H
#define ENDIAN_FORMATS_H

namespace mlir::endian {

/// Lets a tool that calls `registerEndian` read TensorFlow's and TFLite's files
/// and `#endian.tensor_proto`. It is in the library MLIREndianFormats, which
/// brings libprotobuf with it.
void registerEndianFormats();

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_H
