"""Explains why a command differs between two platforms, for `mlir-endian diff`.

replay       picks the command of a test that differs
explanation  runs a command on both platforms, and then asks:
  stages       when it starts to differ
  causes       which change makes the platforms agree
  sites        which line of the user's source is guilty
reduction    cuts its input down
report       presents all that
"""
