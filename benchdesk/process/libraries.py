"""The system libraries that Qt needs on Linux. Run this module to install the missing ones."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Each library with its Debian package. Other package managers can find a library by its name.
_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
} | {
    f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}"
    for name, version in (
        ("cursor", 0),
        ("icccm", 4),
        ("image", 0),
        ("keysyms", 1),
        ("randr", 0),
        ("render", 0),
        ("render-util", 0),
        ("shape", 0),
        ("shm", 0),
        ("sync", 1),
        ("util", 1),
        ("xfixes", 0),
        ("xkb", 1),
    )
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing() -> dict[str, str]:
    """What this display lacks, with the Debian package of each."""
    if sys.platform != "linux":
        return {}
    on_x11 = os.environ.get("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "") == "xcb"
    needed = _LIBRARIES | (_X11_LIBRARIES if on_x11 else {})
    lacking = {library: package for library, package in needed.items() if not _loads(library)}
    if shutil.which("apt-get") and not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        lacking["a font"] = "fonts-dejavu-core"
    return lacking


def _commands(lacking: dict[str, str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "--no-install-recommends", *lacking.values()]
        return [["apt-get", "update"], install]
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return [[manager, "install", "-y", *(f"{library}()(64bit)" for library in lacking)]]
    return []


def advice(lacking: dict[str, str]) -> str:
    import shlex

    command = " && ".join(f"sudo {shlex.join(words)}" for words in _commands(lacking))
    how = f"Install them with:\n  {command}" if command else "Install the packages that hold them."
    return f"The window needs system libraries that are missing: {', '.join(lacking)}.\n{how}"


def install() -> None:
    """Install what is missing if that needs no password, else say how."""
    if lacking := missing():
        privilege = ["sudo", "-n"] if shutil.which("sudo") else []
        for command in _commands(lacking):
            quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run([*privilege, *command], env=quiet, stdin=subprocess.DEVNULL)
    if lacking := missing():
        print(advice(lacking), file=sys.stderr)


if __name__ == "__main__":
    install()
