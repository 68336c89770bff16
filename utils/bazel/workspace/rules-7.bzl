"""Becomes rules.bzl, for a Bazel that has the rules for C++ built in."""

cc = struct(common = cc_common, info = CcInfo, toolchain = lambda **attributes: native.cc_toolchain(**attributes))

def test_toolchain(**_attributes):
    pass
