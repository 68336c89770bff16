"""A rule that builds its dependency for this machine, whatever the platform."""

_to_host = transition(
    implementation = lambda _settings, _attr: {"//command_line_option:platforms": "@platforms//host"},
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

on_host = rule(
    implementation = lambda ctx: [DefaultInfo(files = depset(ctx.files.dep))],
    attrs = {"dep": attr.label(cfg = _to_host)},
)
