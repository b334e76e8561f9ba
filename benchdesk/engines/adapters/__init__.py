"""The code that drives each kind of engine. It runs inside the worker."""
