"""Benchmarks: `python -m bench --help`. Each module states its own method."""
