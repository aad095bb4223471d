"""Layouts as text: every form in, the short keyframe form out."""

import unicodedata

from ...prompt.literals import TextError
from ..checks import MAX_SIZE, boxes_in, check_characters, check_visible, from_pixels
from ..model import Box, Layout, Size, Track
from .canvas import canvas_of
from .frames import has_frame_titles, located, parse_frames
from .keyframes import COMMENT, EXAMPLE, ONE_UNIT, parse_keyframes, write_keyframes

NO_BOXES = "none"
"""A layout without boxes. An empty text asks for a plan."""
_RESPELLINGS = str.maketrans("\r−、", "\n-,", "\ufeff\u200b\u200e\u200f\u2060")


def write_layout(layout: Layout) -> str:
    """One line a box, in fractions to four places, with every time written out."""
    return write_keyframes(layout)


def as_data(layout: Layout) -> list[dict[str, object]]:
    """For JSON: each keyframe is [time, [x, y, width, height]], or [time, null] while absent."""
    return [
        {"name": track.name, "keyframes": track.keyframes}
        | {key: value for key in ("hidden", "canvas") if (value := getattr(track, key))}
        for track in layout
    ]


def is_blank(text: str) -> bool:
    return not text.translate(_RESPELLINGS).strip()


def parse_layout(text: str, width: int, height: int) -> Layout:
    """`width` and `height` are the canvas of a text in pixels that does not state its own."""
    check_characters(len(text))
    text = _plain(text)
    if text.strip().lower() == NO_BOXES:
        return ()
    try:
        if has_frame_titles(text) or "{" in COMMENT.sub("", text.replace("```", "")):
            tracks = [(max(text.find("{"), 0), track) for track in parse_frames(text)]
        else:
            tracks = list(parse_keyframes(text))
        return _in_fractions(tracks, text, (width, height))
    except TextError as error:
        line = text.count("\n", 0, error.at) + 1
        raise ValueError(f"Line {line} of the layout: {error}") from None


def _plain(text: str) -> str:
    """With ordinary punctuation and line ends, and without a reasoning model's drafts."""
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n")
    check_characters(len(text))  # Normalising can lengthen it.
    drafts, _, answer = text.translate(_RESPELLINGS).rpartition("</think>")
    return "\n" * drafts.count("\n") + answer


def _has_fractions(box: Box) -> bool:
    """In a layout of pixels, whether its size or its corner is smaller than one."""
    return min(box.width, box.height) < 1 >= max(box[2:]) or 0 < max(map(abs, box[:2])) < 1


def _in_fractions(tracks: list[tuple[int, Track]], text: str, canvas: Size) -> Layout:
    if not tracks:
        raise TextError(0, f"There is no box. Write one, as in {EXAMPLE}, or leave the text empty.")
    layout = tuple(track for _, track in tracks)
    if any(max(box.width, box.height) > MAX_SIZE for box in boxes_in(layout)):
        for at, track in tracks:
            if any(map(_has_fractions, boxes_in([track]))):
                raise TextError(
                    at,
                    f"A box of {track.name!r} has fractions, and other numbers are pixels. "
                    + ONE_UNIT,
                )
        with located(tracks[0][0]):
            layout = from_pixels(layout, *canvas_of(text, canvas))
    for (at, _), track in zip(tracks, layout, strict=True):
        with located(at):
            check_visible(track)
    return layout
