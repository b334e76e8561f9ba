"""The Engines screen."""
