"""Benchmarks: steps and loops, the .ben format, and their checks."""
