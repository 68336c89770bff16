"""Warm emulation: commands behave as they do cold, and nothing outlives a run."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import textwrap
from pathlib import Path

import psutil

from mlir_endian.platform import platforms

from ..support import COMMAND, ROOT, WIDE, WIDE_TEST, CommandTest

#: Runs under lit, and prints what it sees of the tools.
PROBE = r"""
    cd "$(dirname "$0")"
    mlir-opt wide.mlir; echo "relative path: $?"
    mlir-opt --mlir-print-op-generic < wide.mlir; mlir-opt - < wide.mlir
    mlir-opt <(cat wide.mlir) 2>&1 | head -1
    echo '?' | mlir-opt; echo "error: $?"
    mlir-opt --no-such-flag; echo "bad flag: $?"
    mlir-opt --help-hidden; mlir-opt --version; mlir-opt --show-dialects
    mlir-translate --help; mlir-translate; echo "no translation: $?"
    for i in 1 2; do
      mlir-cpu-runner --entry-point-result=i32 program.mlir; echo "runner: $?"
      foo-opt --foo-double blobs.mlir | foo-translate --export-weights; echo
      foo-compile blobs.mlir; foo-compile --help; foo-compile a b
      pass-plugins-only values.mlir; pass-plugins-only --help
    done
    mlir-opt wide.mlir > /dev/full; echo "full disk: $?"
    echo 'llvm.func @f()' | mlir-translate --mlir-to-llvmir; echo "translate: $?"
    (umask 027; mlir-opt wide.mlir -o out; stat -c %a out; rm out)
    (echo '?' | LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt --test-pass-crash wide.mlir) \
      2>&1 | grep -c 'Stack dump without symbol names'
    LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt --test-pass-crash wide.mlir 2> /dev/null
    echo "crash: $?"
    MLIR_ENDIAN_KEEP_CODE=1 mlir-opt wide.mlir 2>&1 | grep -c 'cannot be repaired'
    mkfifo pipe; mlir-opt pipe & exec 9> pipe
    kill $!; wait $!; echo "terminated: $?"; rm pipe
"""


class WarmTest(CommandTest):
    def test_commands_look_the_same_warm_and_cold(self):
        self.write("wide.mlir", WIDE)
        for name, file in [
            ("blobs.mlir", "examples/foo-opt/test/blobs.mlir"),
            ("program.mlir", "test/Tools/runner-blob.mlir"),
            ("values.mlir", "test/Loader/pass-plugins-only.mlir"),
        ]:
            shutil.copy(ROOT / file, self.folder / name)
        build = platforms.load("s390x").endian_file()
        folders = f"{build}/examples/foo-opt/bin\n  {build}/test/bin"
        self.write("own.ini", f"[platform]\ninherit = s390x\ntool_dirs = {folders}\n")
        self.write("probe.sh", textwrap.dedent(PROBE))
        self.write("probe.td", "// RUN: bash %S/probe.sh > %S/seen 2>&1\n")
        seen = []
        for flags in [], ["--cold"]:
            self.endian("lit", "--platform=own.ini", *flags, "probe.td")
            lines = (self.folder / "seen").read_text().splitlines()
            # The shell names the process that crashed.
            seen.append([line for line in lines if "probe.sh: line" not in line])
        self.assertEqual(seen[0], seen[1])
        for line in (
            "relative path: 0",
            "error: 1",
            "640",
            "runner: 0",
            "10, 400",
            "5, 6",
            "crash: 134",
            "terminated: 143",
        ):
            self.assertIn(line, seen[0])

    def test_a_tool_stays_warm_by_any_path_and_with_any_variables(self):
        self.write("own/lit.local.cfg", "config.environment['LD_LIBRARY_PATH'] = '/x'")
        # A command that runs cold becomes the emulator; a warm one stays a client.
        self.write(
            "probe.sh",
            """
            mkfifo "$1"; "${TOOL:-mlir-opt}" "$1" & exec 9> "$1"
            cat /proc/$!/comm; exec 9>&-; wait; rm "$1"
            """,
        )
        probe = "bash %S/../probe.sh %t | grep"
        test = f"// RUN: {probe} warm-client\n// RUN: env LD_X=1 {probe} warm-client\n"
        llc = platforms.load("s390x").tool_dirs[0] / "llc"
        test += f"// RUN: env TOOL={llc} {probe} warm-client\n"
        self.write("own/a.mlir", test)
        (temporary := self.plain_folder / "a,b:c").mkdir()
        env = {"TMPDIR": str(temporary)}
        result = self.endian("lit", "--platform=s390x", ".", "-v", env=env)
        self.assertEqual(result.stdout.count("PASS: "), 1)

    def test_one_worker_serves_a_whole_recorded_suite(self):
        seen = self.plain_folder / "processes"
        # The error quotes the file, which starts with the process's number.
        test = f"// RUN: not mlir-opt /proc/self/stat 2>&1 | grep '^[0-9]' >> {seen}\n"
        for name in ("a/a.mlir", "a/b.mlir", "b/a.mlir"):
            self.write(name, test)
        self.endian("lit", "--platform=s390x", ".", "-j1", "-Dendian_digests=1")
        processes = [line.split()[0] for line in seen.read_text().splitlines()]
        self.assertEqual(processes, processes[:1] * 3)

    def test_diff_is_warm_and_explains_what_it_does_cold(self):
        self.write("wide.mlir", WIDE)
        qemu, *options = platforms.load("s390x").emulator
        # diff lets nothing write to a file, so the emulator counts into a pipe.
        counts, log = os.pipe()
        for end in (counts, log):
            self.addCleanup(os.close, end)
        pipe = f"/proc/{os.getpid()}/fd/{log}"
        self.write("qemu", f'#!/bin/sh\necho >> {pipe}\nexec "{qemu}" "$@"\n')
        (self.folder / "qemu").chmod(0o755)
        emulator = shlex.join([str(self.folder / "qemu"), *options])
        self.write("own.ini", f"[platform]\ninherit = s390x\nemulator = {emulator}\n")
        reports, starts = [], []
        for flags in [], ["--cold"]:
            words = ["--platform=own.ini", "--stock", *flags, "mlir-opt", "wide.mlir"]
            reports.append(self.endian("diff", *words, status=1).stdout)
            starts.append(len(os.read(counts, 4096)))
        self.assertIn("first stage: parsing", reports[0])
        self.assertEqual(reports[0], reports[1])
        # One worker has the stock tool, and one the tool with the plugin.
        self.assertEqual(starts[0], 2)
        self.assertGreater(starts[1], 2)

    def start_waiting_run(self, *lit_arguments):
        """Returns once a warm mlir-opt waits for `self.pipe`."""
        self.pipe = self.plain_folder / "pipe"
        os.mkfifo(self.pipe)
        self.write("a.mlir", f"// RUN: mlir-opt {self.pipe} | grep '1, 2'\n")
        self.write("b.mlir", WIDE_TEST)
        run = psutil.Popen(
            [*COMMAND, "lit", "--platform=s390x", ".", "-j1", *lit_arguments],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env={**os.environ, "TMPDIR": str(self.plain_folder)},
        )
        self.addCleanup(run.stdout.close)
        self.addCleanup(run.wait)
        self.addCleanup(lambda: run.poll() is None and run.kill())

        def find_worker():
            for process in psutil.process_iter():
                with contextlib.suppress(psutil.Error, OSError):
                    files = Path(f"/proc/{process.pid}/fd").iterdir()
                    if "qemu" in process.name() and any(map(self.pipe.samefile, files)):
                        self.worker, self.keeper = process, process.parent()
                        return True
            return False

        self.writer = self.pipe.open("r+b", buffering=0)
        self.addCleanup(self.writer.close)
        self.wait_until(find_worker)
        self.assertEqual(self.keeper.name(), "warm-client")
        self.processes = [*run.children(recursive=True), self.keeper, self.worker]
        return run

    def assert_all_end(self, processes):
        def has_ended(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_until(lambda: all(map(has_ended, processes)))

    def test_a_dead_keeper_means_cold_commands(self):
        run = self.start_waiting_run()
        (folder,) = self.plain_folder.glob("mlir-endian-*/*/warm-*")
        self.assertEqual(folder.parents[1].stat().st_mode & 0o777, 0o700)
        self.keeper.kill()
        self.assert_all_end([self.worker])
        self.writer.close()
        # The test may read its input once as it fails, and once more to pass.
        feed = ["sh", "-c", 'while :; do printf %s "$1" > "$0"; sleep 1; done']
        with subprocess.Popen([*feed, self.pipe, WIDE]) as feeder:
            output = run.communicate()[0]
            feeder.kill()
        self.assertEqual(run.returncode, 0, output)
        self.assertEqual(output.count("now runs cold"), 1, output)

    def test_a_timeout_ends_the_command_but_not_the_run(self):
        run = self.start_waiting_run("--timeout=8")
        self.assert_all_end([self.worker])
        output = run.communicate()[0]
        self.assertRegex(output, r"(?s)TIMEOUT: .*a\.mlir.*PASS: .*b\.mlir")
        self.assertNotIn("cold", output)

    def test_ctrl_c_leaves_nothing(self):
        run = self.start_waiting_run()
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(60), 130)
        self.assert_all_end(self.processes)
        self.assertEqual(list(self.plain_folder.glob("mlir-endian-*")), [])

    def test_workers_end_with_a_killed_run(self):
        run = self.start_waiting_run()
        run.kill()
        self.assert_all_end(self.processes)
        self.assertEqual(list(self.plain_folder.glob("mlir-endian-*")), [])
