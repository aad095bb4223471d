"""Timestamps as people write them: "0-2s:", "[00:03]", "at 2 seconds", "第3秒"."""

import re
from typing import Literal, NamedTuple

Kind = Literal["range", "first", "last", "later", "lasting", "point"]

_SPELT = {
    word: value
    for words in (
        "zero one two three four five six seven eight nine ten",
        "零 一 二 三 四 五 六 七 八 九 十",
    )
    for value, word in enumerate(words.split())
} | {"两": 2}
_NUMBER = rf"(?<![\d.:])(?:\d{{1,3}}(?:[.,]\d{{1,3}})?|(?<![a-z])(?:{'|'.join(_SPELT)}))"
# Only the first two minutes, so that 9:16 stays a shape and 5:30 a time of day.
_CLOCK = r"(?<![\d:])(?:00:)?(?:0?0|01):[0-5]\d(?:\.\d{1,3})?(?!\d| ?[ap]\.?m\b)"
_UNIT = r" ?(?:(?:seconds?|secs?|s)(?![a-z])|秒钟?)"
_SECONDS = rf"{_NUMBER}{_UNIT}"
_TIME = rf"(?:{_CLOCK}(?:{_UNIT})?|{_SECONDS})"
_TO = r" {0,2}(?:-{1,2}>?|[–—~〜→到至]|to|until) {0,2}第?"
_FORMS: dict[Kind, str] = {
    "range": rf"(?:\b(?:from|at|during) |[从在]?第?)(?:{_TIME}|{_NUMBER}){_TO}{_TIME}"
    rf"|\bbetween {_NUMBER}(?:{_UNIT})? and {_SECONDS}|\bseconds? {_NUMBER}{_TO}{_NUMBER}"
    rf'|"start\w{{0,9}}": ?"?(?:{_TIME}|{_NUMBER})"?,'
    rf'\s{{0,20}}"end\w{{0,9}}": ?"?(?:{_TIME}|{_NUMBER})',
    "first": rf"\b(?:(?:for|in|during) )?(?:the )?first {_SECONDS}|(?:前|开头){_SECONDS}",
    "last": rf"\b(?:(?:for|in|during) )?(?:the )?(?:last|final) {_SECONDS}|最后{_SECONDS}",
    "later": rf"\bafter (?:about )?{_SECONDS}|{_SECONDS}(?: later\b|[之以]?后)",
    "lasting": rf"\bfor (?:about )?{_SECONDS}",
    "point": rf"(?:\b(?:at|from) (?:about |around )?|@ ?|\bt ?= ?){_TIME}|\bat second {_NUMBER}"
    rf"|\bat the {_NUMBER}[- ]?(?:second|sec|s) mark|在?第{_SECONDS}时?|在?{_SECONDS}(?:时|处|开始)"
    rf"|{_CLOCK}|(?<=[\[【]){_SECONDS}(?=[\]】])|{_SECONDS}(?= ?:)",
}
_STAMP = re.compile("|".join(f"(?P<{k}>{form})" for k, form in _FORMS.items()), re.IGNORECASE)
_VALUE = re.compile(f"{_CLOCK}|{_NUMBER}", re.IGNORECASE)
_OF_THE_CLIP = re.compile(r"(?:duration|length|lasts|lasting|for|时长)\W{0,5}$", re.IGNORECASE)
_DECADES = re.compile(r"\D*(?:[2-9]0s?\D*){1,2}(?<=0s)")


class Stamp(NamedTuple):
    """A span of the text that gives a time, with its one or two numbers in seconds."""

    start: int
    end: int
    kind: Kind
    values: tuple[float, ...]
    is_field: bool
    """It is a value of its own in a JSON object, and times all of that."""


def find_stamps(text: str) -> list[Stamp]:
    stamps: list[Stamp] = []
    for match in _STAMP.finditer(text):
        kind = next(kind for kind in _FORMS if match[kind])
        values = tuple(map(_seconds, _VALUE.findall(match[0])))
        is_length = bool(_OF_THE_CLIP.search(text, max(match.start() - 16, 0), match.start()))
        is_length = is_length or (kind == "range" and match[0].endswith("second"))
        is_decade = not stamps and _DECADES.fullmatch(match[0])  # "80s-90s style"
        start, end = match.span()
        is_field = match[0][0] == '"' or text[start - 1 : start] + text[end : end + 1] == '""'
        if not (is_length or is_decade) and (kind != "range" or values[0] < values[-1]):
            stamps.append(Stamp(*match.span(), kind, values, is_field))
    return stamps


def _seconds(text: str) -> float:
    if text.lower() in _SPELT:
        return _SPELT[text.lower()]
    parts = reversed(text.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
