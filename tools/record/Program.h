//===- Program.h - What a file that is to be started is ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_RECORD_PROGRAM_H
#define ENDIAN_RECORD_PROGRAM_H

#include "Fields.h"

#include <filesystem>
#include <sys/stat.h>

namespace mlir::endian::record {

/// What `execv` is given.
struct Call {
  std::string path;
  Words words;
};

class Program {
public:
  /// A file that cannot be read is neither an ELF file nor a script.
  explicit Program(const std::string &given);
  Program(const Program &) = delete;
  ~Program();

  /// As platform/elf.py gives it, in hexadecimal. Empty if this is not ELF.
  std::string getProcessor() const;
  bool isBigEndian() const;
  /// A script's interpreter, and any argument for it.
  Words getInterpreter() const;

  /// One path for all links of the same name, of which Bazel gives each test
  /// one.
  const std::filesystem::path &getLastingPath() const;
  /// Differs for each such path, and for each content that the path has had.
  std::string identify() const;
  bool isNewerThan(const std::filesystem::path &other) const;
  bool mentions(const Words &texts) const;
  /// All in the file that decides which libraries it loads. Empty if unknown.
  std::string describeLibraries() const;

  /// Both are absolute. The first keeps the name of a link, which may matter.
  std::filesystem::path path, realPath;

private:
  /// Zero beyond the end of the file.
  uint64_t readNumber(uint64_t offset, unsigned size) const;

  struct stat status = {};
  std::string_view content;
};

} // namespace mlir::endian::record

#endif // ENDIAN_RECORD_PROGRAM_H
