"""Where benchdesk's own files and the user's files are, and how they are written."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchdesk.errors import BenchdeskError

PACKAGE = Path(__file__).resolve().parent


def bundled(*parts: str) -> Path:
    """A file of `ui/`, `benchmarks/`, `servers/` or `resources/`, in a wheel or a checkout."""
    packed = PACKAGE / "_data"
    return (packed if packed.is_dir() else PACKAGE.parent).joinpath(*parts)


def home(*parts: str) -> Path:
    """A place among the user's settings, engines and runs."""
    import platformdirs

    root = os.environ.get("BENCHDESK_HOME") or platformdirs.user_data_dir("benchdesk", False)
    return Path(root).absolute().joinpath(*parts)


def file_stem(name: str) -> str:
    """A benchmark's name as the stem of a file name on any system."""
    return re.sub(r"\W+", "-", name.casefold()).strip("-")[:60] or "benchmark"


def read_text(path: Path, limit: int) -> str:
    """A file that the user typed, with its line ends as they are."""
    try:
        with path.open("rb") as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise BenchdeskError(f"{path} is larger than the limit of {limit >> 20} MiB.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BenchdeskError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BenchdeskError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is written whole."""
    target = path.resolve()
    scratch = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise BenchdeskError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    """Write all of `text` or leave the file as it was, even across a power cut."""
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.write(text.encode())
        stream.flush()
        os.fsync(stream.fileno())
