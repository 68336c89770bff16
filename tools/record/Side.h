//===- Side.h - What the harness has prepared for a platform ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All follows from the folder's path, so that a test's environment changes
// nothing:
//
//   SANDBOX/SIDE/KIND/NAME            a launcher
//   SANDBOX/SIDE/commands/rules       what belongs to the platform
//   SANDBOX/SIDE/commands/KIND-NAME   a tool's command line
//   SANDBOX/SIDE/commands/make        a program that writes a missing one
//   SANDBOX/now/request               what to record, if a test is running
//   SANDBOX/now/record/               where to put it
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_RECORD_SIDE_H
#define ENDIAN_RECORD_SIDE_H

#include "Fields.h"
#include "Program.h"

namespace mlir::endian::record {

class Side {
public:
  explicit Side(const std::filesystem::path &folder);

  std::filesystem::path getRun() const { return root.parent_path() / "now"; }
  /// The request may overrule a launcher's kind.
  std::string chooseKind(const std::string &kind) const;

  /// The command of a launcher, or an empty one if there is no such launcher.
  Fields findCommand(const std::string &kind, const std::string &name) const;
  /// The command for an ELF program. It is "plain" if there is no MLIR in it.
  Fields findCommand(const Program &program) const;

  /// Whether one of the shell's patterns in the rule `tag` fits `text`.
  bool matches(std::string_view tag, const std::string &text) const;
  /// Adds an event of this process to the log of tools/watch.
  void note(char kind, const std::string &text) const;

  std::filesystem::path root;
  Fields rules, request;

private:
  void make(const Words &arguments) const;
};

/// Empty if it is not set.
std::string getVariable(const char *name);

} // namespace mlir::endian::record

#endif // ENDIAN_RECORD_SIDE_H
