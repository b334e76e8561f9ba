"""Keep a server off the network, and find out where it listens. Standard library only."""

import contextlib
import ctypes
import ipaddress
import os
import socket
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

LOOPBACK = "127.0.0.1"
SEES_LISTENERS = sys.platform == "linux"
_CLONE_NEWUSER, _CLONE_NEWNET = 0x10000000, 0x40000000
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_LISTEN = "0A"


def go_private() -> bool:
    """Move this process to a network of its own, with nothing but loopback. Say if that worked.

    Linux allows it only while the process has a single thread.
    """
    if sys.platform != "linux":
        return False
    import fcntl

    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None).unshare(_CLONE_NEWUSER | _CLONE_NEWNET):
        return False
    try:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
        with socket.socket() as handle:
            fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    except PermissionError:  # Ubuntu grants the namespace, and no rights in it
        return False
    return True


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return bool((getattr(address, "ipv4_mapped", None) or address).is_loopback)


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def listeners(pids: Iterable[int]) -> set[tuple[str, int]]:
    """The TCP addresses on which these processes listen, if `SEES_LISTENERS`."""
    owned = set()
    for pid in pids:
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    owned.add(str(descriptor.readlink()))
    found = set()
    for table in Path("/proc/self/net").glob("tcp*"):
        for columns in map(str.split, table.read_text().splitlines()[1:]):
            if columns[3] == _LISTEN and f"socket:[{columns[9]}]" in owned:
                host, port = columns[1].split(":")
                words = struct.unpack(f">{len(host) // 8}I", bytes.fromhex(host))
                packed = struct.pack(f"={len(words)}I", *words)
                found.add((str(ipaddress.ip_address(packed)), int(port, 16)))
    return found


def acknowledge_at_once(connection: socket.socket) -> None:
    """Call between a request and its reply.

    A server that writes its reply in pieces holds the second back until the first is acknowledged,
    and Linux would wait 40 ms with that.
    """
    if sys.platform == "linux":
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def connect(host: str, port: int, timeout: float = 10) -> socket.socket:
    """A connection that sends at once, and then waits as long as it takes."""
    connection = socket.create_connection((host, port), timeout)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.settimeout(None)
    return connection
