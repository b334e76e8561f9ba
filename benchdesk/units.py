"""Times and sizes as people type and read them."""

import re

_SECONDS = {"ms": 1e-3, "millisecond": 1e-3, "": 1.0, "s": 1.0, "sec": 1.0, "second": 1.0}
_SECONDS |= {"m": 60.0, "min": 60.0, "minute": 60.0, "h": 3600.0, "hour": 3600.0}
_BYTES = {"mb": 1e6, "gb": 1e9, "tb": 1e12, "mib": 2.0**20, "gib": 2.0**30, "tib": 2.0**40}
_BYTES |= {"m": 2.0**20, "g": 2.0**30}


def _quantity(text: str, units: dict[str, float], example: str) -> float:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d*)?|\.\d+)\s*([a-z]*)", text.strip().lower())
    if match:
        factor = units.get(match[2]) or units.get(match[2].removesuffix("s"))
        if factor and float(match[1]) > 0:
            return float(match[1]) * factor
    raise ValueError(f"Write a number above zero and a unit, such as {example}.")


def parse_seconds(text: str) -> float:
    return _quantity(text, _SECONDS, "500 ms, 60 s or 2.5 min")


def parse_bytes(text: str) -> int:
    return int(_quantity(text, _BYTES, "512 MiB or 4 GiB"))


def _three_digits(value: float) -> str:
    return f"{value:.{2 if value < 9.995 else 1 if value < 99.95 else 0}f}"


def format_seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    for limit, factor, unit in ((0.9995e-3, 1e6, "µs"), (0.9995, 1e3, "ms"), (600, 1, "s")):
        if seconds < limit:
            return f"{_three_digits(seconds * factor)} {unit}"
    return f"{_three_digits(seconds / 60)} min"


def format_joules(joules: float | None) -> str:
    if joules is None:
        return ""
    factor, unit = (1e3, "mJ") if joules < 0.9995 else (1, "J") if joules < 999.5 else (1e-3, "kJ")
    return f"{_three_digits(joules * factor)} {unit}"


def format_bytes(size: float | None) -> str:
    if size is None:
        return ""
    for power, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
        if size >= 2**power:
            return f"{_three_digits(size / 2**power)} {unit}"
    return f"{size:.0f} B"


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, `2,000 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
