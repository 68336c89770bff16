"""Tries each piece of an installation, and says how to mend those that fail."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..errors import UserError
from ..execution import tools
from ..execution.bench import run_tool
from ..execution.launcher_folder import open_folder
from ..execution.proof import prove_plugin_loads
from ..execution.records import Run
from ..platform import built_in, locations, platforms
from ..platform.platforms import Platform

_OLDEST_PYTHON = (3, 9)
_TIMEOUT_SECONDS = 120
_BLOB = '{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}'
_CONSTANTS = f"""
func.func @f() -> tensor<2xi32> attributes {{
    hex = dense<"0x010000020000030000"> : tensor<3xi24>}} {{
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  return %0 : tensor<2xi32>
}}
{_BLOB}"""
_PROGRAM = f"""
llvm.mlir.global constant @g(dense_resource<w> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.func @main() -> i32 {{
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}}
{_BLOB}"""
#: Correct programs that qemu 7.2 gets wrong, with the value that each returns.
#: It maps code and constants over 4 GiB apart. LLVM also cannot tell its processor,
#: takes it for one that cannot round, and calls whatever is named floorf.
_EMULATOR_TRAPS = {
    "uses a float constant": (
        "%k = llvm.mlir.constant(800.5 : f32) : f32\n%y = llvm.fmul %x, %k : f32",
        6003,
    ),
    "rounds a float": ("%y = llvm.intr.floor(%x) : (f32) -> f32", 7),
}
_FLOAT_PROGRAM = """
llvm.mlir.global internal @x(7.5 : f32) : f32
llvm.func @floorf(%a: f32) -> f32 {{
  %n = llvm.fneg %a : f32
  llvm.return %n : f32
}}
llvm.func @main() -> i32 {{
  %p = llvm.mlir.addressof @x : !llvm.ptr
  %x = llvm.load volatile %p : !llvm.ptr -> f32
  {}
  %r = llvm.fptosi %y : f32 to i32
  llvm.return %r : i32
}}"""
_GRAPH = r"""node { name: "c" op: "Const"
  attr { key: "dtype" value { type: DT_INT16 } }
  attr { key: "value" value { tensor { dtype: DT_INT16
    tensor_shape { dim { size: 2 } } tensor_content: "\005\000\006\000" } } } }"""


@dataclasses.dataclass(frozen=True)
class Check:
    piece: str
    #: "ok", "warning" for what only costs speed or a feature, or "problem".
    state: str
    detail: str
    remedy: str = ""


def probe_tool(
    platform: Platform,
    tool: str,
    arguments: Sequence[str],
    *,
    source: str = "",
    stock: bool = False,
    warm: bool = False,
    **variables: str,
) -> Run:
    return run_tool(
        open_folder(platform, stock, warm),
        tool,
        arguments,
        source=source,
        environment={**os.environ, **variables},
        seconds=_TIMEOUT_SECONDS,
    )


def _expect(output: bytes, wanted: bytes, what: str) -> None:
    if wanted not in output:
        raise UserError(f"wrong values from {what}")


def _try(
    piece: str, probe: Callable[[], str], remedy: str, state: str = "problem"
) -> Check:
    try:
        return Check(piece, "ok", probe())
    except (UserError, OSError) as error:
        return Check(piece, state, str(error), remedy)


def _command_name() -> str:
    return "mlir-endian" if locations.installed_prefix() else "utils/mlir-endian"


class _Examination:
    """The probes of one platform. Each returns what it saw, or raises."""

    def __init__(self, platform: Platform) -> None:
        self.platform = platform
        self.llvm_version = ""

    def _tool(
        self, name: str, *arguments: str, source: str = "", stock: bool = False
    ) -> bytes:
        run = probe_tool(self.platform, name, arguments, source=source, stock=stock)
        if run.status != 0:
            complaint = run.streams["stderr"].strip().partition(b"\n")[0]
            ending = f"{name} ended with status {run.status}"
            raise UserError(complaint.decode(errors="replace") or ending)
        return run.streams["stdout"]

    def recorder(self) -> str:
        launchers = open_folder(self.platform, False, False)
        launchers.require_recorder()
        return os.path.realpath(launchers.root / "recorder")

    def lit(self) -> str:
        if self.platform.lit_dir:
            sys.path.insert(0, str(self.platform.lit_dir))
        # lit may have come from another platform's folder by now.
        own = self.platform.lit_dir and self.platform.lit_dir / "lit" / "main.py"
        if own and own.is_file():
            return str(own.parent)
        spec = importlib.util.find_spec("lit")
        if spec is None or spec.origin is None:
            raise UserError("cannot import lit")
        return os.path.dirname(spec.origin)

    def file_check(self) -> str:
        folders = list(self.platform.host_tool_dirs)
        if not self.platform.emulator:
            folders += self.platform.tool_dirs
        path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
        if not (program := shutil.which("FileCheck", path=path)):
            raise UserError("cannot find FileCheck")
        if subprocess.run([program, "--version"], capture_output=True).returncode:
            raise UserError(f"{program} does not start")
        return program

    def emulator(self) -> str:
        if not (program := shutil.which(self.platform.emulator[0])):
            raise UserError(f"'{self.platform.emulator[0]}' is not installed")
        return program

    def mlir_opt(self) -> str:
        command = tools.command(self.platform, "mlir-opt", stock=True)
        output = self._tool("mlir-opt", "--version", stock=True).decode(
            errors="replace"
        )
        if not (version := re.search(r"LLVM version (\S+)", output)):
            raise UserError(f"{command.program} does not report an LLVM version")
        self.llvm_version = version[1]
        return f"LLVM {version[1]}, {command.program}"

    def plugin(self) -> str:
        prove_plugin_loads(open_folder(self.platform, False, False))
        return f"loads into LLVM {self.llvm_version}, {self.platform.plugin}"

    def round_trip(self) -> str:
        text = self._tool("mlir-opt", "--convert-arith-to-spirv", source=_CONSTANTS)
        _expect(text, b"dense<[5, 6]>", "a resource blob")
        _expect(text, b"dense<[1, 2, 3]>", "a hex literal")
        bytecode = self._tool("mlir-opt", "--emit-bytecode", source=text.decode())
        _expect(bytecode, b"\5\0\0\0\6\0\0\0", "writing bytecode")
        return "a blob, a wide hex literal and bytecode keep their values"

    def models(self) -> str:
        parts = (("lib", "EndianFormats.so"), ("bin", "endian-translate"))
        if not any(self.platform.endian_file(*part).exists() for part in parts):
            return "left out of this build"
        _expect(self._tool("mlir-opt", source=_GRAPH), b"dense<[5, 6]>", "a GraphDef")
        self._tool("endian-translate", "--version")
        return "a GraphDef is read, and endian-translate starts"

    def translator(self) -> str:
        output = self._tool("mlir-translate", "--mlir-to-llvmir", source=_PROGRAM)
        _expect(output, b"[i32 5, i32 6]", "a resource blob")
        return "exports a blob correctly"

    def runner(self, name: str) -> str:
        output = self._tool(name, "--entry-point-result=i32", source=_PROGRAM)
        _expect(b"\n" + output, b"\n5\n", "a resource blob")
        return "runs code that reads a blob correctly"

    def emulation(self, runner: str) -> str:
        faults = []
        for what, (operations, value) in _EMULATOR_TRAPS.items():
            source = _FLOAT_PROGRAM.format(operations)
            try:
                output = self._tool(runner, "--entry-point-result=i32", source=source)
            except UserError:
                faults.append(f"crashes a program that {what}")
            else:
                if output.split() != [b"%d" % value]:
                    faults.append(f"gives a wrong result for a program that {what}")
        if faults:
            raise UserError(f"{self.platform.emulator[0]} {', and '.join(faults)}")
        return "programs that an old qemu breaks run correctly"

    def warm(self, tool: str = "mlir-opt", arguments: Sequence[str] = ()) -> str:
        servers = open_folder(self.platform, False, True).servers
        assert servers
        command = tools.command(self.platform, tool)
        if not servers.why_cold(command):
            # The tool may well refuse empty input. What counts is its worker.
            with contextlib.suppress(UserError):
                probe_tool(self.platform, tool, arguments, warm=True)
        if reason := servers.why_cold(command):
            raise UserError(f"{tool} runs cold, because {reason}")
        if not servers.has_worker(command):
            raise UserError(
                f"{tool} starts anew for each command, because it crashes, calls "
                "_exit or exec, or leaves a thread, a child or a changed limit behind"
            )
        return f"a command ran through {servers.client}"


def _has_tool(platform: Platform, name: str) -> bool:
    try:
        return bool(tools.find(platform, name))
    except UserError:
        return False


def _examine(platform: Platform) -> Iterator[Check]:
    probes, file = _Examination(platform), platform.file
    is_ours = file.is_relative_to(locations.build_dir(platform.name))
    set_up = f"run '{_command_name()} setup {platform.name}'"

    def remedy(otherwise: str) -> str:
        if file.parent == locations.bundled_platforms_dir():
            return "unpack the bundle again, on a file system that lets programs run"
        return set_up if is_ours else otherwise

    rebuild = remedy(
        f"build or install mlir-endian against this platform's MLIR_DIR, and name "
        f"that folder as endian_prefix in {file}"
    )
    if is_ours and platform.name in built_in.WITHOUT_MLIR:
        yield _try("emulator", probes.emulator, set_up)
        return
    yield _try("lit", probes.lit, remedy(f"install lit, or set lit_dir in {file}"))
    yield _try("FileCheck", probes.file_check, remedy(f"set host_tool_dirs in {file}"))

    # Each of these needs the one before it.
    chain = [
        ("recorder", probes.recorder, rebuild),
        (
            "mlir-opt",
            probes.mlir_opt,
            remedy(f"correct tool_dirs or emulator in {file}"),
        ),
        ("plugin", probes.plugin, rebuild),
        ("round trip", probes.round_trip, rebuild),
    ]
    if platform.emulator:
        is_qemu = Path(platform.emulator[0]).name.startswith("qemu-")
        install = "install the qemu-user package" if is_qemu else "install it"
        advice = remedy(f"{install}, or correct {file}")
        chain.insert(0, ("emulator", probes.emulator, advice))
    for piece, probe, advice in chain:
        yield (check := _try(piece, probe, advice))
        if check.state != "ok":
            return

    yield _try("models", probes.models, f"install libprotobuf, or {rebuild}")
    if _has_tool(platform, "mlir-translate"):
        yield _try("mlir-translate", probes.translator, rebuild)
    for name in ("mlir-cpu-runner", "mlir-runner"):
        if _has_tool(platform, name):
            yield (check := _try(name, functools.partial(probes.runner, name), rebuild))
            if platform.emulator and check.state == "ok":
                newer = remedy(f"name a newer emulator, such as qemu 11, in {file}")
                yield _try(
                    "emulation", functools.partial(probes.emulation, name), newer
                )
    if platform.emulator:
        both = f"run '{_command_name()} setup {platform.reference} {platform.name}'"
        yield _try("warm worker", probes.warm, both if is_ours else rebuild, "warning")


def check_warm(platform: Platform, tool: str, arguments: Sequence[str]) -> Check:
    """Whether a tool of an emulated platform runs warm, and if not, why."""
    probe = functools.partial(_Examination(platform).warm, tool, arguments)
    return _try("warm worker", probe, "", "warning")


def check_python() -> Check:
    version = ".".join(map(str, sys.version_info[:3]))
    if sys.version_info[:2] >= _OLDEST_PYTHON:
        return Check("Python", "ok", f"{version}, {sys.executable}")
    return Check("Python", "problem", version, "use Python 3.9 or later")


def check_platform(name: str) -> Iterator[Check]:
    """Never sets a platform up."""
    try:
        platform = platforms.load(name)
    except built_in.TreeIsGone as error:
        later = (
            "set MLIR_ENDIAN_CACHE to the cache's new place, or use the platform, "
            "which downloads it again"
        )
        yield Check("description", "problem", error.problem, later)
        return
    except built_in.NotBuilt as error:
        set_up = f"run '{_command_name()} setup {error.name}'"
        if locations.installed_prefix():
            later = f"{set_up}, or use the platform, which does that"
            yield Check("description", "warning", "not set up yet", later)
        else:
            yield Check("description", "problem", error.problem, set_up)
        return
    except (UserError, OSError) as error:
        yield Check("description", "problem", str(error), "correct that file")
        return
    detail = f"{platform.triple}, {platform.byte_order}-endian, {platform.file}"
    yield Check("description", "ok", detail)
    yield from _examine(platform)
