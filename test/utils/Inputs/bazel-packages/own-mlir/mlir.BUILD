# The outline of LLVM's overlay. Compiling MLIR would take an hour, so the core's one
# source is empty, and Debian's archives lie beneath it.

package(default_visibility = ["//visibility:public"])

CPUS = [
    "s390x",
    "x86_64",
]

LIBRARIES = """OptLib PluginsLib Debug Observers IRDL TranslateLib Parser BytecodeReader
BytecodeWriter BytecodeOpInterface AsmParser Pass Analysis CallInterfaces
FunctionInterfaces InferTypeOpInterface SideEffectInterfaces IR Support"""

[
    cc_library(
        name = "headers_" + cpu,
        srcs = [cpu + "/lib/libLLVM.so.19.1"],
        hdrs = glob([cpu + "/include/**"]),
        defines = ["NDEBUG"],
        includes = [cpu + "/include"],
    )
    for cpu in CPUS
]

[
    cc_library(
        name = "for_" + cpu,
        srcs = ["%s/lib/libMLIR%s.a" % (cpu, name) for name in LIBRARIES.replace("\n", " ").split(" ")],
        deps = ["headers_" + cpu],
    )
    for cpu in CPUS
]

alias(
    name = "headers",
    actual = select({"@platforms//cpu:" + cpu: "headers_" + cpu for cpu in CPUS}),
)

genrule(
    name = "source",
    outs = ["lib/IR/MLIRContext.cpp"],
    cmd = "touch $@",
)

cc_library(
    name = "IR",
    srcs = ["lib/IR/MLIRContext.cpp"],
    deps = select({"@platforms//cpu:" + cpu: ["for_" + cpu] for cpu in CPUS}),
)

[
    alias(
        name = name,
        actual = "IR",
    )
    for name in "AsmParser BytecodeReader LLVMDialect MLIR Parser Pass TranslateLib".split(" ")
]

genrule(
    name = "tablegen",
    srcs = ["x86_64/bin/mlir-tblgen"],
    outs = ["mlir-tblgen"],
    cmd = """printf '#!/bin/sh\\nexec "%s" "$$@"\\n' "$$(readlink -f $<)" >$@""",
    executable = True,
)
