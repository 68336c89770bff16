//===- Toolchain.cpp - Gives a platform its compiler and binutils ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolchain.h"

#include <algorithm>
#include <fnmatch.h>
#include <optional>
#include <unistd.h>

using namespace mlir::endian;
using namespace mlir::endian::record;
namespace fs = std::filesystem;

/// Is set for what a compiler starts, which is for that compiler's own target.
static constexpr char insideName[] = "MLIR_ENDIAN_IN_COMPILER";

static bool fits(const std::string &text,
                 std::initializer_list<const char *> patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const char *each) {
    return !fnmatch(each, text.c_str(), 0);
  });
}

static bool hasOption(const Call &call,
                      std::initializer_list<const char *> patterns) {
  return std::any_of(
      call.words.begin() + 1, call.words.end(),
      [&](const std::string &word) { return fits(word, patterns); });
}

static std::string withoutVersion(const std::string &name) {
  size_t last = name.find_last_not_of("0123456789.");
  return last != std::string::npos && name[last] == '-' ? name.substr(0, last)
                                                        : name;
}

static bool isClang(const std::string &name) {
  return fits(withoutVersion(name), {"clang", "clang++", "clang-cpp"});
}

/// The cross tool that stands in for one of GNU's, such as gcc-12 or ld.
static std::string findCrossTool(const Side &side, std::string name) {
  // Debian's `cc` leads to x86_64-linux-gnu-gcc-12.
  if (size_t triple = name.find("-gnu-"); triple != std::string::npos)
    name.erase(0, triple + 5);
  std::string exact = side.rules.get("cross " + name);
  return exact.empty() ? side.rules.get("cross " + withoutVersion(name))
                       : exact;
}

static std::string searchPath(const std::string &name) {
  if (name.find('/') == std::string::npos)
    for (const std::string &folder : split(getVariable("PATH"), ":"))
      if (std::string path = folder + '/' + name; !access(path.c_str(), X_OK))
        return path;
  return name;
}

static Call withFlags(Call call, const Words &flags) {
  call.words.insert(call.words.begin() + 1, flags.begin(), flags.end());
  return call;
}

static std::optional<Call> findCrossCall(const Side &side, const Call &call) {
  std::error_code error;
  std::string name = fs::path(call.path).filename();
  std::string real = fs::canonical(call.path, error).filename();
  // A cache would file the platform's code under this machine's compiler.
  if (fits(name, {"ccache", "sccache", "distcc", "icecc"}) &&
      call.words.size() > 1)
    return findCrossCall(side, {searchPath(call.words[1]),
                                {call.words.begin() + 1, call.words.end()}});

  bool hasTriple =
      fits(withoutVersion(name), {"*-*-gcc", "*-*-[cg]++", "*-*-clang*"});
  std::string cross = findCrossTool(side, real);
  if (cross.empty())
    cross = findCrossTool(side, name);
  bool usesClang = isClang(name) || isClang(real);
  if (!hasTriple && !usesClang && cross.empty())
    return std::nullopt;
  setenv(insideName, "1", /*replace=*/true);
  if (hasTriple || fits(name, {"*-linux-*"}))
    return std::nullopt;

  Words flags = side.rules.getAll("compiler-flag");
  if (usesClang) {
    if (hasOption(call, {"--target*", "-target", "-cc1*"}))
      return std::nullopt;
    flags.push_back("--target=" + side.rules.get("triple"));
    return withFlags(call, flags);
  }
  Call result = {cross, call.words};
  result.words.front() = cross;
  if (fits(withoutVersion(cross), {"*-gcc", "*-g++", "*-cpp"}))
    return withFlags(result, flags);
  // These are how `as`, `ld` and `objcopy` are asked for x86's formats.
  if (hasOption(call, {"--32", "--64", "*elf_x86_64", "*elf_i386",
                       "*elf*-x86-64", "*elf32-i386"}))
    return std::nullopt;
  return result;
}

Call record::retarget(const Side &side, const Call &call) {
  if (side.rules.get("triple").empty() || std::getenv(insideName))
    return call;
  if (fits(call.path, {"*/uname", "*/arch"}))
    setenv("MLIR_ENDIAN_PROCESSOR",
           split(side.rules.get("triple"), "-").front().c_str(),
           /*replace=*/true);
  std::optional<Call> cross = findCrossCall(side, call);
  if (!cross)
    return call;
  if (access(searchPath(cross->path).c_str(), X_OK)) {
    // In a shell's words, which the harness does not take for a difference.
    writeAll(STDERR_FILENO, cross->path + ": command not found\n");
    _exit(127);
  }
  side.note('m', cross->path);
  for (size_t i = 1; i != call.words.size(); ++i)
    side.note('m', call.words[i]);
  return *cross;
}
