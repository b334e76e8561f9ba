"""The plots that can be drawn from a comparison."""
