"""The canvas that a layout in pixels says it is on: "a 512x512 canvas", or JSON's own fields."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...prompt.literals import TextError, read_literal
from ..model import Size

_SIDE = r"([1-9]\d{1,4})(?:\.0)?(?!\.?\d)"
_SIZE = rf"(?<![\d.]){_SIDE} ?(?:px)?(?: ?[x×*] ?| by ){_SIDE}"
_PAIR = rf"[\[(]\s{{0,20}}{_SIDE},\s{{0,20}}{_SIDE}\s{{0,20}}[\])]"
_NAMED = rf"\W{{0,20}}width\W{{1,4}}{_SIDE}\D{{1,30}}height\W{{1,4}}{_SIDE}"
_AREA = r"canvas|resolution|(?:frame|image|video|screen)s?[ _](?:size|dimension)s?|画布|分辨率"
_IS = r"(?:[ *`'\":=(]|_?size|is|are|of|尺寸|大小|为|是){0,9}"
_STATEMENT = re.compile(
    rf"{_SIZE}[ *`-]{{0,4}}(?:px|pixels?|像素)? ?的?(?:canvas|resolution|frame|image|video|画布)"
    rf"|(?:{_AREA}){_IS}(?:{_SIZE}|{_PAIR}|{_NAMED})"
    rf"|\b(?:frame|image|video) is {_SIZE}",
    re.IGNORECASE,
)


def canvas_of(text: str, given: Size) -> Size:
    """The one that the text states. `given` stands in for none, and chooses between several."""
    stated: dict[Size, int] = {}
    for at, size in (*_in_words(text), *_in_json(text)):
        stated.setdefault(size, at)
    if len(stated) > 1 and given not in stated:
        (first, _), (second, at), *_ = stated.items()
        raise TextError(
            at,
            f"The text gives two sizes for its canvas, {first[0]} x {first[1]} and {second[0]} x "
            f"{second[1]}. Set width and height to the one that its boxes are on.",
        )
    return given if given in stated else next(iter(stated), given)


def _in_words(text: str) -> Iterator[tuple[int, Size]]:
    for match in _STATEMENT.finditer(text):
        width, height = map(int, filter(None, match.groups()))
        yield match.start(), (width, height)


def _in_json(text: str) -> Iterator[tuple[int, Size]]:
    """A `width` and `height` beside the list of frames, or in a field beside it."""
    if (at := text.find("{")) < 0 or "width" not in text:
        return
    with suppress(TextError):
        value, _ = read_literal(text, at)
        for fields in (value, *value.values()) if {"frames", "layout"} & value.keys() else ():
            match fields:
                case {"width": float(width), "height": float(height)} if (
                    1 <= width < 1e5 and 1 <= height < 1e5
                ):
                    yield at, (int(width), int(height))
