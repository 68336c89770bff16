"""As in HEIR: an action that runs a tool of the target's, with no environment."""

def _generate_impl(ctx):
    ctx.actions.run(executable = ctx.executable.tool, arguments = [ctx.outputs.out.path], outputs = [ctx.outputs.out])

generate = rule(
    implementation = _generate_impl,
    attrs = {"out": attr.output(), "tool": attr.label(cfg = "target", executable = True)},
)

def lit(name, args, data, **attributes):
    native.py_test(
        name = name,
        srcs = ["@llvm-project//llvm:lit"],
        main = "lit.py",
        args = args,
        data = data + ["@llvm-project//llvm:FileCheck"],
        deps = ["@llvm-project//llvm:lit"],
        **attributes
    )

_to_opt = transition(
    implementation = lambda _settings, _attr: {"//command_line_option:compilation_mode": "opt"},
    inputs = [],
    outputs = ["//command_line_option:compilation_mode"],
)

optimized = rule(
    implementation = lambda ctx: [DefaultInfo(files = depset(ctx.files.dep))],
    attrs = {"dep": attr.label(cfg = _to_opt)},
)
