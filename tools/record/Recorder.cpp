//===- Recorder.cpp - Runs a platform's tool, and records the run ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// recorder LAUNCHER ARGS...
//   Runs the tool of a launcher, whose interpreter this is.
// recorder --start SIDE PROGRAM ARGV0 ARGS...
//   Starts any program as the platform would. tools/watch asks for this.
// recorder --as-is PROGRAM ARGS...
//   Starts a program without that.
//
//===----------------------------------------------------------------------===//

#include "../Become.h"
#include "Dispatch.h"
#include "Relay.h"
#include "State.h"

#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <set>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir::endian;
using namespace mlir::endian::record;
namespace fs = std::filesystem;

extern char **environ; // NOLINT: not every system declares it.

[[noreturn]] static void fail(const std::string &message) {
  writeAll(STDERR_FILENO, "mlir-endian: error: " + message + '\n');
  _exit(2);
}

static void setVariables(const Words &entries, bool replaces) {
  for (const std::string &entry : entries) {
    size_t equals = entry.find('=');
    setenv(entry.substr(0, equals).c_str(), &entry[equals + 1], replaces);
  }
}

/// Puts `library` in place of any copy of tools/watch in a list to preload.
static std::string preloading(std::string library, const std::string &list) {
  for (const std::string &path : split(list, ": "))
    if (path.find("EndianWatch.so") == std::string::npos)
      library += (library.empty() ? "" : ":") + path;
  return library;
}

/// Has the tool log what it does, as tools/watch describes.
static void watchTool(const Side &side, const std::string &log) {
  std::string host = side.rules.get("host-watch");
  std::string guest = side.rules.get("guest-watch");
  std::string own = getVariable("LD_PRELOAD");
  if (host.empty())
    return;
  setVariables({"MLIR_ENDIAN_WATCH=" + side.request.get("events") + ' ' + host +
                    ' ' + side.root.native() + ' ' + log,
                "LD_PRELOAD=" + preloading(host, own)},
               /*replaces=*/true);
  if (!side.rules.get("emulated").empty()) {
    const std::string name = "LD_PRELOAD=";
    std::string changes = "QEMU_SET_ENV=";
    for (const std::string &entry : split(getVariable("QEMU_SET_ENV"), ",")) {
      if (entry.rfind(name, 0) != 0)
        changes += entry + ',';
      else if (entry != name + guest)
        own = entry.substr(name.size());
    }
    changes += name + preloading(guest, own);
    setVariables({changes}, /*replaces=*/true);
  }
}

/// Has tools/watch give the tool, but not its emulator, the requested clock.
static void setClock(const Side &side) {
  std::string step = side.request.get("clock");
  if (step.empty() || side.rules.get("host-watch").empty())
    return;
  std::string entry = "MLIR_ENDIAN_CLOCK=" + step;
  if (!side.rules.get("emulated").empty())
    entry = "QEMU_SET_ENV=" + entry + ',' + getVariable("QEMU_SET_ENV");
  setVariables({entry}, /*replaces=*/true);
}

/// Runs a tool's `command`, so that the tool has the argv[0] that it was given.
[[noreturn]] static void becomeTool(const Side &side, const Tool &tool,
                                    Words command) {
  std::string first = command.front(), program = tool.command.get("program");
  if (first != program && side.rules.get("emulated").empty())
    expectStartOf(program);
  if (tool.firstWord.empty() || tool.firstWord == program)
    become(command);
  if (first == program) {
    command.front() = tool.firstWord;
  } else if (!side.rules.get("emulated").empty()) {
    std::string hidden = getVariable("QEMU_UNSET_ENV");
    if (hidden.find("QEMU_ARGV0") == std::string::npos)
      hidden += hidden.empty() ? "QEMU_ARGV0" : ",QEMU_ARGV0";
    setVariables({"QEMU_ARGV0=" + tool.firstWord, "QEMU_UNSET_ENV=" + hidden},
                 /*replaces=*/true);
  }
  become(first, command);
}

static std::string getTime() {
  auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::to_string(std::chrono::nanoseconds(time).count());
}

/// Says when this process and each of its ancestors was born. Commands that run
/// at one time reach us in any order, but their shell made them in the test's.
static void addLineage(Fields &record, const std::string &harness) {
  for (std::string process = std::to_string(getpid()); process != harness;) {
    std::string text = readFile("/proc/" + process + "/stat");
    // The program's name comes in brackets, and may hold any character.
    Words fields = split(text.substr(text.rfind(')') + 1), " ");
    if (fields.size() < 20) {
      record.add("orphan", "");
      return;
    }
    record.add("born", fields[19] + ' ' + process);
    process = fields[1];
  }
}

/// Where `path` leads, or nothing if that is within `folder`.
static std::string resolveOutside(const std::string &path,
                                  const std::string &folder) {
  std::error_code error;
  std::string real = fs::weakly_canonical(fs::absolute(path, error), error);
  return real.rfind(folder + '/', 0) == 0 ? "" : real;
}

/// Each word, and each part of one, may name a file.
static std::set<std::string> findNamed(const Words &arguments,
                                       const std::string &folder) {
  std::set<std::string> paths;
  for (const std::string &word : arguments) {
    Words parts = split(word, "=, {}()'\"");
    parts.insert(parts.end(), {word, word.substr(word.find('=') + 1)});
    for (const std::string &part : parts)
      if (!part.empty() && part[0] != '-')
        paths.insert(resolveOutside(part, folder));
  }
  return paths;
}

namespace {
/// The files outside the test's folder that there is reason to look at.
class Elsewhere {
public:
  Elsewhere(const Words &arguments, const std::string &folder)
      : folder(folder), named(findNamed(arguments, folder)) {
    std::error_code error;
    for (auto path = named.begin(); path != named.end();) {
      before.addFile(*path);
      // A folder that exists may be all of a project's sources.
      path = fs::is_directory(*path, error) ? named.erase(path) : ++path;
    }
  }

  /// Adds those that have changed, or that the tool's `log` says it wrote.
  void addWritten(State &state, const std::string &log) const {
    State after;
    for (const std::string &path : named)
      after.addTree(path);
    for (const std::string &line : split(readFile(log), "\n"))
      if (line[0] == 'w')
        after.addTree(resolveOutside(&line[line.find(' ', 2) + 1], folder));
    for (const auto &[path, file] : after.files)
      if ((S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode)) &&
          path.rfind("/proc/", 0) != 0 && !after.agreesWith(before, path))
        state.files[path] = file;
  }

private:
  std::string folder;
  std::set<std::string> named;
  State before;
};
} // namespace

[[noreturn]] static void run(const Side &side, const Tool &tool) {
  const Fields &request = side.request;
  const Words &arguments = tool.arguments;
  Words command = tool.command.getAll("word");
  std::string program = tool.command.get("tool");
  // What this is only shows as it starts: a script may be Python's, say.
  if (program.empty() && !command.empty())
    command.insert(command.begin(), {side.root / "recorder", "--start",
                                     side.root, command.front()});
  command.insert(command.end(), arguments.begin(), arguments.end());

  std::error_code error;
  fs::path now = side.getRun();
  std::string store = now / "record", start = getTime();
  std::string stem = store + '/' + start + '-' + std::to_string(getpid());
  std::string file = stem + ".run", log = stem + ".log";
  std::string refusal = tool.command.get("refusal");
  bool isRecorded =
      !request.empty() && !(program.empty() && request.get("scripts").empty());
  std::string folder = isRecorded ? request.get("state") : "";

  Fields record;
  if (isRecorded) {
    record.add("launcher", (side.root / tool.kind / tool.name).native());
    record.add("tool", program);
    record.add("refusal", refusal);
    record.add("folder", fs::current_path(error).native());
    for (const std::string &word : tool.command.getAll("word"))
      record.add("word", word);
    for (const std::string &word : arguments)
      record.add("argument", word);
    for (char **entry = environ; *entry; ++entry)
      record.add("variable", *entry);
    if (!folder.empty())
      addLineage(record, request.get("harness"));
    if (!record.flushTo(file))
      fail("cannot write to " + store + ": " + std::strerror(errno));
  }
  if (isRecorded || request.empty())
    watchTool(side, isRecorded ? log : "/dev/null");
  if (!refusal.empty())
    fail(refusal);
  setVariables(tool.command.getAll("set"), /*replaces=*/true);
  setVariables(tool.command.getAll("default"), /*replaces=*/false);
  if (side.chooseKind(tool.kind) != "stock")
    setVariables(request.getAll("repairs"), /*replaces=*/false);
  if (folder.empty())
    becomeTool(side, tool, command);

  State before, after;
  before.addTree(folder);
  before.save("before", store, record);
  Elsewhere elsewhere(arguments, fs::canonical(now, error));
  before.awaitTick();

  Relay relay(stem, !request.get("terminal").empty());
  int status = relay.run(
      [&] {
        setClock(side);
        becomeTool(side, tool, command);
      },
      !request.get("stdin").empty(), record);

  record.add("ended", getTime());
  after.addTree(folder);
  elsewhere.addWritten(after, log);
  after.save("after", store, record);
  for (const auto &[path, each] : after.files)
    if (relay.accountsFor(each))
      record.add("relayed", path);
  record.add("status", std::to_string(WIFEXITED(status) ? WEXITSTATUS(status)
                                                        : -WTERMSIG(status)));
  record.flushTo(file);
  endWith(status);
}

int main(int argc, char **argv) {
  // A tool may have started us, and its clock is not for our records.
  unsetenv("MLIR_ENDIAN_CLOCK");
  Words words(argv + 1, argv + argc);
  if (words.empty())
    fail("the recorder is for the use of 'mlir-endian lit'");
  if (words[0] == "--as-is" && words.size() > 1)
    become({words.begin() + 1, words.end()});
  if (words[0] == "--start" && words.size() > 3) {
    Side side(words[1]);
    Tool tool = dispatch(side, {words[2], {words.begin() + 3, words.end()}});
    if (tool.command.empty())
      fail("cannot work out how to run " + words[2]);
    run(side, tool);
  }

  std::error_code error;
  fs::path launcher = fs::canonical(words[0], error);
  Side side(launcher.parent_path().parent_path());
  Tool tool;
  tool.kind = launcher.parent_path().filename();
  tool.name = launcher.filename();
  tool.command = side.findCommand(tool.kind, tool.name);
  tool.arguments.assign(words.begin() + 1, words.end());
  if (tool.command.empty())
    fail(words[0] + " is not a launcher; link to one, do not copy it");
  run(side, tool);
}
