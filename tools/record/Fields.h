//===- Fields.h - The files that recorder and harness share -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each is a list of fields, and a field is a tag and a value that both end in a
// zero byte. utils/mlir_endian/execution/launchers.py is the other end.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_RECORD_FIELDS_H
#define ENDIAN_RECORD_FIELDS_H

#include <string>
#include <string_view>
#include <vector>

namespace mlir::endian::record {

using Words = std::vector<std::string>;

class Fields {
public:
  Fields() = default;
  /// A file that cannot be read has no fields.
  explicit Fields(const std::string &path);

  bool empty() const { return text.empty(); }
  std::vector<std::string> getAll(std::string_view tag) const;
  /// The first value of `tag`, or else an empty one.
  std::string get(std::string_view tag) const;

  void add(std::string_view tag, std::string_view value);
  /// Moves the fields to the end of a file.
  bool flushTo(const std::string &path);

private:
  std::string text;
};

/// A file that cannot be read is empty.
std::string readFile(const std::string &path);
bool writeAll(int descriptor, std::string_view data);
/// Leaves out the empty parts.
std::vector<std::string> split(std::string_view text, const char *separators);

} // namespace mlir::endian::record

#endif // ENDIAN_RECORD_FIELDS_H
