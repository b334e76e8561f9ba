"""Engine settings, the worker process, and one adapter for each kind of engine."""
