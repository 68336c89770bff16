//===- Become.h - Run a command in place of this process --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TOOLS_BECOME_H
#define ENDIAN_TOOLS_BECOME_H

#include <cstdio>
#include <string>
#include <unistd.h>
#include <vector>
#ifdef __linux__
#include <sys/syscall.h>
#endif

namespace mlir::endian {

/// Runs `program` with `command` as its argv. If that fails, this ends with a
/// shell's status for a missing command.
[[noreturn]] inline void become(const std::string &program,
                                std::vector<std::string> command) {
  std::vector<char *> words;
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
#ifdef __linux__
  // Unless we are linked statically, tools/watch has replaced execvp, and would
  // hand the program back to the recorder.
  if (program.find('/') != std::string::npos)
    syscall(SYS_execve, program.c_str(), words.data(), environ);
#endif
  execvp(program.c_str(), words.data());
  std::perror(program.c_str());
  _exit(127);
}

[[noreturn]] inline void become(const std::vector<std::string> &command) {
  become(command.front(), command);
}

} // namespace mlir::endian

#endif // ENDIAN_TOOLS_BECOME_H
