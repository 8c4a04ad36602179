"""What the end-to-end tests and the benchmarks of every runtime share."""
