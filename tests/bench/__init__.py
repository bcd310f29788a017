"""Benchmarks of shoal beside its peers. Run them with `make bench`."""
