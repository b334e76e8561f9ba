"""The facts about this machine that a reader of its numbers needs."""

import platform

import psutil

from benchdesk.process import energy, memory, system


def describe() -> dict[str, object]:
    return {
        "system": platform.platform(),
        "processor": system.processor_name(),
        "cores": psutil.cpu_count(),
        "memory_bytes": psutil.virtual_memory().total,
        "python": platform.python_version(),
        "memory_method": memory.METHOD,
        "energy_meter": energy.describe(),
    }
