"""Checking and running a benchmark on its engines."""
