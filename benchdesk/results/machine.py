"""What a machine allows an engine."""

import psutil


def default_memory_limit(total: int | None = None) -> int:
    """On a machine with `total` bytes, or else on this one."""
    return (total or psutil.virtual_memory().total) * 3 // 4
