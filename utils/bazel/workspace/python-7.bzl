"""Gives both sides this machine's Python, where a workspace would download its own."""

load("@bazel_tools//tools/python:toolchain.bzl", "py_runtime_pair")

def python(interpreter):
    native.py_runtime(name = "runtime", interpreter_path = interpreter, python_version = "PY3")
    py_runtime_pair(name = "python", py3_runtime = ":runtime")
