"""Canonical answers, and what follows when engines disagree."""
