"""Runs the benchmarks. Start it with bench/run."""
