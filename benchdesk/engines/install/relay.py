"""The process that runs an installation's commands and passes on what they print."""

import subprocess

from benchdesk.process.serve import Message, Send, serve


def _run(request: Message, send: Send) -> Message:
    command = request["command"]
    try:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=request["folder"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except OSError as error:
        send({"line": f"{error.filename or command[0]}: {error.strerror}"})
        return {"status": 127}
    with process:
        for line in process.stdout or ():
            send({"line": line.rstrip()})
    return {"status": process.returncode}


def main() -> None:
    serve(_run)
