"""Seeded data sets and their queries, for the standard evaluations of RDF stores."""
