"""A platform that is ready to run commands, with a launcher for each of its tools."""

from __future__ import annotations

import dataclasses
import functools
import os
import pickle
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..errors import UserError
from ..options import Options
from ..platform import elf, locations, platforms, programs
from ..platform.platforms import Platform
from . import launchers, rules, scratch, tools, watch
from .warm import WarmServers

#: These check, cut up or generate text, so they run on this machine, unemulated.
HOST_TOOLS = (
    "FileCheck",
    "count",
    "not",
    "split-file",
    "*-tblgen",
    "*-ods-yaml-gen",
    "*-pdll",
    "*-pdll-lsp-server",
    "*-to-irdl",
    "mlir-irdl-to-cpp",
    "mlir-rewrite",
)

#: The folders of launchers. `bin` follows the options, and `stock` has no repairs.
KINDS = ("bin", "stock")

#: Windows is little-endian and needs no repairs, so its tools run as they are.
HAS_LAUNCHERS = os.name != "nt"

_ENDINGS = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM")

RECORDER = ("libexec", "mlir-endian", "recorder")

#: Those that this process has made or read, by their roots.
_machines: dict[Path, Machine] = {}


def _list_programs(folders: Sequence[Path]) -> dict[str, Path]:
    """By name. The first folder to have a name wins."""
    found: dict[str, Path] = {}
    for folder in folders:
        for file in folder.glob("*"):
            if file.is_file() and file.name not in locations.COMMAND_NAMES:
                found.setdefault(file.name, file)
    return found


class Machine:
    """The folder `root`, which the recorder reads:

    bin/NAME, stock/NAME   a tool's launchers
    recorder               starts any other program, for tools/watch
    commands/rules         which of those are the platform's
    commands/KIND-NAME     what a launcher runs
    commands/NUMBER        what to run for a program that is started by its path
    commands/make          writes a command when it is first needed, since that
                           means reading the tool and its libraries
    """

    def __init__(self, platform: Platform, options: Options) -> None:
        self.platform, self.options = tools.with_options(platform, options), options
        self.root = scratch.new_folder(platform.name)
        self.bin, self.stock_bin = (self.root / kind for kind in KINDS)
        self.commands = self.root / "commands"
        for folder in (self.bin, self.stock_bin, self.commands):
            folder.mkdir()
        #: The platform's `library_dir`, spelled so that a RUN line can hold it.
        self.libraries = platform.library_dir and scratch.plain_path(
            platform.library_dir
        )
        #: The platform's tools by name, with None for each that it lacks.
        self.tools: dict[str, Path | None] = {}
        #: What else `bin` has, which runs as it is.
        self.host_files: dict[str, Path] = {}
        is_warm = platform.emulator and not options.cold
        self.servers = WarmServers(platform, self.root) if is_warm else None
        #: None if that is whichever Python a test names.
        self.python = tools.find_python(self.platform)
        self.has_recorder = False
        self.watch = watch.Watch(None, None)
        self._environment = dict(os.environ)
        if HAS_LAUNCHERS:
            self._set_up_recorder()
            self._add_own_tools()
        self._save()

    def __reduce__(self) -> tuple[object, ...]:
        """lit copies and pickles its configs, which must still mean this machine."""
        return load, (self.root,)

    def _save(self) -> None:
        _machines[self.root] = self
        (self.commands / "machine").write_bytes(pickle.dumps(vars(self)))

    def _set_up_recorder(self) -> None:
        found = platforms.find_built(self.platform, *RECORDER, may_emulate=True)
        if not found:
            return
        self.has_recorder = True
        build, file = found
        recorder = self.root / "recorder"
        if build.emulator or (build.loader and elf.dependencies(file).libraries):
            launchers.write(self.root, recorder.name, [*build.starter, str(file)])
        else:
            recorder.symlink_to(file)
            # Only here: tools/watch would hand the script above back to itself.
            self.watch = watch.Watch.set_up(build, self.platform, self.root)
        watching = {
            "host-watch": self.watch.host,
            "guest-watch": self.watch.guest,
            "emulated": self.watch.is_emulated,
        }
        fields = [(tag, value) for tag, value in watching.items() if value]
        launchers.write_fields(
            self.commands / "rules", [*fields, *rules.of(self.platform, recorder)]
        )
        make = [*launchers.calling(make_command), str(self.root)]
        launchers.write(self.commands, "make", make)
        (self.root / "launcher").write_bytes(b"#!%s\n" % bytes(recorder))
        (self.root / "launcher").chmod(0o500)

    def _add_own_tools(self) -> None:
        for name, file in _list_programs(self.platform.host_tool_dirs).items():
            if programs.is_named(file, HOST_TOOLS):
                self._add_as_it_is(name, file)
        for name, file in _list_programs(tools.tool_dirs(self.platform)).items():
            if self._has(name):
                continue
            if self._is_declared(file) or self._is_host_tool(file):
                self._add_as_it_is(name, file)
            else:
                self._add(name, file)

    def environment(self, given: Mapping[str, str]) -> dict[str, str]:
        """`given`, for processes outside any run that start the platform's programs."""
        return {**given, **self.watch.variables(given, self.root, Path(os.devnull), "")}

    @property
    def as_it_is(self) -> list[str]:
        """The words that start a program of this machine's with nothing added."""
        return [str(self.root / "recorder"), "--as-is"] if self.watch.host else []

    @property
    def search_path(self) -> list[Path]:
        """The folders that go first on a test's PATH."""
        return [self.bin] if HAS_LAUNCHERS else [*self.platform.tool_dirs, self.bin]

    def require_recorder(self) -> Path:
        if not HAS_LAUNCHERS:
            raise UserError("comparing needs a POSIX system; on Windows, use WSL")
        if not self.has_recorder:
            raise UserError(
                f"no build for this machine has {'/'.join(RECORDER)}; "
                "build mlir-endian again, or run 'mlir-endian setup native'"
            )
        return (self.root / "recorder").resolve()

    def require_file_check(self) -> Path:
        folders = [*map(str, self.search_path), *os.get_exec_path()]
        if found := shutil.which("FileCheck", path=os.pathsep.join(folders)):
            return Path(found).resolve()
        file = self.platform.file
        raise UserError(f"cannot find FileCheck; set host_tool_dirs in {file}")

    def adopt(self, file: Path) -> Path | None:
        """The launcher that stands in for a tool of the suite's own build."""
        name = file.name
        is_free = not self._has(name) or self.tools.get(name, file) is None
        if self._is_declared(file) or (is_free and self._is_host_tool(file)):
            return None
        if is_free and self._is_own(file):
            if self.platform.emulator or self._has_mlir(file):
                self._add(name, file)
        elif not self._has(name) and self._is_for_another_platform(file):
            self._refuse(name, file)
        if is_free and name in self.tools:
            self._save()
        return self.bin / name if self._has(name) else None

    def adopt_folder(self, folder: Path) -> None:
        """Makes `bin` stand in for a whole folder of the suite's own build."""
        for file in folder.iterdir():
            is_program = file.is_file() and os.access(file, os.X_OK)
            if not (is_program and self.adopt(file)) and not self._has(file.name):
                self._add_as_it_is(file.name, file)
        self._save()

    def name_for(self, tool: str) -> str:
        """The launcher for a tool's name or path. Raises UserError for a bad tool."""
        file = self.tools.get(tool) or tools.find(self.platform, tool)
        tools.command(self.platform, str(file), self.options)
        name = next((name for name, own in self.tools.items() if own == file), None)
        if name is None:
            # Its own name may be that of a tool which it calls.
            name = f"{len(self.tools)}-{file.name}"
            self._add(name, file)
            self._save()
        return name

    def call(self, tool: str, words: Sequence[str]) -> int:
        """Runs a tool as this process's own work, unrecorded, and gives its status."""
        variables = self.environment(os.environ)
        if not HAS_LAUNCHERS:
            command = tools.command(self.platform, tool, self.options)
            argv, variables = command.argv, variables | command.env
        else:
            argv = [str(self.bin / (name := self.name_for(tool)))]
            self.command_of("bin", name)
        variables["PATH"] = os.pathsep.join([str(self.bin), *os.get_exec_path()])
        variables[scratch.RUN_VARIABLE] = str(scratch.root())
        with subprocess.Popen([*argv, *words], env=variables, close_fds=False) as child:
            # The tool decides what each of these means.
            for kind in signal.Signals:
                if kind.name in _ENDINGS:
                    signal.signal(kind, lambda number, _: child.send_signal(number))
            return child.wait()

    def _has(self, name: str) -> bool:
        return name in self.tools or name in self.host_files

    def _has_mlir(self, file: Path) -> bool:
        return programs.examine(self.platform, file).contains_mlir

    def _is_declared(self, file: Path) -> bool:
        """--host-tool never displaces a program that the platform can run."""
        is_named = programs.is_named(file, self.platform.host_tools)
        return is_named and not self._is_own(file)

    def _is_host_tool(self, file: Path) -> bool:
        """A project's own TableGen is none, if the platform lists its host tools."""
        lists_them = self.platform.emulator or self.platform.host_tool_dirs
        is_tool = lists_them and self._is_own(file)
        return programs.is_named(file, HOST_TOOLS) and not is_tool

    def _is_for_another_platform(self, file: Path) -> bool:
        """Running such a file as it is would test the wrong platform, or not work."""
        processor = programs.processor_of(file)
        return bool(processor) and (processor != programs.HERE or self._has_mlir(file))

    def _is_own(self, file: Path) -> bool:
        processor = programs.processor_of(file)
        return bool(processor) and processor == programs.platform_processor(
            self.platform
        )

    def _add_as_it_is(self, name: str, file: Path) -> None:
        self.host_files[name] = file
        (self.bin / name).symlink_to(file.absolute())

    def _refuse(self, name: str, file: Path) -> None:
        """Only the tests that use this tool are to fail."""
        message = (
            f"platform '{self.platform.name}' has no tool '{name}': "
            f"{tools.wrong_processor(file, self.platform)}"
        )
        if programs.processor_of(file) == programs.HERE:
            message += f", or let it run on this machine with --host-tool={name}"
        for kind in KINDS:
            fields = [("tool", file), ("refusal", message)]
            launchers.write_fields(self.commands / f"{kind}-{name}", fields)
        self._add(name, None)

    def _add(self, name: str, file: Path | None) -> None:
        is_new = name not in self.tools
        self.tools[name] = file
        for kind in KINDS:
            if file and not is_new:
                (self.commands / f"{kind}-{name}").unlink()
            if not self.has_recorder:
                command = self.command_of(kind, name)
                launchers.write_unrecorded(self.root / kind, name, command)
            elif is_new:
                os.link(self.root / "launcher", self.root / kind / name)

    def prepare_tools_in(self, script: str) -> None:
        """Spares the recorder the start of a Python for each tool that is named."""
        for stock_folder, name in set(re.findall(r"(/stock/)?([\w.+-]+)", script)):
            if name in self.tools:
                self.command_of("stock" if stock_folder else "bin", name)

    def command_of(self, kind: str, name: str) -> dict[str, list[str]]:
        """What a launcher runs, which is written down for the recorder too."""
        file = self.commands / f"{kind}-{name}"
        if (tool := self.tools[name]) and not file.exists():
            launchers.write_fields(file, self._launcher_fields(kind, tool))
        return launchers.read_fields(file)

    def _command(self, kind: str, file: Path) -> tools.Command:
        options = self.options
        if kind == "stock":
            options = dataclasses.replace(options, stock=True)
        return tools.command(self.platform, str(file), options)

    def _launcher_fields(self, kind: str, file: Path) -> list[tuple[str, object]]:
        try:
            command = self._command(kind, file)
        except (UserError, OSError) as error:
            # A test's LD_LIBRARY_PATH may find it, so this one starts as by its path.
            if isinstance(error, tools.MissingLibraryError) and self.has_recorder:
                return [("word", file)]
            return [("tool", file), ("refusal", error)]
        # A script is no tool of the platform's, though it may call some.
        if programs.is_script(file):
            return [*self._fields_of(command)]
        return [("tool", file), *self._fields_of(command)]

    def _fields_of(self, command: tools.Command) -> Iterator[tuple[str, object]]:
        words = self.servers.wrap(command) if self.servers else command.argv
        if command.route:
            words[len(command.route) : len(command.route)] = self.as_it_is
        yield "program", command.program
        yield from (("word", word) for word in words)
        yield from self._variables_of(command)

    def _variables_of(self, command: tools.Command) -> Iterator[tuple[str, object]]:
        for name, value in command.env.items():
            yield "set", f"{name}={value}"
        # A JIT leaves a dump for perf in a shared folder, and complains if it cannot.
        yield "default", f"JITDUMPDIR={self.root.parent}"

    def write_command(self, kind: str, file: Path, own: Path, shared: Path) -> None:
        """For a program that is started by its path.

        `shared` is for all that have no MLIR in them, and load the same libraries.
        """
        # The tool's launcher may have a warm worker already.
        tool = self.tools.get(file.name)
        if tool and tool.resolve() == file.resolve():
            file = tool
        try:
            command = self._command(kind, file)
        except (UserError, OSError) as error:
            fields: list[tuple[str, object]] = [("tool", file), ("refusal", error)]
            # It may be one of this machine's utilities, and need no command at all.
            if not self._is_for_another_platform(file):
                fields = [("plain", True)]
            launchers.write_fields(own, fields)
            return
        if file == tool or command.route or self._has_mlir(file):
            launchers.write_fields(own, [("tool", file), *self._fields_of(command)])
            return
        # The recorder adds the program.
        fields = [("plain", True), *(("word", word) for word in command.emulator)]
        launchers.write_fields(shared, [*fields, *self._variables_of(command)])


@functools.cache
def get(platform: Platform, options: Options) -> Machine:
    """All who ask alike get one machine, and so share its warm workers."""
    return Machine(platform, options)


def load(root: Path) -> Machine:
    """A machine that another process may have made."""
    if root not in _machines:
        machine = _machines[root] = Machine.__new__(Machine)
        vars(machine).update(pickle.loads((root / "commands" / "machine").read_bytes()))
    return _machines[root]


def make_command(root: str, kind: str, tool: str, *by_path: str) -> None:
    """The recorder calls this for a tool whose command is not written yet."""
    machine = load(Path(root))
    os.environ.update(machine._environment)
    if by_path:
        os.environ["LD_LIBRARY_PATH"], own, shared = by_path
        machine.write_command(kind, Path(tool), Path(own), Path(shared))
    else:
        machine.command_of(kind, tool)
