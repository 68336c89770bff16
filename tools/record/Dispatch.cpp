//===- Dispatch.cpp - Tells the platform's programs from others -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dispatch.h"

#include "../Become.h"
#include "Toolchain.h"

#include <algorithm>

using namespace mlir::endian;
using namespace mlir::endian::record;
namespace fs = std::filesystem;

[[noreturn]] static void runHere(const Call &call) {
  become(call.path, call.words);
}

/// For a program that the user has asked to run on this machine.
[[noreturn]] static void runAllowed(const Side &side, const Call &call) {
  side.note('a', call.path);
  runHere(call);
}

static bool isDeclared(const Side &side, const fs::path &path) {
  std::error_code error;
  return side.matches("host-tool", path.filename()) ||
         side.matches("host-tool", fs::canonical(path, error));
}

/// Whether this machine cannot run it.
static bool isForeign(const Side &side, const Program &program) {
  if (program.getProcessor().empty())
    return false;
  return program.getProcessor() == side.rules.get("foreign") ||
         program.isBigEndian() != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static bool isPython(const Side &side, const Program &program) {
  return !program.getProcessor().empty() &&
         side.matches("python", program.realPath.filename());
}

/// CMake and CTest put the platform's emulator before a program themselves.
static Call withoutStarter(const Side &side, const Call &call) {
  Words starter = side.rules.getAll("starter");
  std::error_code error;
  if (starter.empty() || call.words.size() <= starter.size() ||
      !std::equal(starter.begin() + 1, starter.end(), call.words.begin() + 1) ||
      !fs::equivalent(starter.front(), call.path, error))
    return call;
  Words words(call.words.begin() + starter.size(), call.words.end());
  return fs::exists(words.front(), error) ? Call{words.front(), words} : call;
}

static Tool makeTool(const Program &program, const Call &call, Fields command) {
  Tool tool;
  tool.name = program.path.filename();
  tool.command = std::move(command);
  tool.firstWord = call.words.front();
  tool.arguments.assign(call.words.begin() + 1, call.words.end());
  return tool;
}

/// Only a test's Python is the platform's, and not a build's or a config's.
static Tool dispatchPython(const Side &side, const Program &program,
                           const Call &call) {
  if (side.request.empty())
    runHere(call);
  if (isDeclared(side, call.path) ||
      (call.words.size() > 1 && isDeclared(side, call.words[1])))
    runAllowed(side, call);
  Tool tool = makeTool(program, call, {});
  if (std::string own = side.request.get("python"); !own.empty()) {
    tool.command = side.findCommand(Program(own));
    // Python finds its library from argv[0], or else from this variable.
    tool.firstWord.clear();
    unsetenv("PYTHONHOME");
  } else {
    for (const char *tag : {"tool", "program", "word"})
      tool.command.add(tag, call.path);
  }
  return tool;
}

static Tool dispatchElf(const Side &side, const Program &program,
                        const Call &call) {
  bool isInFolder = side.matches("own", program.path) ||
                    side.matches("own", program.realPath);
  // Such as FileCheck, which is this machine's by its path as by its name.
  fs::path standIn = side.root / "bin" / program.path.filename();
  std::error_code error;
  if (isInFolder && fs::is_symlink(standIn, error))
    runHere({standIn, call.words});
  if (isForeign(side, program))
    return makeTool(program, call, side.findCommand(program));
  if (isPython(side, program))
    return dispatchPython(side, program, call);
  if (!side.rules.get("foreign").empty()) {
    if (isDeclared(side, call.path))
      runAllowed(side, call);
    runHere(retarget(side, call));
  }

  // The platform has this machine's processor, so that tells nothing.
  bool isOwn = isInFolder || program.isNewerThan(side.getRun() / "request");
  if (!isOwn && side.matches("utility", program.realPath) &&
      !side.matches("no-utility", program.realPath))
    runHere(call);
  Fields command = side.findCommand(program);
  if (!isOwn && !command.get("plain").empty())
    runHere(call);
  return makeTool(program, call, command);
}

/// For a build system that chooses its own compilers, and whose sandbox lets no
/// command be written. What it has built has the repairs already.
[[noreturn]] static void startPlainly(const Side &side, const Call &call,
                                      Words emulator) {
  if (!isForeign(side, Program(call.path)))
    runHere(call);
  emulator.push_back(call.path);
  emulator.insert(emulator.end(), call.words.begin() + 1, call.words.end());
  become(emulator);
}

/// Names the program that this very process is on its way to become.
static constexpr const char *startingVariable = "MLIR_ENDIAN_STARTING";

static std::string describeStart(const std::string &program) {
  return std::to_string(getpid()) + ' ' + program;
}

void record::expectStartOf(const std::string &program) {
  setenv(startingVariable, describeStart(program).c_str(), /*replace=*/1);
}

Tool record::dispatch(const Side &side, Call call) {
  if (Words emulator = side.rules.getAll("plain-starter"); !emulator.empty())
    startPlainly(side, call, emulator);
  const char *expected = std::getenv(startingVariable);
  // A tool keeps its clock when its wrapper starts it, even through a loader.
  auto isExpected = [&](const std::string &path) {
    return expected && expected == describeStart(path);
  };
  std::string step = side.request.get("clock");
  if (!step.empty() &&
      std::any_of(call.words.begin(), call.words.end(), isExpected))
    setenv("MLIR_ENDIAN_CLOCK", step.c_str(), /*replace=*/1);
  if (isExpected(call.path)) {
    unsetenv(startingVariable);
    runHere(call);
  }
  if (side.matches("permitted", call.path))
    runAllowed(side, call);
  call = withoutStarter(side, call);
  if (call.path.find('/') == std::string::npos)
    call.path.insert(0, "./");
  // An emulated program sees the platform's files over this machine's.
  if (access(call.path.c_str(), F_OK))
    call.path = side.rules.get("sysroot") + call.path;

  Program program(call.path);
  Words words = program.getInterpreter();
  if (words.empty() && program.getProcessor().empty())
    runHere(call);
  Program file(words.empty() ? call.path : words.front());
  if (!words.empty()) {
    if (!isForeign(side, file) && !isPython(side, file))
      runHere(call);
    words.push_back(call.path);
    words.insert(words.end(), call.words.begin() + 1, call.words.end());
    call = {words.front(), words};
  }
  Tool tool = dispatchElf(side, file, call);
  if (isPython(side, file)) {
    // Each side may have another name for it.
    tool.name = "python3";
    tool.command.add("set", "PYTHONDONTWRITEBYTECODE=1");
  }
  return tool;
}
