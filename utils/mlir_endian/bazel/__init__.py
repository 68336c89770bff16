"""What Bazel asks of a test runner: shards, a filter and a result file."""

from __future__ import annotations

import os
from pathlib import Path


def take_lit_arguments() -> list[str]:
    """What Bazel asks of a test runner, as lit's options. Empty outside Bazel."""
    if "TEST_SRCDIR" not in os.environ and "TEST_TARGET" not in os.environ:
        return []
    # Taken away, since a test that itself runs lit must not obey them again.
    take = os.environ.pop
    arguments = []
    shards, index = take("TEST_TOTAL_SHARDS", "0"), take("TEST_SHARD_INDEX", "0")
    if shards not in ("", "0") and index.isdecimal():
        arguments += [f"--num-shards={shards}", f"--run-shard={int(index) + 1}"]
        # By default lit sorts by past timings, on which shards may disagree.
        arguments.append("--order=lexical")
    if status_file := take("TEST_SHARD_STATUS_FILE", None):
        Path(status_file).touch()
    if xml_file := take("XML_OUTPUT_FILE", None):
        arguments.append(f"--xunit-xml-output={xml_file}")
    if pattern := take("TESTBRIDGE_TEST_ONLY", None):
        arguments += [f"--filter={pattern}", "--allow-empty-runs"]
    return arguments
