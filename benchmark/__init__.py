"""The benchmark that docs/performance.md reports. `utils/benchmark` runs it."""
