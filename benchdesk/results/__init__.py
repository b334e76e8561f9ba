"""The run file, and the summaries and plot descriptions drawn from it."""
