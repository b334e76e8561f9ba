"""Making labels fit, in any font, without losing what tells them apart."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache, partial

Width = Callable[[str], float]
_SHORTEST_WORD = 12  # so that the name of every task stays whole
_MOST_LETTERS = 200


def _ends(text: str, letters: int) -> str:
    if len(text) <= letters:
        return text
    return f"{text[: letters // 2]}…{text[len(text) - (letters - 1) // 2 :]}"


def _longest(cut: Callable[[int], str], least: int, room: float, width: Width) -> str:
    sizes = range(least, _MOST_LETTERS)
    return cut(sizes[max(bisect_right(sizes, room, key=lambda n: width(cut(n))) - 1, 0)])


def elided(text: str, room: float, width: Width) -> str:
    """Without as much of its middle as it takes."""
    return _longest(partial(_ends, text), 3, room, width)


def _cut(words: set[str], letters: int) -> dict[str, str]:
    """Each word by its ends or, if others have the same, by the place where it leaves them."""
    alike: dict[str, list[str]] = {}
    for word in words:
        alike.setdefault(_ends(word, letters), []).append(word)
    found = {}
    for short, group in alike.items():
        for word in group:
            shared = [len(os.path.commonprefix([word, w])) for w in group if w != word]  # noqa: RUF071
            start = max(shared, default=0) - letters // 4
            found[word] = f"{word[:3]}…{word[start:][: letters - 5]}…" if shared else short
    return found


def fitted(labels: Iterable[str], room: float, width: Width) -> list[str]:
    """The longest words give way first: they are names, and the short ones say what was done."""
    texts = [label.split() for label in labels]
    cuts = cache(partial(_cut, {word for words in texts for word in words}))

    def within(words: list[str], letters: int) -> str:
        return " ".join(cuts(letters)[word] for word in words)

    def fit(words: list[str]) -> str:
        if width(whole := " ".join(words)) <= room:
            return whole
        return elided(_longest(partial(within, words), _SHORTEST_WORD, room, width), room, width)

    return [fit(words) for words in texts]
