"""Compose, run and compare benchmarks of OWL reasoners and RDF stores."""

__version__ = "0.2.0"
