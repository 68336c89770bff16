"""Runs lit tests on mlir-endian's platforms. See docs/reference/bazel.md."""

# These say where the platforms are, which are outside the workspace.
_INHERITED = [
    "HOME",
    "MLIR_ENDIAN_CACHE",
    "MLIR_ENDIAN_PLATFORM_PATH",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
]

def _runfiles_path(ctx, file):
    if file.short_path.startswith("../"):
        return file.short_path[len("../"):]
    return ctx.workspace_name + "/" + file.short_path

def _endian_lit_test_impl(ctx):
    request = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(request, json.encode({
        "compare": ctx.attr.compare,
        "config": ctx.file.config.short_path if ctx.file.config else None,
        "platform": ctx.file.platform_file.short_path if ctx.file.platform_file else ctx.attr.platform,
        "reference": ctx.file.reference_file.short_path if ctx.file.reference_file else ctx.attr.reference,
        "reference_tools": [file.short_path for file in ctx.files.reference_tools],
        "stock": ctx.attr.stock,
        "tests": [file.short_path for file in ctx.files.srcs],
        "tools": [file.short_path for file in ctx.files.tools],
    }))

    on_windows = ctx.configuration.host_path_separator == ";"
    source = ctx.file._batch_launcher if on_windows else ctx.file._shell_launcher
    launcher = ctx.actions.declare_file(ctx.label.name + "." + source.extension)
    ctx.actions.expand_template(template = source, output = launcher, is_executable = True)

    files = ctx.files.srcs + ctx.files.config + ctx.files.platform_file + ctx.files.reference_file
    files += ctx.files.data + ctx.files.tools + ctx.files.reference_tools
    dependencies = ctx.attr.data + ctx.attr.tools + ctx.attr.reference_tools
    runfiles = ctx.runfiles(files + [request, ctx.file._runner]).merge_all(
        [target[DefaultInfo].default_runfiles for target in dependencies],
    )
    environment = dict(
        ctx.attr.env,
        MLIR_ENDIAN_REQUEST = request.short_path,
        MLIR_ENDIAN_RUNNER = _runfiles_path(ctx, ctx.file._runner),
    )
    return [
        DefaultInfo(executable = launcher, runfiles = runfiles),
        RunEnvironmentInfo(environment, [name for name in _INHERITED if name not in environment]),
    ]

_endian_lit_test = rule(
    implementation = _endian_lit_test_impl,
    test = True,
    attrs = {
        "compare": attr.bool(doc = "Fail if any output differs from the reference's."),
        "config": attr.label(allow_single_file = True, doc = "The suite's own lit.cfg.py."),
        "data": attr.label_list(allow_files = True, doc = "Other files that the tests read."),
        "env": attr.string_dict(),
        "platform": attr.string(default = "native", doc = "A platform's name."),
        "platform_file": attr.label(allow_single_file = [".ini"], doc = "Overrides `platform`."),
        "reference": attr.string(doc = "The platform to compare with, if not the usual one."),
        "reference_file": attr.label(allow_single_file = [".ini"], doc = "Overrides `reference`."),
        "reference_tools": attr.label_list(allow_files = True, doc = "The reference's own `tools`."),
        "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True),
        "stock": attr.bool(doc = "Leave the plugin out."),
        "tools": attr.label_list(allow_files = True, doc = "Scripts, or programs built for the platform."),
        "_batch_launcher": attr.label(allow_single_file = True, default = ":launcher.bat"),
        "_runner": attr.label(allow_single_file = True, default = ":lit_runner.py"),
        "_shell_launcher": attr.label(allow_single_file = True, default = ":launcher.sh"),
    },
)

def endian_lit_test(name, reference = "", tags = [], **kwargs):
    """Runs its files as one test on one platform. Set `shard_count` to spread them.

    Args:
      name: The test's name.
      reference: The name, or the label of the .ini file, of a platform to compare with.
      tags: The test's tags.
      **kwargs: The other attributes of the rule above.
    """
    _endian_lit_test(
        name = name,
        reference = reference,
        reference_file = reference if reference.endswith(".ini") else None,
        # Bazel cannot see a platform change, and never caches a test with this tag.
        tags = depset(tags + ["external"]).to_list(),
        **kwargs
    )

def _usual_reference(platform):
    """native, or native-N for a platform such as s390x-N."""
    version = platform.rpartition("-")[2]
    return "native-" + version if version.isdigit() else "native"

def endian_lit_tests(name, srcs, platforms = ["native", "s390x"], tools = [], data = [], tags = [], **kwargs):
    """Makes a test called FILE.PLATFORM for each file and platform.

    Args:
      name: A test suite that holds them all.
      srcs: The test files.
      platforms: Names of platforms, or labels of their .ini files.
      tools: A list of tools, or a dict that has one for each entry of `platforms`.
      data: Other files that the tests read. The package's lit configs are added.
      tags: Tags for each test, which also gets its platform's name as one.
      **kwargs: Passed to each endian_lit_test.
    """
    configs = native.glob(["lit.cfg.py", "**/lit.local.cfg"], allow_empty = True)
    tests = []
    for platform in platforms:
        is_file = platform.endswith(".ini")
        short_name = platform.replace(":", "/").split("/")[-1].removesuffix(".ini")
        own_tools, reference_tools = tools, []
        if type(tools) == "dict":
            own_tools = tools.get(platform, [])
            if kwargs.get("compare") or kwargs.get("reference"):
                reference_tools = tools.get(kwargs.get("reference") or _usual_reference(platform), [])
        for src in srcs:
            test = src.split(":")[-1] + "." + short_name
            tests.append(":" + test)
            endian_lit_test(
                name = test,
                srcs = [src],
                platform = short_name,
                platform_file = platform if is_file else None,
                tools = own_tools,
                reference_tools = reference_tools,
                data = data + [file for file in configs if file not in data],
                tags = tags + [short_name],
                **kwargs
            )
    if not tests:
        # An empty test_suite would stand for every test in the package.
        fail("endian_lit_tests '%s' needs at least one file and one platform" % name)
    native.test_suite(name = name, tests = tests)
