"""Becomes rules.bzl from Bazel 9, which always has this module."""

load("@@rules_cc+//cc/common:cc_common.bzl", "cc_common")
load("@@rules_cc+//cc/common:cc_info.bzl", "CcInfo")
load("@@rules_cc+//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")

cc = struct(common = cc_common, info = CcInfo, toolchain = cc_toolchain)

# Bazel builds no test that it has nowhere to run.
def test_toolchain(**attributes):
    native.toolchain(
        toolchain = "@bazel_tools//tools/test:empty_toolchain",
        toolchain_type = "@bazel_tools//tools/test:default_test_toolchain_type",
        **attributes
    )
