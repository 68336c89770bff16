"""Turns a lit config into one that tests a platform's tools."""

from __future__ import annotations

import concurrent.futures
import contextlib
import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.discovery
import lit.formats
import lit.util

from ..bazel.runfiles import Runfiles
from ..cache.entries import Cache
from ..errors import UserError, report
from ..execution import proof, scratch, tools
from ..execution.launcher_folder import LauncherFolder
from ..platform import locations, platforms
from . import config_view, defaults, features, known, lit_hooks
from .format import EndianFormat
from .session import Settings, open_launcher_folders
from .swap import swap_tools
from .trial import PlatformPaths

#: Our own lit.cfg.py, for a folder of tests that has none.
GENERIC_CONFIG = locations.SOURCE_ROOT / "lit.cfg.py"

#: Variables that tools or emulators need, but that lit keeps from tests.
_PASSED_ON = re.compile(
    r"HOME|PYTHONDONTWRITEBYTECODE|(QEMU|LD|GLIBC|MALLOC|TEST|RUNFILES|MLIR_ENDIAN)_\w+"
)

#: The roots of the launcher folders whose plugin has been seen to load.
_proved: set[Path] = set()


@contextlib.contextmanager
def _fatal_errors() -> Iterator[None]:
    """lit would print a traceback for an exception in a config."""
    try:
        yield
    except (UserError, OSError) as error:
        raise SystemExit(report(error)) from None


def _choose_settings(
    config: Any, lit_config: Any, platform: str, stock: bool, tool_dirs: Sequence[str]
) -> Settings:
    """The first caller chooses, and lit's --param options overrule it."""
    params = lit_config.params
    if "endian_settings" not in vars(config):
        platform = params.get("endian_platform", platform)
        reference = params.get("endian_reference")
        # Expected files are the reference's to write.
        must_compare = getattr(lit_config, "update_tests", False) and (
            platforms.load(platform).byte_order == "big"
        )
        if not reference and (must_compare or "endian_compare" in params):
            reference = str(platforms.load(platforms.load(platform).reference).file)
        config.endian_settings = Settings(
            platform=platform,
            stock=lit.util.pythonize_bool(params.get("endian_stock", stock)),
            cold=lit.util.pythonize_bool(params.get("endian_cold", False)),
            reference=reference,
            digests=lit.util.pythonize_bool(params.get("endian_digests", False)),
            tool_dirs=tuple(map(Path, tool_dirs)),
            host_tools=tuple(params.get("endian_host_tools", "").splitlines()),
            list_repaired=lit.util.pythonize_bool(
                params.get("endian_list_repaired", False)
            ),
            legalize_bitcast=lit.util.pythonize_bool(
                params.get("endian_legalize_bitcast", False)
            ),
            blob_memory=params.get("endian_blob_memory", ""),
        )
    settings: Settings = config.endian_settings
    return settings


def _paths(folder: LauncherFolder) -> PlatformPaths:
    return PlatformPaths(folder.platform, folder.root, folder.libraries)


def _view(config: Any, lit_config: Any) -> contextlib.AbstractContextManager[None]:
    if "endian_settings" not in vars(config):
        return contextlib.nullcontext()
    under_test, reference = open_launcher_folders(config.endian_settings)
    is_for_reference = "endian_for_reference" in vars(lit_config)
    shown = reference if reference and is_for_reference else under_test
    return config_view.enter(config, under_test.bin, shown.platform)


@functools.cache
def _diff_command(settings: Settings, *params: tuple[str, str]) -> tuple[str, ...]:
    """The command that explains a test, when it is given one of this run's."""
    words = [locations.command_name(), "diff"]
    ours, theirs = open_launcher_folders(settings)
    words.append(f"--platform={platforms.name_of(ours.platform)}")
    if theirs and not platforms.is_named(theirs.platform, ours.platform.reference):
        words.append(f"--reference={platforms.name_of(theirs.platform)}")
    words += ["--stock"] * settings.stock
    words += ["--legalize-bitcast"] * settings.legalize_bitcast
    words += ["--platform-python"] * bool(os.environ.get(tools.PYTHON_VARIABLE))
    words += [f"--blob-memory={settings.blob_memory}"] * bool(settings.blob_memory)
    words += [f"--host-tool={name}" for name in settings.host_tools]
    for name, value in params:
        if name.startswith(defaults.PARAM_PREFIX):
            words.append(f"--set={name.removeprefix(defaults.PARAM_PREFIX)}={value}")
        elif not name.startswith("endian_"):
            words.append(f"--param={name}={value}")
    return tuple(words)


def _known_differences(params: dict[str, str]) -> tuple[known.Entry, ...]:
    written = params.get("endian_write_known", "")
    files = [params.get("endian_known"), written * os.path.exists(written)]
    paths = dict.fromkeys(Path(file).absolute() for file in files if file)
    return tuple(entry for path in paths for entry in known.read(path))


def _wrap_format(config: Any, lit_config: Any, settings: Settings) -> EndianFormat:
    sides = [_paths(each) for each in open_launcher_folders(settings) if each]
    params = {k: v for k, v in lit_config.params.items() if isinstance(v, str)}
    cache = None
    if folder := params.get("endian_cache"):
        outputs = frozenset(params.get("endian_outputs", "").split("\0")) - {""}
        cache = Cache(Path(folder).absolute(), tuple(sides), outputs)
        cache.prepare(config)
    return EndianFormat(
        config.test_format,
        sides[0],
        sides[1] if settings.reference else None,
        settings.stock,
        settings.digests,
        known_differences=_known_differences(params),
        cache=cache,
        list_repaired=settings.list_repaired,
        diff_command=_diff_command(settings, *params.items()),
    )


def _is_unproved(folder: LauncherFolder) -> bool:
    is_new = folder.root not in _proved
    _proved.add(folder.root)
    return is_new and proof.needs_proof(folder)


def configure(
    config: Any,
    lit_config: Any,
    *,
    platform: str = "native",
    stock: bool = False,
    tool_dirs: Sequence[str] = (),
) -> None:
    """Makes the tests of `config` run a platform's tools, with the plugin.

    Call it last, once the config has its test format and substitutions.
    """
    with _fatal_errors():
        lit_hooks.fail_unexpected_passes()
        lit_hooks.around_configs(_view)
        settings = _choose_settings(config, lit_config, platform, stock, tool_dirs)
        under_test, reference = open_launcher_folders(settings)
        folders = [under_test, reference] if reference else [under_test]
        for name in filter(_PASSED_ON.fullmatch, os.environ):
            config.environment.setdefault(name, os.environ[name])
        config.environment[scratch.RUN_VARIABLE] = str(scratch.root())
        # An emulator starts while we read the programs on PATH.
        with concurrent.futures.ThreadPoolExecutor() as pool:
            proofs = [
                pool.submit(proof.prove_plugin_loads, each, dict(config.environment))
                for each in filter(_is_unproved, folders)
            ]
            swap_tools(config, folders, tool_dirs)
        for each in proofs:
            each.result()

    stock_tools = ("%stock-", f"{under_test.stock_bin.as_posix()}/")
    if stock_tools not in config.substitutions:
        config.substitutions.insert(0, stock_tools)

    config.endian_platform = under_test.platform
    config.host_triple = config.target_triple = under_test.platform.triple
    config.native_target = features.llvm_target(under_test.platform)
    config.available_features = features.for_platform(
        config.available_features, under_test.platform
    )
    # lit treats GoogleTest's results in a way of its own, and they run no tool.
    left_alone = (EndianFormat, lit.formats.GoogleTest, type(None))
    # A lit.local.cfg may have put a format of its own around ours.
    parts = getattr(config.test_format, "__dict__", {}).values()
    is_wrapped = any(isinstance(part, EndianFormat) for part in parts)
    with _fatal_errors():
        if not isinstance(config.test_format, left_alone) and not is_wrapped:
            config.test_format = _wrap_format(config, lit_config, settings)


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
        chosen = lit_config.params.get("endian_platform", platform)
        if tool_dirs and not platforms.load(chosen).file.samefile(
            platforms.load(platform).file
        ):
            tool_dirs = ()  # They were built for the other platform.
        settings = _choose_settings(config, lit_config, platform, stock, tool_dirs)
        under_test = open_launcher_folders(settings)[0]
    source_root, exec_root = Path(config.test_source_root), config.test_exec_root
    main = Path(main_config or source_root / "lit.cfg.py")
    if not main_config and not main.is_file():
        main = GENERIC_CONFIG
    if under_test.servers and not under_test.servers.client:
        lit_config.note(
            "each command starts the emulator anew, which is slow; "
            "'mlir-endian setup native' avoids that"
        )

    lit_hooks.around_configs(_view)
    defaults.supply(config, lit_config)
    if ".site." in main.name:
        config.test_source_root = config.test_exec_root = None
        config.endian_site_configs = [main]
        lit_config.load_config(config, str(main))
        source_root = Path(config.test_source_root or source_root).resolve()
        own = Path(config.test_exec_root or main.parent).resolve()
        if source_root != own and source_root not in own.parents:
            exec_root = str(own)
    else:
        defaults.apply(config, lit_config, under_test, source_root)
        # LLVM's helpers note every tool that an unbuilt suite lacks.
        lit_config.note = lambda message: None
        lit_config.load_config(config, str(main))
        del lit_config.note
    config.test_exec_root = exec_root or str(scratch.new_folder("output"))
    configure(config, lit_config)
    if main == GENERIC_CONFIG and not exec_root:
        # Such a suite starts where the user pointed, which may be below these.
        for folder in reversed(source_root.parents):
            if local := lit.discovery.chooseConfigFileFromDir(
                str(folder), lit_config.local_config_names
            ):
                lit_config.load_config(config, local)
