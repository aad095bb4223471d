"""Splitting text into words and marks, and finding a typed word in a prompt."""

import re

from .cleaning import MARKS, clean
from .markup import blank_markup
from .reading import Reading, Word

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
LETTER = rf"(?:[^\W_{HAN}]|[{MARKS}])"
# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no spaces round a word; Korean joins endings.
_UNSPACED = re.compile(f"[{HAN}\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7af]")
_TOKEN = re.compile(
    rf"(?P<word>{LETTER}+(?:(?:-|['’](?!s\b)|(?<=\d)[.,:/](?=\d)){LETTER}+)*)"
    rf"|(?<=\w)['’]s\b|(?<=s)['’](?= \w)|[^\s_]|\n",
    re.IGNORECASE,
)


def split(text: str) -> list[tuple[Word, bool]]:
    """Each word and mark in order, and whether it is a word. A Chinese character is a mark."""
    return [(Word(*m.span(), m[0]), m["word"] is not None) for m in _TOKEN.finditer(text)]


def find(reading: Reading, typed: str) -> list[Word]:
    """Whole words if there are any, else parts of a compound. Chinese matches anywhere."""
    folded, anywhere = typed.casefold(), _UNSPACED.search(typed)
    if not anywhere and (found := [w for w in reading.words if w.text.casefold() == folded]):
        return found
    pattern = re.escape(typed).replace("'", "['’]")
    if not anywhere:
        pattern = f"(?<!{LETTER}){pattern}(?!{LETTER})"
    cleaned = clean(reading.text)
    parts = re.finditer(pattern, blank_markup(cleaned.text), re.IGNORECASE)
    return [cleaned.in_prompt(Word(*part.span(), part[0])) for part in parts]
