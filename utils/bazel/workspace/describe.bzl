"""Tells `mlir-endian build` what a workspace's targets are, in files of JSON."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "use_cpp_toolchain")
load(":rules.bzl", "cc")
load(":toolchain.bzl", "command_line")

_BeneathInfo = provider(
    "What lies in and beneath a target.",
    fields = {
        "imports": "The folders that Python would search, from the root of the runfiles.",
        "main": "The file in which a Python program starts, or None.",
        "mlir": "The labels of the libraries that compile MLIR's core.",
    },
)

def _beneath_of(attributes, names):
    values = [getattr(attributes, name, None) for name in names]
    values = [each for value in values for each in (value if type(value) == "list" else [value])]
    return [each[_BeneathInfo] for each in values if type(each) == "Target" and _BeneathInfo in each]

def _python_main(ctx):
    attributes = ctx.rule.attr
    if not ctx.rule.kind.startswith("py_") or not hasattr(attributes, "main"):
        # A rule such as native_test only gives another program a new name.
        return ([each.main for each in _beneath_of(attributes, ["src"])] + [None])[0]
    name = attributes.main.label.name if attributes.main else ctx.label.name + ".py"
    files = [file for file in ctx.rule.files.srcs if ("/" + file.short_path).endswith("/" + name)]
    return files[0].short_path if files else None

def _beneath_impl(_target, ctx):
    attributes = ctx.rule.attr
    sources = [file.path for file in getattr(ctx.rule.files, "srcs", [])]
    is_core = ctx.rule.kind == "cc_library" and any([s.endswith("lib/IR/MLIRContext.cpp") for s in sources])
    folder = "%s/%s" % (ctx.label.workspace_name or ctx.workspace_name, ctx.label.package)
    imports = attributes.imports if ctx.rule.kind.startswith("py_") and hasattr(attributes, "imports") else []
    return _BeneathInfo(
        imports = depset(
            ["%s/%s" % (folder, each) for each in imports],
            transitive = [each.imports for each in _beneath_of(attributes, ["deps", "src"])],
        ),
        main = _python_main(ctx),
        mlir = depset(
            [str(ctx.label)] if is_core else [],
            transitive = [each.mlir for each in _beneath_of(attributes, dir(attributes))],
        ),
    )

_beneath = aspect(implementation = _beneath_impl, attr_aspects = ["*"], provides = [_BeneathInfo])

def _write(ctx, fields):
    file = ctx.actions.declare_file(ctx.label.name + ".endian.json")
    ctx.actions.write(file, json.encode(fields))
    return file

def _describe_impl(target, ctx):
    beneath, to_run = target[_BeneathInfo], target[DefaultInfo].files_to_run
    executable = to_run.executable if to_run and to_run.runfiles_manifest else None
    run = target[RunEnvironmentInfo] if RunEnvironmentInfo in target else None
    file = _write(ctx, {
        "environment": run.environment if run else {},
        "executable": executable and executable.path,
        "files": [each.path for each in target[DefaultInfo].files.to_list() if not each.is_source],
        "imports": beneath.imports.to_list(),
        "inherited": run.inherited_environment if run else [],
        "kind": ctx.rule.kind,
        "label": str(target.label),
        "main": beneath.main,
        "manifest": executable and to_run.runfiles_manifest.path,
        "mlir": beneath.mlir.to_list(),
        "runfile": executable and executable.short_path,
        "workspace": ctx.workspace_name,
    })
    return [OutputGroupInfo(endian = [file])]

describe = aspect(implementation = _describe_impl, requires = [_beneath])

def _mlir_impl(ctx):
    libraries = cc.common.merge_cc_infos(cc_infos = [each[cc.info] for each in ctx.attr.libraries])
    headers = cc.common.merge_cc_infos(cc_infos = [libraries, ctx.attr.headers[cc.info]]).compilation_context
    archives = [
        library.pic_static_library or library.static_library
        for each in libraries.linking_context.linker_inputs.to_list()
        for library in each.libraries
    ]
    archives = [each for each in archives if each]
    core = ctx.attr.libraries[0][cc.info].linking_context.linker_inputs.to_list()[0].libraries[0]
    options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    file = _write(ctx, {
        "archives": [each.path for each in archives],
        "core": (core.pic_static_library or core.static_library).path,
        "defines": headers.defines.to_list(),
        "flags": command_line(ctx, "c++-compile", user_compile_flags = options),
        "includes": headers.system_includes.to_list() + headers.includes.to_list(),
        "tblgen": ctx.executable.tblgen.path,
    })
    return DefaultInfo(files = depset([file, ctx.executable.tblgen] + archives, transitive = [headers.headers]))

mlir = rule(
    doc = "Builds all that the repairs need of a workspace's own MLIR.",
    implementation = _mlir_impl,
    attrs = {
        "headers": attr.label(doc = "A library that is included, but not linked."),
        "libraries": attr.label_list(doc = "The core comes first."),
        "tblgen": attr.label(allow_files = True, cfg = "exec", executable = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
