"""One rule builds for this machine whatever the platform, and one changes its output's kind."""

_to_host = transition(
    implementation = lambda _settings, _attr: {"//command_line_option:platforms": "@platforms//host"},
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

on_host = rule(
    implementation = lambda ctx: [DefaultInfo(files = depset(ctx.files.dep))],
    attrs = {"dep": attr.label(cfg = _to_host)},
)

def _changing_impl(ctx):
    kind = ctx.var["kind"]
    if kind == "link":
        output = ctx.actions.declare_symlink(ctx.label.name)
        command = 'ln -s "$(dirname "$(readlink -f blocked/kept/notes)")" "$1"'
    elif kind == "folder":
        output, command = ctx.actions.declare_directory(ctx.label.name), 'touch "$1/new"'
    else:
        output, command = ctx.actions.declare_file(ctx.label.name), 'touch "$1"'
    ctx.actions.run_shell(inputs = ctx.files.srcs, outputs = [output], command = command, arguments = [output.path])
    return [DefaultInfo(files = depset([output]))]

changing = rule(implementation = _changing_impl, attrs = {"srcs": attr.label_list(allow_files = True)})
