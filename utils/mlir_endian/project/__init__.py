"""Builds a user's project for two platforms."""
