"""A platform is a machine: its programs start, and its compiler makes more."""

from ..project.small_project import SmallProjectTest
from ..support import WIDE

#: starter HOW PROGRAM ARGV0 ARGS... starts a program by the C function HOW.
STARTER = r"""#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
  if (count == 1)
    return puts(words[0]) < 0;
  char *how = words[1], *program = words[2], *none[] = {0};
  int child, status = 1;
  if (!strcmp(how, "execve"))
    execve(program, words + 3, none);
  if (!strcmp(how, "execlp"))
    execlp(program, words[3], words[4], (char *)0);
  if (!strcmp(how, "fexecve"))
    fexecve(open(program, O_RDONLY | O_CLOEXEC), words + 3, environ);
  if (!strcmp(how, "spawn") && !posix_spawn(&child, program, 0, 0, words + 3, environ))
    waitpid(child, &status, 0);
  if (!strcmp(how, "system"))
    status = system(program);
  if (!strcmp(how, "popen"))
    status = pclose(popen(program, "w"));
  return status != 0;
}
"""

CMAKE = """find_package(MLIR REQUIRED CONFIG)
add_executable(starter starter.c)
add_executable(pun pun.c)
add_executable(own-tblgen sound.c)
add_custom_command(OUTPUT table.ir COMMAND $<TARGET_FILE:pun> > table.ir DEPENDS pun)
add_custom_target(table ALL DEPENDS table.ir)
include(ExternalProject)
ExternalProject_Add(part SOURCE_DIR "${CMAKE_SOURCE_DIR}/part" BINARY_DIR part
  INSTALL_COMMAND "")
"""

PART = """cmake_minimum_required(VERSION 3.21)
project(part C)
add_executable(part ../pun.c)
file(WRITE "${CMAKE_BINARY_DIR}/processor" ${CMAKE_SYSTEM_PROCESSOR})
"""

CONFIG = """import os, shlex, subprocess
pun = r"@PROJECT_BINARY_DIR@/bin/pun"
if b"t.a" in subprocess.check_output([pun]) and not os.system(shlex.quote(pun) + ">&-"):
    config.available_features.add("probed")
config.substitutions.append(("%llvm", r"@LLVM_TOOLS_BINARY_DIR@"))
config.substitutions.append(("%emulator", r"@CMAKE_CROSSCOMPILING_EMULATOR@".replace(
    ";", " ")))
"""

#: The path of a tool, which no config could have swapped for a launcher.
BY_PATH = "$(cat %build/tools.txt)"

CASES = {
    "path": ("%build/bin/pun", "DIVERGED"),
    "emulator": ("%emulator %build/bin/pun", "DIVERGED"),
    "link": ("ln -s %build/bin/starter %t && %t | grep -Fx %t", "PASS"),
    "tblgen": ("own-tblgen | grep module", "PASS"),
    "sub-build": ("%build/part/part", "DIVERGED"),
    "execve": ("starter execve %build/bin/pun pun", "DIVERGED"),
    "execlp": ("starter execlp pun pun", "DIVERGED"),
    "fexecve": ("starter fexecve %build/bin/pun pun", "DIVERGED"),
    "spawn": ("starter spawn %build/bin/starter other | grep -x other", "PASS"),
    "system": ("ln -s %build/bin/pun %t && starter system %t", "DIVERGED"),
    "popen": ("ln -s %build/bin/pun %t && starter popen %t", "DIVERGED"),
    "utility": ("starter execlp echo echo words | grep words", "PASS"),
    "repairs": (
        f"sh -c 'starter spawn {BY_PATH}/mlir-opt opt %s' | grep -F '[1, 2]'",
        "PASS",
    ),
    "argv0": (
        f"sh -c 'starter spawn {BY_PATH}/opt other --help' | grep 'USAGE: other'",
        "PASS",
    ),
    "cc": ("cc %S/../pun.c -o %t && %t", "DIVERGED"),
    "cache": ("ccache gcc -c %S/../pun.c -o %t.o && gcc %t.o -o %t && %t", "DIVERGED"),
    "clang": ("starter system '/usr/bin/clang %S/../pun.c -o %t' && %t", "DIVERGED"),
    "sound": ("/usr/bin/gcc %S/../sound.c -o %t && strip %t && %t", "PASS"),
    "target": (
        "clang --target=x86_64-linux-gnu %S/../sound.c -o %t"
        " && llvm-readelf -h %t | grep X86-64",
        "PASS",
    ),
}


class MachineTest(SmallProjectTest):
    def test_programs_start_and_are_compared_whoever_starts_them(self):
        files = {"starter.c": STARTER, "part/CMakeLists.txt": PART}
        for name, (command, _) in CASES.items():
            files[f"test/{name}.mlir"] = (
                f"// REQUIRES: probed\n// RUN: {command}\n{WIDE}"
            )
        tools = 'file(WRITE "${CMAKE_BINARY_DIR}/tools.txt" ${LLVM_TOOLS_BINARY_DIR})'
        self.folder = self.plain_folder
        self.project(CMAKE + tools, files, config=CONFIG, languages="C CXX")
        self.build()
        self.assertIn("t.a = 0", (self.folder / "out/s390x/table.ir").read_text())
        for side, processor in (("s390x", "s390x"), ("native", "x86_64")):
            found = (self.folder / "out" / side / "part/processor").read_text()
            self.assertEqual(found, processor)
        self.assertEqual(
            self.verdicts("--compare", "out/s390x/test", status=1),
            {f"{name}.mlir": verdict for name, (_, verdict) in CASES.items()},
            self.last.stdout,
        )
        # Each differs in what the program printed, and none failed to start.
        self.assertNotIn("but not on", self.last.stdout)
        words = ("starter", "spawn", "out/s390x/bin/pun", "pun")
        run = self.endian("run", "--platform=out/s390x", *words)
        self.assertIn("t.a = 0", run.stdout)
