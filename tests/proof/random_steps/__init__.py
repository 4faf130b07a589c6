"""Random steps, true and false, for the tests and for benchmarks/soundness.py."""
