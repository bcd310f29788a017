"""What the integration tests and the benchmarks share. It uses none of shoal's own client code."""
