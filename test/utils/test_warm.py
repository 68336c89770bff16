"""Warm emulation: commands behave as they do cold, and nothing outlives a run."""

import os
import signal
import subprocess
import textwrap

import psutil
from support import COMMAND, WIDE, WIDE_TEST, CommandTest

#: Runs under lit, and prints what it sees of the tools.
PROBE = r"""
    cd "$(dirname "$0")"
    mlir-opt wide.mlir; echo "relative path: $?"
    mlir-opt --mlir-print-op-generic < wide.mlir; mlir-opt - < wide.mlir
    mlir-opt <(cat wide.mlir) 2>&1 | head -1
    echo '?' | mlir-opt; echo "error: $?"
    mlir-opt --no-such-flag; echo "bad flag: $?"
    mlir-opt --help | head -3
    mlir-opt wide.mlir > /dev/full; echo "full disk: $?"
    echo 'llvm.func @f()' | mlir-translate --mlir-to-llvmir; echo "translate: $?"
    (umask 027; mlir-opt wide.mlir -o out; stat -c %a out; rm out)
    (echo '?' | LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt --test-pass-crash wide.mlir) \
      2>&1 | grep -c 'Stack dump without symbol names'
    LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt --test-pass-crash wide.mlir 2> /dev/null
    echo "crash: $?"
    MLIR_ENDIAN_KEEP_CODE=1 mlir-opt wide.mlir 2>&1 | grep -c 'cannot be repaired'
    sleep 5 | timeout --preserve-status 4 mlir-opt; echo "terminated: $?"
"""


class WarmTest(CommandTest):
    def test_commands_look_the_same_warm_and_cold(self):
        self.write("wide.mlir", WIDE)
        self.write("probe.sh", textwrap.dedent(PROBE))
        self.write("probe.td", "// RUN: bash %S/probe.sh > %S/seen 2>&1\n")
        seen = []
        for flags in [], ["--cold"]:
            self.endian("lit", "--platform=s390x", *flags, "probe.td")
            lines = (self.folder / "seen").read_text().splitlines()
            # The shell names the process that crashed.
            seen.append([line for line in lines if "probe.sh: line" not in line])
        self.assertEqual(seen[0], seen[1])
        for line in (
            "relative path: 0",
            "error: 1",
            "640",
            "crash: 134",
            "terminated: 143",
        ):
            self.assertIn(line, seen[0])

    def test_a_suite_with_its_own_library_path_stays_warm(self):
        self.write("own/lit.local.cfg", "config.environment['LD_LIBRARY_PATH'] = '/x'")
        # A command that runs cold becomes the emulator; a warm one stays a client.
        self.write(
            "probe.sh",
            """
            mkfifo "$1"; mlir-opt "$1" & exec 9> "$1"
            cat /proc/$!/comm; exec 9>&-; wait; rm "$1"
            """,
        )
        probe = "bash %S/../probe.sh %t | grep"
        test = f"// RUN: {probe} warm-client\n// RUN: env LD_X=1 {probe} qemu\n"
        self.write("own/a.mlir", test)
        self.write("usual/a.mlir", test)
        result = self.endian("lit", "--platform=s390x", ".", "-v")
        self.assertEqual(result.stdout.count("PASS: "), 2)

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

        def find_server():
            clients = [p for p in run.children(True) if str(self.pipe) in p.cmdline()]
            servers = [p for p in run.children() if "qemu" in p.name() and p.children()]
            self.server = servers[0] if clients and servers else None
            return self.server

        def is_waiting():
            try:
                return find_server()
            except psutil.NoSuchProcess:
                return False

        self.wait_until(is_waiting)
        return run

    def assert_all_end(self, processes):
        def has_ended(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_until(lambda: all(map(has_ended, processes)))

    def test_a_dead_server_means_cold_commands(self):
        run = self.start_waiting_run()
        (socket,) = self.plain_folder.glob("mlir-endian-*/*/warm0")
        self.assertEqual(socket.parents[1].stat().st_mode & 0o777, 0o700)
        commands = self.server.children()
        self.server.kill()
        self.assert_all_end(commands)
        # The test may read its input once as it fails, and once more to pass.
        feed = ["sh", "-c", 'while :; do printf %s "$1" > "$0"; sleep 1; done']
        with subprocess.Popen([*feed, self.pipe, WIDE]) as feeder:
            output = run.communicate()[0]
            feeder.kill()
        self.assertEqual(run.returncode, 0, output)
        self.assertEqual(output.count("going on cold"), 1, output)

    def test_a_timeout_ends_the_command_but_not_the_server(self):
        run = self.start_waiting_run("--timeout=15")
        output = run.communicate()[0]
        self.assertRegex(output, r"(?s)TIMEOUT: .*a\.mlir.*PASS: .*b\.mlir")
        self.assertNotIn("cold", output)

    def test_ctrl_c_leaves_nothing(self):
        run = self.start_waiting_run()
        processes = run.children(recursive=True)
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(60), 130)
        self.assert_all_end(processes)
        self.assertEqual(list(self.plain_folder.glob("mlir-endian-*")), [])

    def test_the_server_ends_with_a_killed_run(self):
        run = self.start_waiting_run()
        processes = run.children(recursive=True)
        run.kill()
        self.assert_all_end(processes)
        self.assertEqual(list(self.plain_folder.glob("mlir-endian-*")), [])
