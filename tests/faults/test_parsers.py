"""Sound inputs with pieces cut out, moved and put in."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faults.parsers import PARSERS, feed

ODD = [*(bytes([each]) for each in b"()[]{}<>\"'\\|#:;,=*&\t\n\r\0\xff"), b"", b"", b""]
ODD += [b"-1", b"1e999", b"9" * 30, b"null", b"[]", b"\\ud800", "²".encode(), b"\xef\xbb\xbf"]


def mutated(sound, edits):
    pieces = re.findall(rb"\w+|\W", sound.encode())
    known = [*ODD, *pieces]
    for place, length, piece in edits:
        place %= len(pieces)
        pieces[place : place + length] = [known[piece % len(known)]]
    return b"".join(pieces)


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_gives_a_result_or_a_message(tmp_path, name):
    parse, sound = PARSERS[name]
    (tmp_path / "input").write_text(sound)
    parse(tmp_path / "input")
    edit = st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 1, 3, 9]), st.integers(0, 999))

    @settings(max_examples=50)
    @given(st.lists(edit, min_size=1, max_size=3))
    def attempt(edits):
        feed(name, mutated(sound, edits), tmp_path)

    attempt()
