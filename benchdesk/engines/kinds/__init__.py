"""The kinds of engine, each declared once. `registry.KINDS` has them all."""
