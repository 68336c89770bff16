"""Runs commands on a platform: a command goes in, and a recording comes out.

A `machine.Machine` is a platform that is ready to run commands. `sandbox.start`
runs a test or a command on it once, which is called a *run*. Each execution of
one of the platform's tools within a run is an *invocation*, and what they all
did is the run's `recording.Recording`.
"""
