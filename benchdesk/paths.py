"""Where benchdesk's own files and the user's files are, and how they are written."""

import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from benchdesk.errors import BenchdeskError, StorageError

PACKAGE = Path(__file__).resolve().parent
_DATABASE = b"SQLite format 3\0"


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


def is_at_hand(path: Path, named_by: Path) -> bool:
    """Whether a file is there. Another's share is not asked, for Windows would sign in to it."""
    elsewhere = path.drive.startswith("\\\\") and path.drive != named_by.absolute().drive
    return not elsewhere and os.path.isfile(path)  # noqa: PTH113 (never raises)


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@lru_cache(maxsize=4096)
def remembered_sha256(file: Path, *version: int) -> str:
    """Worked out once for each `version`, such as its time and size."""
    return sha256(file)


def read_text(path: Path, limit: int) -> str:
    """A file that the user typed, with its line ends as they are."""
    try:
        with path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size  # a pipe has none
            content = b"" if size > limit else stream.read(-1 if size else limit + 1)
        if max(size, len(content)) > limit:
            raise BenchdeskError(f"{path} is larger than the limit of {limit >> 20} MiB.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BenchdeskError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        if error.object.startswith(_DATABASE):
            raise BenchdeskError(f"{path} is not text. A run's name ends in .benrun.") from error
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BenchdeskError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is written whole."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        _refuse_to_destroy(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _refuse_to_destroy(path: Path) -> None:
    """Renaming onto a file needs no right to it, and would take the place of a device too."""
    if not path.exists():
        return
    if not path.is_file():
        raise OSError("it is a folder" if path.is_dir() else "it is not an ordinary file")
    with path.open("r+b") as stream:
        if stream.read(len(_DATABASE)) == _DATABASE:
            raise OSError("it holds a run or another database, which is never overwritten")


def write_text(path: Path, text: str) -> None:
    """Write all of `text` or leave the file as it was, even across a power cut."""
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.write(text.encode(errors="backslashreplace"))
        stream.flush()
        os.fsync(stream.fileno())
