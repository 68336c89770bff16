"""The workspace's own macro for lit tests."""

load("@bazel_skylib//lib:paths.bzl", "paths")

def lit_test(src):
    native.py_test(
        name = src + ".test",
        srcs = ["@llvm-project//llvm:lit"],
        main = "lit.py",
        args = ["-v", paths.join(native.package_name(), src)],
        data = [src, "//tests:lit.cfg.py", "//tools:my-opt", "@llvm-project//llvm:FileCheck"],
        deps = ["@llvm-project//llvm:lit"],
        legacy_create_init = False,
    )
