"""The result files of other harnesses, turned into runs."""
