"""Turns a lit config into one that tests a platform's tools."""

from __future__ import annotations

import concurrent.futures
import contextlib
import dataclasses
import functools
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.discovery

from ..bazel.runfiles import Runfiles
from ..cache.entries import Cache
from ..errors import UserError, report
from ..execution import machine as machines
from ..execution import proof, scratch, tools
from ..execution.machine import HAS_LAUNCHERS, Machine
from ..options import PARAM_PREFIX, Options
from ..platform import locations, platforms
from . import config_view, features, googletest, known, lit_patches, records, unbuilt
from .format import EndianFormat, Extras
from .program_tests import ProgramFormat
from .records import ConfigRecord
from .swap import swap_tools

#: Our own lit.cfg.py, for a folder of tests that has none.
GENERIC_CONFIG = locations.SOURCE_ROOT / "lit.cfg.py"

#: The parameter through which `mlir-endian lit` gives its `Extras`.
EXTRAS_PARAM = f"{PARAM_PREFIX}extras"

#: Variables that tools or emulators need, but that lit keeps from tests.
_PASSED_ON = re.compile(r"HOME|(QEMU|LD|GLIBC|MALLOC|TEST|RUNFILES|MLIR_ENDIAN)_\w+")

#: The machines on which the plugin has been seen to load.
_proved: set[Machine] = set()


@contextlib.contextmanager
def _fatal_errors() -> Iterator[None]:
    """lit would print a traceback for an exception in a config."""
    try:
        yield
    except (UserError, OSError) as error:
        raise SystemExit(report(error)) from None


def _get_machine(platform: platforms.Platform, options: Options) -> Machine:
    machine = machines.get(platform, options)
    if options.compares or options.digests or options.list_repaired:
        machine.require_recorder()
    machine.require_file_check()
    # A platform may have only tools that link the static library.
    if HAS_LAUNCHERS and ("mlir-opt" in machine.tools or not machine.tools):
        tools.command(platform, "mlir-opt", options)
    return machine


@functools.cache
def _get_machines(
    options: Options, tool_dirs: tuple[Path, ...]
) -> tuple[Machine, Machine | None]:
    """The target and the reference, which all of a run's suites share."""
    platform = platforms.load(options.platform)
    platform = dataclasses.replace(platform, tool_dirs=tool_dirs + platform.tool_dirs)
    target = _get_machine(platform, options)
    if not options.compares:
        return target, None
    reference = _get_machine(
        platforms.load(options.reference or platform.reference), options
    )
    for file in filter(None, target.tools.values()):
        reference.adopt(file)
    return target, reference


def _choose_options(lit_config: Any, platform: str, stock: bool) -> Options:
    """lit's parameters overrule the config's own choice."""
    own = Options(platform=platform, stock=stock)
    options = Options.from_params({**own.to_params(), **lit_config.params})
    updates_tests = getattr(lit_config, "update_tests", False)
    if updates_tests and platforms.load(options.platform).byte_order == "big":
        # Expected files are the reference's to write.
        return dataclasses.replace(options, compare=True)
    return options


def _add_record(
    config: Any, lit_config: Any, platform: str, stock: bool, tool_dirs: Sequence[str]
) -> ConfigRecord:
    """Gives a config its options and platforms, unless it has them."""
    if not records.is_configured(config):
        lit_patches.apply()
        lit_patches.around_configs(_loading)
        options = _choose_options(lit_config, platform, stock)
        sides = _get_machines(options, tuple(map(Path, tool_dirs)))
        config.endian = ConfigRecord(
            options, *sides, records.BAZEL_PARAM in lit_config.params
        )
    return records.of_config(config)


@contextlib.contextmanager
def _loading(config: Any, lit_config: Any) -> Iterator[None]:
    """What happens around each of a suite's own config files."""
    if not records.is_configured(config):
        yield
        return
    shown = records.machine_being_loaded(config, lit_config).platform
    with config_view.enter(config, records.of_config(config).target, shown):
        yield
    googletest.take_over(config)


def _diff_command(record: ConfigRecord, params: dict[str, Any]) -> tuple[str, ...]:
    """The command that explains a test of this run, when it is given the test."""
    if not record.reference:
        return ()
    target, reference = record.target.platform, record.reference.platform
    is_usual = platforms.is_named(reference, target.reference)
    options = dataclasses.replace(
        record.options,
        platform=platforms.name_of(target),
        reference="" if is_usual else platforms.name_of(reference),
    )
    words = [locations.command_name(), "diff", *options.to_flags("diff")]
    for name, value in params.items():
        if isinstance(value, str) and not name.startswith(PARAM_PREFIX):
            words.append(f"--param={name}={value}")
    return tuple(words)


def _known_differences(options: Options) -> tuple[known.KnownDifference, ...]:
    files = [options.known] if options.known else []
    if os.path.exists(options.write_known):
        files.append(options.write_known)
    paths = dict.fromkeys(Path(file).absolute() for file in files)
    return tuple(entry for path in paths for entry in known.read(path))


def _wrap_format(config: Any, lit_config: Any) -> None:
    googletest.take_over(config)
    # A lit.local.cfg may have put a format of its own around ours.
    parts = getattr(config.test_format, "__dict__", {}).values()
    is_wrapped = any(isinstance(part, EndianFormat) for part in parts)
    if isinstance(config.test_format, (EndianFormat, type(None))) or is_wrapped:
        return
    record = records.of_config(config)
    extras = lit_config.params.get(EXTRAS_PARAM, Extras())
    cache = None
    if record.options.cache:
        folder = Path(record.options.cache).absolute()
        cache = Cache(folder, tuple(record.machines), extras.outputs)
        cache.prepare(config)
    config.test_format = EndianFormat(
        config.test_format,
        _known_differences(record.options),
        cache,
        _diff_command(record, lit_config.params),
        extras,
    )


def _prove_plugin_loads(config: Any, record: ConfigRecord) -> None:
    """Once on each machine, and on both at the same time."""
    # A suite of programs hardly needs mlir-opt, whose start would double its time.
    test_format = getattr(config.test_format, "inner", config.test_format)
    if isinstance(test_format, ProgramFormat):
        return
    unproved = [m for m in record.machines if m not in _proved and proof.needs_proof(m)]
    _proved.update(record.machines)
    prove = functools.partial(proof.prove_plugin_loads, environment=config.environment)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(prove, unproved))


def configure(
    config: Any,
    lit_config: Any,
    *,
    platform: str = "native",
    stock: bool = False,
    tool_dirs: Sequence[str] = (),
) -> None:
    """Makes the tests of `config` run a platform's tools, with the repairs.

    Call it last, once the config has its test format and substitutions.
    """
    with _fatal_errors():
        record = _add_record(config, lit_config, platform, stock, tool_dirs)
        target, environment = record.target, config.environment
        for name in filter(_PASSED_ON.fullmatch, os.environ):
            environment.setdefault(name, os.environ[name])
        environment[scratch.RUN_VARIABLE] = str(scratch.root())
        if HAS_LAUNCHERS:
            _prove_plugin_loads(config, record)
            if not record.is_bazels:
                swap_tools(config, record.machines)
        given = environment.get("PATH", "").split(os.pathsep)
        path = [*map(str, target.search_path), *tool_dirs, *given]
        if record.is_bazels:
            # Two targets may each have a tool of one name.
            path[:0] = (each for each in given if ".runfiles" in each)
        environment["PATH"] = os.pathsep.join(dict.fromkeys(path))

        stock_tools = ("%stock-", f"{target.stock_bin}/" if HAS_LAUNCHERS else "")
        if stock_tools not in config.substitutions:
            config.substitutions.insert(0, stock_tools)
        config.host_triple = config.target_triple = target.platform.triple
        config.native_target = features.llvm_target(target.platform)
        config.available_features = features.for_platform(
            config.available_features, target.platform
        )
        if HAS_LAUNCHERS:
            _wrap_format(config, lit_config)


def test_finder(lit_config: Any) -> Callable[[list[str]], list[Any]]:
    """A function that gives the tests at some paths, and loads each config once."""
    finder = lit_patches.finder(lit_config)

    def find(paths: list[str]) -> list[Any]:
        tests = [test for path in paths for test in finder(path)]
        # A lit.local.cfg may have brought tools or a test format of its own.
        for each in {test.config for test in tests}:
            configure(each, lit_config)
        return tests

    return find


def _look_up_runfiles(
    config: Any, main_config: str | None, platform: str, tool_dirs: Sequence[str]
) -> tuple[str | None, str, list[str]]:
    """Turns paths in Bazel's workspace into paths on this machine."""
    files = Runfiles()
    config.test_source_root = files.folders(config.test_source_root or files.package)[0]
    config.test_exec_root = config.test_exec_root or os.environ.get("TEST_TMPDIR")
    return (
        main_config and files.file(main_config),
        files.platform(platform),
        [place for folder in tool_dirs for place in files.folders(folder)],
    )


def _load_site_config(config: Any, lit_config: Any, site: Path) -> str | None:
    """Loads a build's own. Returns its folder for tests, unless that is in sources."""
    source_root = config.test_source_root
    config.test_source_root = config.test_exec_root = None
    lit_config.load_config(config, str(site))
    sources = Path(config.test_source_root or source_root).resolve()
    exec_root = Path(config.test_exec_root or site.parent).resolve()
    return None if exec_root.is_relative_to(sources) else str(exec_root)


def load_suite(
    config: Any,
    lit_config: Any,
    *,
    main_config: str | None,
    platform: str,
    stock: bool,
    tool_dirs: Sequence[str],
    runfiles: bool = False,
) -> None:
    """What a generated site config does. `main_config` is the suite's own."""
    with _fatal_errors():
        if runfiles:
            main_config, platform, tool_dirs = _look_up_runfiles(
                config, main_config, platform, tool_dirs
            )
        chosen = Options.from_params(lit_config.params).platform or platform
        if tool_dirs and not platforms.load(chosen).file.samefile(
            platforms.load(platform).file
        ):
            tool_dirs = ()  # They were built for the other platform.
        record = _add_record(config, lit_config, platform, stock, tool_dirs)
    if record.target.servers and not record.target.servers.client:
        lit_config.note(
            "each command starts the emulator anew, which is slow; "
            "'mlir-endian setup native' avoids that"
        )
    source_root, exec_root = Path(config.test_source_root), config.test_exec_root
    main = Path(main_config or source_root / "lit.cfg.py")
    if not main_config and not main.is_file():
        main = GENERIC_CONFIG

    unbuilt.set_given_values(config)
    if record.is_bazels:
        lit_config.load_config(config, str(main))
        # A test's working folder has its runfiles, unless the config says otherwise.
        exec_root = config.test_exec_root or source_root
        if Path(exec_root).is_relative_to(records.bazel_temporary()):
            exec_root = None
    elif ".site." in main.name:
        record.folder = main.parent
        exec_root = _load_site_config(config, lit_config, main) or exec_root
    else:
        record.folder = Path(exec_root or source_root)
        unbuilt.supply_defaults(config, lit_config, source_root)
        # LLVM's helpers note every tool that an unbuilt suite lacks.
        with lit_patches.replaced(lit_config, "note", lambda message: None):
            lit_config.load_config(config, str(main))
    config.test_exec_root = str(exec_root or scratch.new_folder("output"))
    configure(config, lit_config)
    if main == GENERIC_CONFIG and not exec_root:
        # Such a suite starts where the user pointed, which may be below these.
        for folder in reversed(source_root.parents):
            if local := lit.discovery.chooseConfigFileFromDir(
                str(folder), lit_config.local_config_names
            ):
                lit_config.load_config(config, local)
