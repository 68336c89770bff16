"""Gives TensorFlow's own tools graphs that they read alike on every host."""
