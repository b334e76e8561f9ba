"""Editors for declared fields."""
