"""Ontologies and data as people have them, made ready for each engine."""
