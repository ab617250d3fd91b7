"""Benchmarks. They start the real processes, and want the machine to themselves."""
