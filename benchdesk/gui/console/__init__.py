"""The Console screen."""
