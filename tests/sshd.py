"""A real sshd on loopback, with keys and settings of its own."""

import contextlib
import getpass
import os
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.support import wait_until, write

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")

THERE = {"ssh": "lab", "remote-python": sys.executable}


@contextlib.contextmanager
def serving(folder, **variables):
    """Yields `bin`, a folder whose ssh knows the server as `lab`, and `home`, its user's home."""
    if not SSHD:
        pytest.skip("sshd is not installed")
    for name in ("host", "user", "other"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = folder / "home"
    variables = " ".join(f"{name}={value}" for name, value in {"HOME": home, **variables}.items())
    write(
        folder,
        {
            "home/.bashrc": "printf 'Welcome\\n{to the lab'\n",
            "sshd_config": (
                f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\n"
                f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPermitUserRC no\n"
                f"AuthenticationMethods publickey\nUsePAM no\nSetEnv {variables}\n"
            ),
            "known_hosts": (
                f"lab {(folder / 'host.pub').read_text()}"
                f"changed {(folder / 'other.pub').read_text()}"
            ),
            "ssh_config": (
                "Host stranger\n HostKeyAlias stranger\nHost changed\n HostKeyAlias changed\n"
                f"Host *\n HostName 127.0.0.1\n Port {port}\n User {getpass.getuser()}\n"
                f" HostKeyAlias lab\n IdentityFile {folder}/user\n IdentitiesOnly yes\n"
                f" IdentityAgent none\n UserKnownHostsFile {folder}/known_hosts\n"
                " GlobalKnownHostsFile none\n UpdateHostKeys no\n KexAlgorithms curve25519-sha256\n"
            ),
            "bin/ssh": f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/ssh_config "$@"\n',
        },
    )
    (folder / "bin" / "ssh").chmod(0o755)
    command = [SSHD, "-D", "-E", str(folder / "log"), "-f", str(folder / "sshd_config")]
    if os.geteuid() == 0 and not Path("/run/sshd").is_dir():
        # Root's sshd insists on this folder. It gets one that no other process sees.
        private = ["unshare", "--mount", "sh", "-c"]
        prepare = "mount -n -t tmpfs tmpfs /run && mkdir -m 755 /run/sshd"
        if subprocess.run([*private, prepare], capture_output=True).returncode:
            pytest.skip("sshd needs the folder /run/sshd")
        command = [*private, f"{prepare} && exec {shlex.join(command)}"]
    with subprocess.Popen(command) as server:
        try:
            log = folder / "log"
            wait_until(lambda: log.exists() and "listening" in log.read_text(), 10)
            yield SimpleNamespace(bin=folder / "bin", home=home, process=psutil.Process(server.pid))
        finally:
            server.terminate()


@pytest.fixture
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sshd")
    with serving(folder, PIP_NO_INDEX=1, PIP_FIND_LINKS=folder / "home") as found:
        yield found


@pytest.fixture
def lab(server, monkeypatch, request):
    monkeypatch.setenv("PATH", f"{server.bin}{os.pathsep}{os.environ['PATH']}")
    before = set(server.home.glob(".benchdesk/remote/work/*"))
    yield server
    wait_until(lambda: not server.process.children(), 5)
    left = set(server.home.glob(".benchdesk/remote/work/*")) - before
    assert not left or "agent killed" in request.node.name
