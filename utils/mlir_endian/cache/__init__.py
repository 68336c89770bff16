"""Keeps verdicts for as long as nothing that a test may use changes."""
