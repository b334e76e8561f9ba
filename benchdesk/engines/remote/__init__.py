"""Engines on an SSH host: the link, the agent at its far end, and the set-up there."""
