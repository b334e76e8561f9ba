"""What this machine allows an engine."""

import psutil


def default_memory_limit() -> int:
    return psutil.virtual_memory().total * 3 // 4
