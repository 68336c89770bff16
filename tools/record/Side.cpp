//===- Side.cpp - What the harness has prepared for a platform ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Side.h"

#include "../Become.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/wait.h>

using namespace mlir::endian;
using namespace mlir::endian::record;
namespace fs = std::filesystem;

extern char **environ; // NOLINT: not every system declares it.

std::string record::getVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

Side::Side(const fs::path &folder)
    : root(folder.has_filename() ? folder : folder.parent_path()),
      rules(root / "commands" / "rules"), request(getRun() / "request") {}

std::string Side::chooseKind(const std::string &kind) const {
  std::string wanted = request.get("kind");
  return wanted.empty() ? kind : wanted;
}

void Side::make(const Words &arguments) const {
  if (pid_t maker = fork()) {
    waitpid(maker, nullptr, 0);
    return;
  }
  Words command = {root / "commands" / "make"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  environ[0] = nullptr;
  become(command);
}

Fields Side::findCommand(const std::string &kind,
                         const std::string &name) const {
  std::string path = root / "commands" / (chooseKind(kind) + '-' + name);
  if (access(path.c_str(), F_OK))
    make({chooseKind(kind), name});
  return Fields(path);
}

Fields Side::findCommand(const Program &program) const {
  std::string kind = chooseKind("bin");
  std::string folders = getVariable("LD_LIBRARY_PATH");
  auto fileFor = [&](const std::string &key) -> std::string {
    size_t digest = std::hash<std::string>()(kind + folders + '\0' + key);
    return root / "commands" / std::to_string(digest);
  };
  std::string own = fileFor(program.identify());
  Fields command(own);
  if (command.empty()) {
    // Asking the harness is slow, and a test may link many programs. Those that
    // have no MLIR of their own, and load the same libraries, share an answer.
    std::string libraries = program.describeLibraries();
    bool isAlike =
        !libraries.empty() && !program.mentions(rules.getAll("sign"));
    std::string shared = isAlike ? fileFor(libraries) : own;
    if (access(shared.c_str(), F_OK))
      make({kind, program.getLastingPath(), folders, own, shared});
    command = Fields(access(own.c_str(), F_OK) ? shared : own);
  }
  if (!command.get("plain").empty())
    for (const char *tag : {"tool", "program", "word"})
      command.add(tag, program.path.native());
  return command;
}

bool Side::matches(std::string_view tag, const std::string &text) const {
  for (const std::string &pattern : rules.getAll(tag))
    if (!fnmatch(pattern.c_str(), text.c_str(), 0))
      return true;
  return false;
}

void Side::note(char kind, const std::string &text) const {
  Words setting = split(getVariable("MLIR_ENDIAN_WATCH"), " ");
  if (request.empty() || setting.empty())
    return;
  int log = open(setting.back().c_str(), O_WRONLY | O_APPEND | O_CREAT, 0600);
  writeAll(log, kind + (' ' + std::to_string(getpid())) + ' ' + text + '\n');
  close(log);
}
