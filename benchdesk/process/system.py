"""All that differs between Linux, macOS and Windows. Standard library only."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from benchdesk.errors import BenchdeskError


def detached() -> dict[str, Any]:
    """`Popen` arguments for a process that leads its own group, out of reach of Ctrl+C."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def kill_group(leader: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def session_of(pid: int) -> int | None:
    """The leader of a process's session, which it keeps when its parent ends."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return os.getsid(pid)
    return None


def describe_exit(code: int) -> str:
    if code < 0 and -code in set(signal.Signals):
        return f"was ended by {signal.Signals(-code).name}"
    return f"ended with exit status {code}"


def newest_pid() -> int | None:
    """The number last given to a process or thread of this machine, where the system tells."""
    counter = _pid_counter()
    return None if counter is None else int(os.pread(counter, 16, 0))


@cache
def _pid_counter() -> int | None:
    with contextlib.suppress(OSError):
        return os.open("/proc/sys/kernel/ns_last_pid", os.O_RDONLY)
    return None


def pin(cores: Collection[int]) -> None:
    """Keep this process, and all that it starts from now on, to some cores."""
    if sys.platform == "linux":
        if foreign := set(cores) - (ours := os.sched_getaffinity(0)):
            raise BenchdeskError(
                f"There is no core {min(foreign)} to pin it to. "
                f"This machine offers {', '.join(map(str, sorted(ours)))}."
            )
        for thread in Path("/proc/self/task").iterdir():
            os.sched_setaffinity(int(thread.name), cores)
    elif sys.platform == "win32":
        import ctypes

        own, mask = ctypes.c_void_p(-1), ctypes.c_size_t(sum(1 << core for core in cores))
        if max(cores) > 63 or not ctypes.windll.kernel32.SetProcessAffinityMask(own, mask):
            raise BenchdeskError("This machine does not have all of the cores to pin it to.")
    else:
        raise BenchdeskError("This system cannot pin a process to cores. Leave pin out.")


def heap_options(memory: int | None) -> list[str]:
    # The heap stays under the memory limit by what the JVM needs beside it. Left alone, it would
    # stop at a quarter of the machine: a tighter limit than the other engines have.
    return [f"-Xmx{max(int(memory * 0.9) - (160 << 20), 16 << 20) >> 20}m"] if memory else []


def jvm_library(java_home: Path) -> Path:
    names = {"win32": "bin/server/jvm.dll", "darwin": "lib/server/libjvm.dylib"}
    return java_home / names.get(sys.platform, "lib/server/libjvm.so")


def java_program(java_home: Path) -> Path:
    return java_home / "bin" / ("java.exe" if sys.platform == "win32" else "java")


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def processor_name() -> str:
    if sys.platform == "linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    if sys.platform == "darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    return os.environ.get("PROCESSOR_IDENTIFIER", "")
