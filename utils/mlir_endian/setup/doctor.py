"""Tries each piece of an installation, and says how to mend those that fail."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..errors import UserError
from ..execution import machine as machines
from ..execution import tools
from ..execution.proof import prove_plugin_loads
from ..execution.sandbox import ask_tool
from ..harness import find_lit
from ..options import Options
from ..platform import built_in, locations, platforms
from ..platform.platforms import Platform
from . import suites

_TESTS = Path(__file__).with_name("checks")
_SECONDS = 120
_COLD = Options(cold=True)

#: What plugin/Loader/Repairs.cpp prints under MLIR_ENDIAN_REPORT.
_REPAIR = re.compile(r"^mlir-endian: repair: ([^:\n]+): (.*)$", re.MULTILINE)


@dataclasses.dataclass(frozen=True)
class Check:
    piece: str
    #: "ok", "warning" for what only costs speed or a feature, or "problem".
    state: str
    detail: str
    remedy: str = ""


def _try(
    piece: str, probe: Callable[[], object], remedy: str, state: str = "problem"
) -> Check:
    """`probe` returns what it saw, or raises."""
    try:
        return Check(piece, "ok", str(probe()))
    except (UserError, OSError) as error:
        return Check(piece, state, str(error), remedy)


def _set_up(*names: str) -> str:
    command = "mlir-endian" if locations.installed_prefix() else "utils/mlir-endian"
    return f"run '{command} setup {' '.join(names)}'"


def _is_built_in(platform: Platform) -> bool:
    return platform.file.is_relative_to(locations.build_dir(platform.name))


def _remedy(platform: Platform, for_own_platform: str) -> str:
    if platform.file.parent == locations.bundled_platforms_dir():
        return "unpack the bundle again, on a file system that lets programs run"
    return _set_up(platform.name) if _is_built_in(platform) else for_own_platform


def _rebuild(platform: Platform) -> str:
    return _remedy(
        platform,
        "build or install mlir-endian against this platform's MLIR_DIR, and name "
        f"that folder as endian_prefix in {platform.file}",
    )


def _mlir_opt(platform: Platform) -> str:
    stock = machines.get(platform, Options(stock=True, cold=True))
    answer = ask_tool(stock, "mlir-opt", ["--version"], seconds=_SECONDS)
    said = b"".join(answer.streams.values()).decode(errors="replace")
    if not (version := re.search(r"LLVM version (\S+)", said)):
        complaint = said.strip().partition("\n")[0]
        raise UserError(f"mlir-opt does not report an LLVM version: {complaint}")
    return f"LLVM {version[1]}, {tools.find(platform, 'mlir-opt')}"


def _plugin(platform: Platform) -> Path:
    prove_plugin_loads(machines.get(platform, _COLD))
    return platform.plugin


def _warm(platform: Platform, tool: str, arguments: Sequence[str]) -> str:
    machine = machines.get(platform, Options())
    servers, command = machine.servers, tools.command(platform, tool, machine.options)
    assert servers
    if not servers.why_cold(command):
        # The tool may well refuse empty input. What counts is its worker.
        with contextlib.suppress(UserError):
            ask_tool(machine, tool, arguments, seconds=_SECONDS)
    if reason := servers.why_cold(command):
        raise UserError(f"{tool} runs cold, because {reason}")
    if not servers.has_worker(command):
        raise UserError(
            f"{tool} starts anew for each command, because it crashes, calls "
            "_exit or exec, or leaves a thread, a child or a changed limit behind"
        )
    return f"a command ran through {servers.client}"


def _check_pieces(platform: Platform) -> Iterator[Check]:
    """The look-ups that `lit` makes before its first test, in their order."""

    def correct(keys: str) -> str:
        return _remedy(platform, f"correct {keys} in {platform.file}")

    if platform.emulator:
        install = f"install the qemu-user package, or correct {platform.file}"
        remedy = _remedy(platform, install)
        yield _try("emulator", lambda: tools.find_emulator(platform), remedy)
    if _is_built_in(platform) and platform.name in built_in.WITHOUT_MLIR:
        return
    yield _try("lit", lambda: find_lit(platform), correct("lit_dir"))
    machine = machines.get(platform, _COLD)
    yield _try("FileCheck", machine.require_file_check, correct("host_tool_dirs"))
    yield _try("recorder", machine.require_recorder, _rebuild(platform))
    yield _try("mlir-opt", lambda: _mlir_opt(platform), correct("tool_dirs"))
    yield _try("plugin", lambda: _plugin(platform), _rebuild(platform))


def _run_tests(platform: Platform) -> Iterator[Check]:
    flags = [f"--platform={platform.file}", f"--timeout={_SECONDS}", "--cold"]
    for name, test in sorted(suites.run(_TESTS, flags).items()):
        piece, file = Path(name).stem.replace("round-", "round "), _TESTS / name
        claim = file.read_text().partition("\n")[0].strip("/# .")
        if test["code"] in ("PASS", "HOST_ONLY"):
            yield Check(piece, "ok", claim[0].lower() + claim[1:])
        elif test["code"] != "UNSUPPORTED":
            remedy = _rebuild(platform)
            if name.startswith("emulated-"):
                newer = f"name a newer emulator, such as qemu 11, in {platform.file}"
                remedy = _remedy(platform, newer)
            yield Check(piece, "problem", f"the test {file} fails", remedy)


def _check_description(name: str) -> tuple[Check, Platform | None]:
    state, remedy = "problem", "correct that file"
    try:
        platform = platforms.load(name)
    except built_in.TreeIsGone as error:
        problem = error.problem
        remedy = (
            "set MLIR_ENDIAN_CACHE to the cache's new place, or use the platform, "
            "which downloads it again"
        )
    except built_in.NotBuilt as error:
        problem, remedy = error.problem, _set_up(error.name)
        if locations.installed_prefix():
            state, problem = "warning", "not set up yet"
            remedy += ", or use the platform, which does that"
    except (UserError, OSError) as error:
        problem = str(error)
    else:
        detail = f"{platform.triple}, {platform.byte_order}-endian, {platform.file}"
        return Check("description", "ok", detail), platform
    return Check("description", state, problem, remedy), None


def check_platform(name: str) -> Iterator[Check]:
    """Stops at a piece that the rest needs. It never sets a platform up."""
    check, platform = _check_description(name)
    yield check
    if not platform:
        return
    for check in _check_pieces(platform):
        yield check
        if check.state != "ok":
            return
    if _is_built_in(platform) and platform.name in built_in.WITHOUT_MLIR:
        return
    yield from _run_tests(platform)
    if platform.emulator:
        remedy = _rebuild(platform)
        if _is_built_in(platform):
            remedy = _set_up(platform.reference, platform.name)
        probe = functools.partial(_warm, platform, "mlir-opt", ())
        yield _try("warm worker", probe, remedy, "warning")


def check_tool(
    platform: Platform, tool: str, arguments: Sequence[str]
) -> Iterator[Check]:
    """Runs a tool on empty input, and asks which of its repairs are active."""
    reporting = {**os.environ, "MLIR_ENDIAN_REPORT": "1"}
    try:
        command = tools.command(platform, tool, _COLD)
        machine = machines.get(platform, _COLD)
        answer = ask_tool(machine, tool, arguments, reporting, _SECONDS)
    except (UserError, OSError) as error:
        yield Check(tool, "problem", str(error))
        return
    if command.flags:
        how = "it loads the plugin"
    elif command.program != tools.find(platform, tool):
        how = "a relinked copy runs in its place"
    else:
        how = "it runs as it is"
    messages = answer.streams["stderr"].decode(errors="replace")
    if repairs := dict(_REPAIR.findall(messages)):
        yield Check(tool, "ok", how)
    else:
        how += ", and no repair is active"
        if complaint := messages.strip().partition("\n")[0]:
            how += f": {complaint}"
        remedy = (
            "unset MLIR_ENDIAN_STOCK, call registerEndian, or add the arguments "
            "with which the tool calls it"
        )
        is_needed = platform.byte_order == "big" or command.flags
        yield (
            Check(tool, "problem", how, remedy) if is_needed else Check(tool, "ok", how)
        )
    for repair, state in repairs.items():
        yield Check(repair, "problem" if state.startswith("inactive") else "ok", state)
    if platform.emulator:
        yield _try(
            "warm worker", lambda: _warm(platform, tool, arguments), "", "warning"
        )
