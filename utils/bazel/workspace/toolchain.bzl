"""The C++ toolchain of one side of `mlir-endian build`, and a look at the user's."""

load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load(":rules.bzl", "cc", "test_toolchain")

_COMPILE = ["assemble", "preprocess-assemble", "c-compile", "c++-compile", "linkstamp-compile"]
_COMPILE_CXX = ["c++-compile", "linkstamp-compile"]

_MODES = ["dbg", "fastbuild", "opt"]

def _flags(name, actions, by_mode):
    sets = [
        flag_set(
            actions = actions,
            flag_groups = [flag_group(flags = [flag.replace("%", "%%") for flag in flags])],
            with_features = [with_feature_set(features = [mode])],
        )
        for mode, flags in by_mode.items()
        if flags
    ]
    return feature(name = name, enabled = True, flag_sets = sets)

def _config_impl(ctx):
    # Bazel adds its usual features. Without those for dynamic linking and
    # --start-lib, each link names MLIR's core as an archive.
    return cc.common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "mlir-endian",
        target_system_name = ctx.attr.triple,
        target_cpu = ctx.attr.cpu,
        target_libc = "glibc",
        compiler = ctx.attr.compiler,
        cxx_builtin_include_directories = ["/"],
        tool_paths = [tool_path(name = name, path = path) for name, path in ctx.attr.tools.items()],
        features = [feature(name = mode) for mode in _MODES] + [
            _flags("default_compile_flags", _COMPILE, ctx.attr.c_flags),
            _flags("default_cxx_flags", _COMPILE_CXX, ctx.attr.cxx_flags),
            # A library then has one archive, which suits programs and shared libraries.
            feature(name = "supports_pic", enabled = True),
            feature(name = "prefer_pic_for_opt_binaries", enabled = True),
        ],
    )

_config = rule(
    implementation = _config_impl,
    attrs = {
        "c_flags": attr.string_list_dict(),
        "compiler": attr.string(),
        "cpu": attr.string(),
        "cxx_flags": attr.string_list_dict(),
        "tools": attr.string_dict(),
        "triple": attr.string(),
    },
)

def side(parent, constraints, **config):
    """Declares `platform`, and the toolchains that only it gets.

    The package must have the scripts `compile` and `link`.
    """
    native.constraint_value(name = "chosen", constraint_setting = Label(":side"))
    native.platform(name = "platform", parents = [parent], constraint_values = [":chosen"] + constraints)
    _config(name = "config", **config)
    native.filegroup(name = "nothing")
    native.filegroup(name = "scripts", srcs = ["compile", "link"])
    cc.toolchain(
        name = "cc",
        toolchain_config = ":config",
        all_files = ":scripts",
        as_files = "compile",
        compiler_files = "compile",
        linker_files = ":scripts",
        ar_files = ":nothing",
        dwp_files = ":nothing",
        objcopy_files = ":nothing",
        strip_files = ":nothing",
        supports_param_files = True,
    )
    test_toolchain(name = "test", target_compatible_with = [":chosen"])
    for language, toolchain in {"cpp": ":cc", "python": Label("//_mlir_endian/python")}.items():
        native.toolchain(
            name = language,
            toolchain = toolchain,
            toolchain_type = "@bazel_tools//tools/%s:toolchain_type" % language,
            target_compatible_with = [":chosen"],
        )

def command_line(ctx, action, mode = None, **variables):
    """The flags that a rule's toolchain gives an action, by default in the rule's mode."""
    mode = mode or ctx.var["COMPILATION_MODE"]
    toolchain = find_cpp_toolchain(ctx)
    features = cc.common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = [mode],
        unsupported_features = [each for each in _MODES if each != mode],
    )
    create = cc.common.create_link_variables if "link" in action else cc.common.create_compile_variables
    return cc.common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = action,
        variables = create(cc_toolchain = toolchain, feature_configuration = features, **variables),
    )

ProbeInfo = provider("What the workspace uses when it builds for this machine.", fields = ["json"])

def _probe_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    return ProbeInfo(json = json.encode({
        "c_flags": {mode: command_line(ctx, "c-compile", mode) for mode in _MODES},
        "cxx_flags": {mode: command_line(ctx, "c++-compile", mode) for mode in _MODES},
        "kind": toolchain.compiler,
        "link_flags": command_line(ctx, "c++-link-executable"),
        "mode": ctx.var["COMPILATION_MODE"],
        "platform": str(ctx.fragments.platform.platform),
        "program": toolchain.compiler_executable,
    }))

_probe = rule(
    implementation = _probe_impl,
    fragments = ["cpp", "platform"],
    toolchains = use_cpp_toolchain(),
)

def shared():
    """Declares what the two sides have in common."""
    native.constraint_setting(name = "side")
    _probe(name = "probe")
