"""A link through OpenSSH's client, with the user's own configuration."""

import io
import re
import shlex
import subprocess
import tempfile
import threading
from typing import cast

from benchdesk.engines.remote.link import FIRST_WORDS, Link, LinkError
from benchdesk.process import system

_FAREWELL_SECONDS = 1.5
# None of these touches authentication or the checking of host keys.
_OPTIONS = (
    "BatchMode=yes",  # fail where ssh would ask, for nobody would see the question
    "ConnectTimeout=20",
    "ServerAliveInterval=30",  # so that ssh itself ends, should we be killed on a dead link
    "ControlMaster=no",  # use the user's shared connection, but never become one
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
)
_HOST = re.compile(r"\w[\w.@:%/\[\]+-]*")
_ADVICE = {
    "IDENTIFICATION HAS CHANGED": "Its host key has changed. Ask its administrator why.",
    "Host key verification failed": "Run ssh {host} in a terminal once, and check its key.",
    "Permission denied (": "Passwords cannot be asked for. Add a key to your SSH agent.",
}


def command(host: str, python: str) -> list[str]:
    if not _HOST.fullmatch(host):
        raise LinkError(f"'{host}' is no SSH host. Write host, user@host or ssh://user@host:port.")
    # ssh starts in the home folder, and a quoted ~ would not be expanded.
    interpreter = re.sub("^~/", "./", python or "python3")
    options = [word for option in _OPTIONS for word in ("-o", option)]
    remote = f"exec {shlex.join([interpreter, '-I', '-c', FIRST_WORDS])}"
    return ["ssh", "-T", *options, "--", host, remote]


class SshLink(Link):
    def __init__(self, host: str, python: str, stop: threading.Event) -> None:
        words = command(host, python)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the link)
        try:
            pipe = subprocess.PIPE
            self._ssh = subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=self._errors, **system.detached()
            )
        except OSError as error:
            self._errors.close()
            raise LinkError(f"OpenSSH's ssh cannot be started: {error.strerror}.") from error
        assert self._ssh.stdin is not None
        source = cast(io.BufferedReader, self._ssh.stdout)
        super().__init__(host, source, self._ssh.stdin, python, stop)

    def _end(self) -> str:
        try:
            self._ssh.wait(_FAREWELL_SECONDS)
        except subprocess.TimeoutExpired:
            system.kill_group(self._ssh.pid)
            self._ssh.wait()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read(1 << 20).decode(errors="replace")

    def _loss(self, message: str, said: str) -> Exception:
        advice = next((text for sign, text in _ADVICE.items() if sign in said), "")
        return LinkError(f"{message} {advice.format(host=self.host)}".strip())
