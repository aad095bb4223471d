"""A prompt as clean text, whatever keyboard or web page it came from."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from .reading import Word

MARKS = "".join(
    character
    for character in map(chr, (*range(0x300, 0x1E00), 0x3099, 0x309A))
    if unicodedata.category(character)[0] == "M"
)
"""Accents and vowel signs, which Python does not count as part of a word."""
_CLUSTER = re.compile(rf"\\u[0-9a-fA-F]{{4}}|.[{MARKS}\u1160-\u11ff\uff9e\uff9f]*", re.DOTALL)
_PLAIN = {"\u2010": "-", "\u2011": "-", "\u02bc": "'", "´": "'", "\u2028": "\n", "\u2029": "\n"}


class Cleaned(NamedTuple):
    """Clean text, with the span of the prompt that each of its characters came from."""

    text: str
    spans: tuple[tuple[int, int], ...]

    def in_prompt(self, word: Word) -> Word:
        return Word(self.spans[word.start][0], self.spans[word.end - 1][1], word.text)


@lru_cache(maxsize=16)
def clean(text: str) -> Cleaned:
    """Accents are composed, full-width forms made plain, and invisible characters dropped."""
    pieces = [(_plain(cluster[0]), cluster.span()) for cluster in _CLUSTER.finditer(text)]
    spans = tuple(span for piece, span in pieces for _ in piece)
    return Cleaned("".join(piece for piece, _ in pieces), spans)


def _plain(cluster: str) -> str:
    if cluster.startswith("\\u"):  # as JSON writes what is not ASCII
        cluster = chr(int(cluster[2:], 16))
    if cluster.isascii():
        return cluster
    category = unicodedata.category(cluster[0])
    if category in ("Cf", "Cs"):
        return cluster[1:]
    # Other symbols stay as they are, or ™ would become two letters of the word before it.
    if category[0] == "L" or category in ("Nd", "Zs") or "！" <= cluster[0] <= "～":
        return unicodedata.normalize("NFKC", _PLAIN.get(cluster, cluster))
    return _PLAIN.get(cluster, cluster)
