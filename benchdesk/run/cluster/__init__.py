"""Runs that are spread over the machines of a Dask cluster."""
