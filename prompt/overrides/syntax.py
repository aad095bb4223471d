"""The syntax of the `words` input: `[+|-][subject[#n]>]word[#n][?][:strength]`, repeated."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

MAX_CHARACTERS = 4_000
MAX_STRENGTH = 10.0

_TO_ASCII = str.maketrans("？＋－−＃＞→：．０１２３４５６７８９", "?+--#>>:.0123456789")
_SEPARATORS = re.compile(r"""[\s,;，、；。"“”「」`()（）\[\]【】{}]+""")
_QUOTE = re.compile(r"(?<!\w)['‘’]|['‘’](?!\w)")
_NAME = r"\w+(?:(?:[-'’]|(?<=\d)[./](?=\d))\w+)*"
_ENTRY = re.compile(
    rf"(?P<sign>[+-]?)(?:(?P<subject>{_NAME})(?:#(?P<subject_n>\d{{1,6}}))?>)?"
    rf"(?P<word>{_NAME})(?:#(?P<word_n>\d{{1,6}}))?(?P<optional>\?)?"
    r"(?::(?P<strength>-?(?:\d+(?:\.\d*)?|\.\d+)))?\.?"
)


@dataclass(frozen=True)
class Name:
    text: str
    occurrence: int | None
    """Counted from 1. None means wherever it stands."""
    optional: bool = False
    """The prompt may lack it, as one draw of {a|b} does."""

    def __str__(self) -> str:
        number = "" if self.occurrence is None else f"#{self.occurrence}"
        return self.text + number


@dataclass(frozen=True)
class Entry:
    sign: str
    subject: Name | None
    word: Name
    strength: float | None

    @property
    def names(self) -> list[Name]:
        return [self.subject, self.word] if self.subject else [self.word]

    def __str__(self) -> str:
        strength = "" if self.strength is None else f":{self.strength:f}".rstrip("0").rstrip(".")
        return self.sign + ">".join(map(str, self.names)) + "?" * self.word.optional + strength


def write_entries(entries: Iterable[Entry]) -> str:
    return ", ".join(map(str, entries))


def parse_entries(words: str) -> list[Entry]:
    if len(words) > MAX_CHARACTERS:
        raise ValueError(
            f"`words` has {len(words):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "List only the words to perturb."
        )
    text = _QUOTE.sub(" ", _from_json(words).translate(_TO_ASCII))
    text = re.sub(r" ?(?:-?(>)|([#:])) ?", r"\1\2", " ".join(text.split()))
    text = re.sub(r"(?<!\w)([+-]) ", r"\1", text)
    return [_entry(item) for item in _SEPARATORS.split(text) if item]


def _from_json(words: str) -> str:
    """A JSON list of words or [subject, verb] pairs in our syntax. Other text is unchanged."""
    try:
        items = json.loads(words)
    except (ValueError, RecursionError):
        return words
    if isinstance(items, dict) and isinstance(items.get("motion_words"), list):
        items = items["motion_words"]
    if not isinstance(items, list):
        return words
    return ",".join(">".join(map(str, i)) if isinstance(i, list) else str(i) for i in items)


def _entry(item: str) -> Entry:
    match = _ENTRY.fullmatch(item)
    if not match:
        raise ValueError(
            f"Cannot read {item[:60]!r} in `words`. Write entries such as runs, +runs, -runs, "
            "runs#2, dog>runs or runs:1.5, with commas between them."
        )
    strength = float(match["strength"]) if match["strength"] else None
    if strength is not None and not 0 <= strength <= MAX_STRENGTH:
        raise ValueError(
            f"The strength in {item[:60]!r} must be from 0 to {MAX_STRENGTH:g}. The default is 1."
        )

    def name(group: str) -> Name:
        number = match[f"{group}_n"]
        return Name(match[group], int(number) if number else None, bool(match["optional"]))

    return Entry(
        match["sign"], name("subject") if match["subject"] else None, name("word"), strength
    )
