//===- Recorder.cpp - Runs a platform's tool, and records the run ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// recorder LAUNCHER ARGS...
//
// This is the interpreter of each launcher. All that it needs follows from
// where the launcher lies, so that a test's environment changes nothing:
//
//   SANDBOX/SIDE/KIND/NAME            the launcher
//   SANDBOX/SIDE/commands/KIND-NAME   the tool's command line
//   SANDBOX/SIDE/commands/make        a program that writes a missing one
//   SANDBOX/now/request               what to record, if a test is running
//   SANDBOX/now/record/               where to put it
//
//===----------------------------------------------------------------------===//

#include "../Become.h"
#include "Fields.h"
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

using Words = std::vector<std::string>;

extern char **environ; // NOLINT: not every system declares it.

[[noreturn]] static void fail(const std::string &message) {
  writeAll(STDERR_FILENO, "mlir-endian: error: " + message + '\n');
  _exit(2);
}

static Fields findCommand(const fs::path &launcher, const std::string &kind) {
  fs::path commands = launcher.parent_path().parent_path() / "commands";
  std::string name = launcher.filename(), path = commands / (kind + '-' + name);
  if (access(path.c_str(), F_OK)) {
    if (pid_t maker = fork()) {
      waitpid(maker, nullptr, 0);
    } else {
      environ[0] = nullptr;
      become({commands / "make", kind, name});
    }
  }
  return Fields(path);
}

static std::string getVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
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
static void watchTool(const Fields &request, const std::string &log) {
  std::string host = request.get("host-watch");
  std::string own = getVariable("LD_PRELOAD");
  if (host.empty())
    return;
  setVariables(
      {"MLIR_ENDIAN_WATCH=" + request.get("kinds") + ' ' + host + ' ' + log,
       "LD_PRELOAD=" + preloading(host, own)},
      /*replaces=*/true);
  if (!request.get("emulated").empty()) {
    const std::string name = "LD_PRELOAD=";
    std::string changes = "QEMU_SET_ENV=";
    for (const std::string &entry : split(getVariable("QEMU_SET_ENV"), ",")) {
      if (entry.rfind(name, 0) != 0)
        changes += entry + ',';
      else if (entry != name + request.get("guest-watch"))
        own = entry.substr(name.size());
    }
    changes += name + preloading(request.get("guest-watch"), own);
    setVariables({changes}, /*replaces=*/true);
  }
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

int main(int argc, char **argv) {
  if (argc < 2)
    fail("the recorder is for the use of 'mlir-endian lit'");
  std::error_code error;
  fs::path launcher = fs::canonical(argv[1], error);
  fs::path now = launcher.parent_path().parent_path().parent_path() / "now";
  Fields request(now / "request"), record;
  std::string kind = request.get("kind");
  if (kind.empty())
    kind = launcher.parent_path().filename();
  Fields tool = findCommand(launcher, kind);
  if (tool.empty())
    fail(std::string(argv[1]) +
         " is not a launcher; link to one, do not copy it");

  Words arguments(argv + 2, argv + argc), command = tool.getAll("word");
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::string store = now / "record", start = getTime();
  std::string stem = store + '/' + start + '-' + std::to_string(getpid());
  std::string file = stem + ".run", log = stem + ".log";
  std::string refusal = tool.get("refusal");
  bool isRecorded = !request.empty() &&
                    !(tool.get("tool").empty() && request.get("all").empty());
  std::string folder = isRecorded ? request.get("state") : "";

  if (isRecorded) {
    record.add("launcher", launcher.native());
    record.add("tool", tool.get("tool"));
    record.add("refusal", refusal);
    record.add("folder", fs::current_path(error).native());
    for (const std::string &word : arguments)
      record.add("argument", word);
    for (char **entry = environ; *entry; ++entry)
      record.add("variable", *entry);
    if (!folder.empty())
      addLineage(record, request.get("harness"));
    if (!record.flushTo(file))
      fail("cannot write to " + store + ": " + std::strerror(errno));
    watchTool(request, log);
  }
  if (!refusal.empty())
    fail(refusal);
  setVariables(tool.getAll("set"), /*replaces=*/true);
  setVariables(tool.getAll("default"), /*replaces=*/false);
  if (kind != "stock")
    setVariables(request.getAll("repairs"), /*replaces=*/false);
  if (folder.empty())
    become(command);

  State before, after;
  before.addTree(folder);
  before.save("before", store, record);
  Elsewhere elsewhere(arguments, fs::canonical(now, error));
  before.awaitTick();

  Relay relay(stem, !request.get("terminal").empty());
  int status = relay.run([&] { become(command); },
                         !request.get("input").empty(), record);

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
