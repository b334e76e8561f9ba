"""All that differs between Linux, macOS and Windows. Standard library only."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

EXACT_PEAKS = sys.platform == "linux"
MEMORY_METHOD = (
    "peak resident set of the engine's process, from the kernel's high-water mark"
    if EXACT_PEAKS
    else "peak resident set of the engine's process, sampled every 50 ms"
)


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


def forget_peak(pid: int) -> None:
    """Make the kernel's high-water mark of a process start again from its present size."""
    if EXACT_PEAKS:
        descriptor = os.open(f"/proc/{pid}/clear_refs", os.O_WRONLY)
        os.write(descriptor, b"5")
        os.close(descriptor)


def peak_bytes(pid: int) -> int | None:
    """The most that a process held since `forget_peak`, or None where the system cannot say."""
    if not EXACT_PEAKS:
        return None
    descriptor = os.open(f"/proc/{pid}/status", os.O_RDONLY)
    status = os.read(descriptor, 8192)
    os.close(descriptor)
    return int(status.partition(b"VmHWM:")[2].split(None, 1)[0]) * 1024


def wait_for(process: subprocess.Popen[bytes]) -> tuple[float | None, int | None]:
    """Wait for a program to end. Return its CPU time and the peak of its largest process."""
    if sys.platform == "win32":
        process.wait()
        return None, None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit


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
