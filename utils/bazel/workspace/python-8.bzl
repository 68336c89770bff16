"""As python-7.bzl, from Bazel 8, which always has this module."""

load("@@rules_python+//python:py_runtime.bzl", "py_runtime")
load("@@rules_python+//python:py_runtime_pair.bzl", "py_runtime_pair")

def python(interpreter):
    py_runtime(name = "runtime", interpreter_path = interpreter, python_version = "PY3")
    py_runtime_pair(name = "python", py3_runtime = ":runtime")
