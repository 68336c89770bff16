"""Prints standard input as one line of hex digits, for FileCheck."""

import sys

print(sys.stdin.buffer.read().hex().upper())
