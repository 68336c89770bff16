//===- Process.h - What the kernel knows of this process --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_WARM_PROCESS_H
#define ENDIAN_WARM_PROCESS_H

#include <string>
#include <vector>

namespace mlir::endian::warm {

/// The open descriptors, ascending.
std::vector<int> listDescriptors();

/// Under an emulator, its own threads count too.
unsigned countThreads();

/// The limits, priority and processors, which a process may be unable to get
/// back once it has given them up.
std::string describeAllowance();

/// The value of `name` among `NAME=VALUE` texts with its `=`, or else nothing.
std::string lookUp(const std::vector<std::string> &environment,
                   const std::string &name);

} // namespace mlir::endian::warm

#endif // ENDIAN_WARM_PROCESS_H
