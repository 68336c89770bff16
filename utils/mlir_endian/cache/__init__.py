"""Keeps a test's verdict for as long as nothing that it may use changes.

keys        what is known before a test runs: its config, its folders, the tools
inputs      the files that it was then seen to use
snapshots   the state of a file or a folder
entries     a verdict, stored with its inputs under its key
storage     the cache's folder, and how it is pruned
"""
