"""Installing engines: other versions, presets on demand, and builds. `installer` is the way in."""
