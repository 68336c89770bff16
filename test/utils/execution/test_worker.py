"""A warm worker: each command ends as it does cold, and leaves nothing behind."""

import functools
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from mlir_endian.execution import tools
from mlir_endian.options import Options
from mlir_endian.platform import platforms

from ..support import ROOT, CommandTest


class WorkerTest(CommandTest):
    """Runs Inputs/warm-probe.c through a client, and compares it with a cold run."""

    @classmethod
    def setUpClass(cls):
        sys.path.append(str(platforms.load("native").lit_dir))
        folder = tempfile.TemporaryDirectory(prefix="it's a ")
        cls.addClassCleanup(folder.cleanup)
        cls.built = Path(folder.name)
        cls.platform = cls.load_platform()
        cls.build_library(1)
        cls.source = ROOT / "test/utils/Inputs/warm-probe.c"
        link = ("-L.", "-lversion", "-lm", "-Wl,-rpath,$ORIGIN")
        cls.compile(cls.source, "-o", "probe", *link)
        cls.compile(cls.source, "-DPRELOAD", "-shared", "-fPIC", "-o", "preload.so")

    @classmethod
    def load_platform(cls):
        return platforms.load("s390x")

    @classmethod
    def compile(cls, *arguments):
        compiler = cls.platform.triple.split("-")[0] + "-linux-gnu-gcc"
        subprocess.run([compiler, *arguments], cwd=cls.built, check=True)

    @classmethod
    def build_library(cls, version):
        text = f"int libraryVersion(void) {{ return {version}; }}"
        (cls.built / "version.c").write_text(text)
        cls.compile("-shared", "-fPIC", "version.c", "-o", "libversion.so")

    def setUp(self):
        from mlir_endian.execution import warm

        super().setUp()
        self.servers = warm.WarmServers(self.platform, self.plain_folder)
        self.command = tools.command(
            self.platform, str(self.built / "probe"), Options()
        )

    def run_probe(self, argv, *arguments, env=None, **options):
        result = subprocess.run(
            [*argv, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env=env or {},
            timeout=120,
            **{"cwd": self.folder, **options},
        )
        return result.returncode, result.stdout, result.stderr

    def worker_id(self, **options):
        return self.run_probe(self.servers.wrap(self.command), "pid", **options)[1]

    def assert_as_cold(self, *arguments, **options):
        cold = self.run_probe(self.command.argv, *arguments, **options)
        warm = self.run_probe(self.servers.wrap(self.command), *arguments, **options)
        self.assertEqual(warm, cold)
        return cold

    def preload(self):
        """An environment with a library that replaces some of a worker's calls."""
        library = self.plain_folder / "preload.so"
        library.symlink_to(self.built / "preload.so")
        return {"QEMU_SET_ENV": f"LD_PRELOAD={library}", "KEPT": "1"}

    def test_nothing_of_one_command_reaches_the_next(self):
        first = self.worker_id()
        for end, status in ("return", 3), ("handler", 7), ("close", 3), ("return", 3):
            with self.subTest(end):
                seen = self.assert_as_cold(end, "", "a b")
                self.assertEqual(seen[0], status)
                self.assertRegex(seen[1], r"\A0 0 small large c 0 0\n")
        self.assertEqual(self.worker_id(), first)

    def test_a_command_that_cannot_be_undone_ends_its_worker(self):
        for end, status in [
            ("abort", -signal.SIGABRT),
            ("_exit", 4),
            ("thread", 3),
            ("exit-in-thread", 6),
            ("child", 3),
            ("limit", 3),
        ]:
            with self.subTest(end):
                self.assertEqual(self.assert_as_cold(end)[0], status)
                self.assertFalse(self.servers.has_worker(self.command))
        self.assertIsNone(self.servers.why_cold(self.command))

    def test_a_worker_undoes_what_a_command_changes(self):
        env = self.preload()
        first = self.worker_id(env=env)
        for change in (
            *("setenv", "putenv", "unsetenv", "clearenv", "chdir", "locale"),
            *("buffer", "atexit", "dlopen", "brk", "syscall", "flags", "pending"),
            *("ticks", "descriptors", "return"),
        ):
            with self.subTest(change):
                self.assertEqual(self.assert_as_cold(change, env=env)[0], 3)
                self.assertEqual(self.worker_id(env=env), first)

    def test_a_setting_of_the_kernel_does_not_reach_the_next_command(self):
        for change in (
            *("timer", "name", "dumpable", "reaper", "slack", "privileges"),
            *("personality", "scheduler", "session", "score", "no-files"),
        ):
            with self.subTest(change):
                self.assertEqual(self.assert_as_cold(change)[0], 3)
                self.assert_as_cold("return")

    def test_a_status_outlasts_a_worker_that_fails_to_clean_up(self):
        env = self.preload()
        for fate in "crash", "exit", "hang":
            with self.subTest(fate):
                self.assertEqual(self.assert_as_cold("fate", fate, env=env)[0], 3)
                self.assertFalse(self.servers.has_worker(self.command))
        self.assertIsNone(self.servers.why_cold(self.command))

    def test_a_thread_ends_with_its_command(self):
        self.run_probe(self.servers.wrap(self.command), "late-thread")
        self.assertFalse((self.folder / "late").exists())

    def test_a_limit_that_a_worker_would_use_up_means_a_cold_command(self):
        for kind, value in [
            (resource.RLIMIT_AS, 1500 << 20),
            (resource.RLIMIT_DATA, 1500 << 20),
            (resource.RLIMIT_CPU, 100),
            (resource.RLIMIT_FSIZE, 0),
            (resource.RLIMIT_NOFILE, 6),
            (resource.RLIMIT_NPROC, 1000),
            (resource.RLIMIT_STACK, 1 << 20),
        ]:
            with self.subTest(kind):
                limit = functools.partial(resource.setrlimit, kind, (value, value))
                self.assert_as_cold("allocate", preexec_fn=limit)
                self.assertFalse(self.servers.has_worker(self.command))
        self.assertEqual(self.worker_id(), self.worker_id())

    def test_a_commands_own_time_limit_counts_only_its_own_time(self):
        self.run_probe(self.servers.wrap(self.command), "spin", "2.2")
        self.assertEqual(self.assert_as_cold("limit-time", "0.1")[0], 2)
        seen = self.run_probe(self.servers.wrap(self.command), "limit-time", "20")
        self.assertEqual(seen[0], -signal.SIGXCPU)

    def test_a_callers_rarer_state_holds(self):
        def block(number):
            signal.pthread_sigmask(signal.SIG_BLOCK, [number])

        def leave_pending():
            block(signal.SIGHUP)
            signal.raise_signal(signal.SIGHUP)

        self.worker_id()
        for name, prepare in {
            "alarm": lambda: signal.alarm(1000),
            "pending": leave_pending,
            "real-time": lambda: block(signal.SIGRTMIN + 5),
            "scheduler": lambda: os.sched_setscheduler(
                0, os.SCHED_BATCH, os.sched_param(0)
            ),
            "score": lambda: Path("/proc/self/oom_score_adj").write_text("998"),
        }.items():
            with self.subTest(name):
                self.assert_as_cold(preexec_fn=prepare)

    def test_a_command_inherits_its_own_callers_state(self):
        def prepare():
            os.close(0)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])

        files = [os.open(self.write(f"{i}", "x" * i), os.O_RDONLY) for i in range(400)]
        for file in files:
            self.addCleanup(os.close, file)
        first = self.worker_id()
        seen = self.assert_as_cold(
            "x" * 100_000,
            env={"MLIR_ENDIAN_X": "1", "EMPTY": "", "LINES": "a\nb"},
            pass_fds=files[1:150] + files[200:],
            preexec_fn=prepare,
            umask=0o027,
            cwd=self.built,
        )
        self.assertIn(f"file {files[-1]}: 399\n", seen[1])
        self.assertEqual(self.worker_id(), first)

    def test_what_a_start_depends_on_gets_a_new_worker(self):
        def lower_limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))

        self.worker_id()
        self.assertIn("limit 99", self.assert_as_cold(preexec_fn=lower_limit)[1])
        self.assertIn("at start x", self.assert_as_cold(env={"AT_START": "x"})[1])
        self.assertIn("at start nothing", self.assert_as_cold()[1])
        self.build_library(2)
        self.assertIn("library 2", self.assert_as_cold()[1])
        self.assertIsNone(self.servers.why_cold(self.command))

    def test_qemus_changes_to_the_environment_hold(self):
        library = self.plain_folder / "own.so"
        library.symlink_to(self.built / "libversion.so")
        for change in (
            {"QEMU_UNSET_ENV": "LD_PRELOAD,A"},
            {"QEMU_SET_ENV": f"LD_PRELOAD={library},A=2"},
        ):
            env = {"LD_PRELOAD": "libm.so.6", "A": "1", **change}
            seen = self.assert_as_cold(env=env)[1]
            self.assertNotRegex(seen, "variable (A=1|LD_PRELOAD=libm)")
            self.assertEqual(self.worker_id(env=env), self.worker_id(env=env))

    def test_a_tool_that_cannot_be_served_runs_cold_and_doctor_says_why(self):
        static = ("-static", "-DSTATIC")
        self.compile(self.source, "version.c", *static, "-lm", "-o", "static")
        for tool, at_start, end, reason in [
            ("probe", "thread", "", "cold, because it starts a thread"),
            ("probe", "print", "", "standard stream before main: hello"),
            ("probe", "open", "", "opens or closes a file"),
            ("probe", "setenv", "", "variable ADDED is changed"),
            ("probe", "alarm", "", "or a timer before main"),
            ("probe", "", "_exit", "starts anew for each command"),
            ("static", "", "", "not linked dynamically"),
        ]:
            with self.subTest(reason):
                # A refusal holds for all commands that agree in such variables.
                env = {"AT_START": at_start, "MALLOC_KEY": at_start}
                self.assert_as_cold(env=env)
                doctor = ("doctor", "--platform=s390x", self.built / tool, end)
                # Its status is for the repairs, which the probe does not have.
                report = self.endian(*doctor, env=env, status=1).stdout
                self.assertRegex(report, f"warning +warm worker: .*{reason}")
