"""A list or dict in running text, as people and language models write them, read as JSON."""

import json
import re
from collections import deque
from typing import Any

MAX_DEPTH = 8
_CLOSES = r"(?=\s{0,200}(?:[,:)\]}#]|//|\Z))"
_NUMBER = r"[-+]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?"
_TOKEN = re.compile(
    r"(?P<blank>\s+|(?:#|//)[^\n]*|/\*.*?\*/)"
    rf"|(?P<quote>['\"]?)(?P<number>{_NUMBER})(?P=quote)(?!\s?:)"
    r'|"(?P<double>(?:[^"\\]|\\.)*)"'
    # A quote closes only before punctuation, so that 'dog's ball' is one string.
    rf"|['‘’“”](?P<single>(?:[^\\{{}}]|\\.){{0,2000}}?)['‘’“”]{_CLOSES}"
    r"|(?P<word>[^\W\d]\w*(?: \w+){0,9})"
    r"|(?P<mark>[][(){}:,])",
    re.DOTALL,
)
_CONSTANTS = {"none": "null", "null": "null", "true": "true", "false": "false"}


class TextError(ValueError):
    """A fault at an offset in the text."""

    def __init__(self, at: int, message: str) -> None:
        super().__init__(message)
        self.at = at


class Record(dict[str, Any]):
    """A dict that knows where in the text it opens."""

    def __init__(self, at: int, pairs: list[tuple[str, Any]]) -> None:
        self.at = at
        for key, value in pairs:
            if key.lower() in self:
                raise TextError(at, f"{key!r} is given twice. Put each subject in its own braces.")
            self[key.lower()] = value


def read_literal(text: str, start: int) -> tuple[Any, int]:
    """The value whose bracket opens at `start`, and where it ends. Keys are in lower case."""
    pieces: list[str] = []
    places: list[int] = []
    opened: list[int] = []
    closed: deque[int] = deque()
    at = start
    while opened or at == start:
        token = _TOKEN.match(text, at)
        if token is None and at < len(text):
            raise TextError(at, _unexpected(text, at))
        if token is None:
            break
        if not token["blank"]:
            piece = _as_json(token)
            if piece in ("[", "{"):
                opened.append(at)
            elif piece == "]":
                opened.pop()
            elif piece == "}":
                closed.append(opened.pop())
            if len(opened) > MAX_DEPTH:
                raise TextError(at, "Brackets are nested too deeply. Close each frame's list.")
            if piece in ("]", "}") and pieces[-1] == ",":
                del pieces[-1], places[-1]
            pieces.append(piece)
            places.append(at)
        at = token.end()
    try:
        source = "\n".join(pieces)
        return json.loads(source, object_pairs_hook=lambda p: Record(closed.popleft(), p)), at
    except json.JSONDecodeError as error:
        if error.pos >= len(error.doc):
            message = "The list that starts here is never closed. Was the text cut off?"
            raise TextError(start, message) from None
        fault = places[error.lineno - 1]
        raise TextError(places[max(error.lineno - 2, 0)], _unexpected(text, fault)) from None


def _as_json(token: re.Match[str]) -> str:
    if token["mark"]:
        return {"(": "[", ")": "]"}.get(token[0], token[0])
    if token["number"]:
        return json.dumps(float(token["number"]))
    if token["word"]:
        return _CONSTANTS.get(token[0].lower()) or json.dumps(token[0])
    body = token["double"] or token["single"] or ""
    quotes = {"\\'": "'", '"': '\\"'}
    return '"' + re.sub(r'\\.|"', lambda m: quotes.get(m[0], m[0]), " ".join(body.split())) + '"'


def _unexpected(text: str, at: int) -> str:
    excerpt = text[at : at + 30].partition("\n")[0]
    return (
        f"{excerpt!r} is not expected here. Check the commas, quotes and brackets before it, and "
        "write plain numbers, not sums."
    )
