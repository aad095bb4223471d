"""The syntax of `words`: a list of `[+|-][subject>]word[~context][#n][?][:strength][@time]`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..cleaning import MARKS, clean
from ..literals import TextError, read_literal
from ..reading import END, Moment

MAX_CHARACTERS = 4_000
MAX_STRENGTH = 10.0

_TO_ASCII = str.maketrans("−–—→", "--->")
_SEPARATORS = re.compile(r"""[\s,;、。"“”„«»「」`*•·|()\[\]【】{}]+""")
_QUOTE = re.compile(r"(?<!\w)['‘’]|['‘’](?!\w)")
_FENCE = re.compile(r"```\w*\n")
_BULLET = re.compile(r"(?<!\S)(?:-|\d{1,2}[.)])\s+")
_DECIMAL_COMMA = re.compile(r"([:@]-?\d+|(?<=\d)-\d+),(?=\d+s?(?![\w.#>]))")
_PIECE = rf"[\w{MARKS}]+"
_NAME = rf"{_PIECE}(?:(?:[-'’]|(?<=\d)[./](?=\d)){_PIECE})*"
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)"
_ENTRY = re.compile(
    rf"(?P<sign>[+-]?)(?:(?P<subject>{_NAME})(?:#(?P<subject_n>\d{{1,6}}))?>)?"
    rf"(?P<word>{_NAME})(?P<context>(?:~{_NAME})*)(?:#(?P<word_n>\d{{1,6}}))?(?P<optional>\?)?"
    rf"(?::(?P<strength>[+-]?{_NUMBER}))?"
    rf"(?:@(?P<start>{_NUMBER})(?:s?-(?P<end>{_NUMBER}))?(?P<seconds>s)?)?\.?"
)


@dataclass(frozen=True)
class Name:
    """A word of the prompt, as an entry picks it."""

    text: str
    occurrence: int | None
    """Counted from 1, among those that fit the context. None means wherever it stands."""
    optional: bool = False
    """The prompt may lack it, as one draw of {a|b} does."""
    context: tuple[str, ...] = ()
    """Words that name its subject or stand beside it. Unlike a number, they survive an edit."""

    def __str__(self) -> str:
        number = "" if self.occurrence is None else f"#{self.occurrence}"
        return "~".join((self.text, *self.context)) + number


@dataclass(frozen=True)
class Entry:
    """One correction to the automatic reading."""

    sign: str
    subject: Name | None
    word: Name
    strength: float | None
    time: tuple[Moment, Moment] | None = None

    @property
    def names(self) -> list[Name]:
        return [self.subject, self.word] if self.subject else [self.word]

    @property
    def only_times(self) -> bool:
        """It says when a verb happens, and leaves the list of words alone."""
        return self.time is not None and not self.sign and self.strength is None

    def __str__(self) -> str:
        text = self.sign + ">".join(map(str, self.names)) + "?" * self.word.optional
        if self.strength is not None:
            text += f":{_digits(self.strength)}"
        if self.time:
            start, end = self.time
            if start.seconds or end.seconds:
                until = f"-{_digits(end.seconds)}" if end.seconds else ""
                return f"{text}@{_digits(start.seconds)}{until}s"
            text += f"@{_digits(start.share)}-{_digits(end.share)}"
        return text


def _digits(number: float) -> str:
    return f"{number:f}".rstrip("0").rstrip(".")


def write_entries(entries: Iterable[Entry]) -> str:
    return ", ".join(map(str, entries))


def parse_entries(words: str) -> list[Entry]:
    if len(words) > MAX_CHARACTERS:
        raise ValueError(
            f"`words` has {len(words):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "List only the words to perturb."
        )
    text = _from_json(_FENCE.sub("", clean(words).text).strip("` \t\r\n"))
    text = _QUOTE.sub(" ", text.translate(_TO_ASCII))
    if _BULLET.match(text):
        text = _BULLET.sub("", text)
    text = re.sub(r" ?(?:-?(>)|([#:@])) ?", r"\1\2", " ".join(text.split()))
    text = re.sub(r"(@[\d.,]+s?) ?- ?(?=[\d.])", r"\1-", text)
    text = _DECIMAL_COMMA.sub(r"\1.", re.sub(r"(?<!\w)([+-]) ", r"\1", text))
    return [_entry(item) for item in _SEPARATORS.split(text) if item]


def _from_json(words: str) -> str:
    """A JSON list of words or [subject, verb] pairs in our syntax. Other text is unchanged."""
    try:
        items, end = read_literal(words, 0) if words.startswith(("[", "{")) else (None, 0)
    except TextError:
        return words
    if isinstance(items, dict):
        items = items.get("motion_words")
    # Without quotes, `[runs#2]` is our own syntax and no JSON with a comment.
    if not isinstance(items, list) or end < len(words) or not re.search("[\"'“‘]", words):
        return words
    lists = (item if isinstance(item, list) else [item] for item in items)
    return ", ".join(
        ">".join(f"{p:g}" if isinstance(p, float) else str(p) for p in i) for i in lists
    )


def _entry(item: str) -> Entry:
    match = _ENTRY.fullmatch(item)
    if not match:
        raise ValueError(
            f"Cannot read {item[:60]!r} in `words`. Write entries such as runs, +runs, -runs, "
            "runs#2, dog>runs, runs:1.5 or runs@0.5-1, with commas between them."
        )
    strength = float(match["strength"]) if match["strength"] else None
    if strength is not None and abs(strength) > MAX_STRENGTH:
        raise ValueError(
            f"The strength in {item[:60]!r} must be from -{MAX_STRENGTH:g} to {MAX_STRENGTH:g}. "
            "The default is 1."
        )

    def name(group: str, context: Iterable[str] = ()) -> Name:
        number = int(match[f"{group}_n"]) if match[f"{group}_n"] else None
        return Name(match[group], number, bool(match["optional"]), tuple(context))

    subject = name("subject") if match["subject"] else None
    word = name("word", match["context"].split("~")[1:])
    return Entry(match["sign"], subject, word, strength, _time(match) if match["start"] else None)


def _time(match: re.Match[str]) -> tuple[Moment, Moment]:
    start, end = (
        END if not text else Moment(0, float(text)) if match["seconds"] else Moment(float(text))
        for text in (match["start"], match["end"])
    )
    if not start < end <= END or max(start.seconds, end.seconds) > 3600:
        raise ValueError(
            f"The time in {match[0][:60]!r} in `words` must run forwards, in fractions of the "
            "clip such as @0.5-1 or in seconds such as @2-4s."
        )
    return start, end
