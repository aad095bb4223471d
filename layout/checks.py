"""The limits of a layout, and the checks that every source of boxes passes."""

import re
from collections.abc import Sequence
from math import isfinite

from .model import Box, Keyframe, Layout, Track

MAX_CHARACTERS = 2_000_000
MAX_TRACKS = 64
MAX_FRAMES = 2000
MAX_NAME = 100
MAX_SIZE = 4
"""In frames. Numbers above it are therefore pixels."""
_NOT_IN_NAMES = re.compile(r"[:#{}[\]`/<>*→⟶\x00-\x1f]")


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise ValueError(
            f"The layout has {count:,} characters, and the limit is {MAX_CHARACTERS:,}. Keep "
            "fewer frames: boxes are interpolated between them."
        )


def check_tracks(count: int) -> None:
    if count > MAX_TRACKS:
        raise ValueError(
            f"The layout has more than {MAX_TRACKS} boxes, which is the limit. Use one box for a "
            "crowd, or leave out the subjects that matter least."
        )


def check_frames(count: int) -> None:
    if count > MAX_FRAMES:
        raise ValueError(
            f"The layout has more than {MAX_FRAMES} frames, which is the limit. Keep every "
            "second or tenth one: boxes are interpolated between them."
        )


def clean_name(name: str) -> str:
    """The name without the characters that the keyframe form gives a meaning to."""
    name = " ".join(_NOT_IN_NAMES.sub(" ", name).split()).strip("-.,;\"' ")
    if not any(map(str.isalnum, name)):
        raise ValueError('A box has no name. Name it after a word of the prompt, such as "dog".')
    if len(name) > MAX_NAME:
        raise ValueError(
            f"The name {name[:30]!r}... has more than {MAX_NAME} characters. Use the subject's "
            "noun and a few words at most."
        )
    return name


def box_of(numbers: object) -> Box | None:
    """From x, y, width and height, as a sequence or by name. A box with no area is an absence."""
    if isinstance(numbers, dict):
        numbers = [numbers.get(key, numbers.get(key[0])) for key in Box._fields]
    if not (
        isinstance(numbers, list | tuple)
        and len(numbers) == 4
        and all(isinstance(n, int | float) and not isinstance(n, bool) for n in numbers)
        and all(map(isfinite, numbers))
    ):
        raise ValueError(f"A box is four numbers (x, y, width, height), not {numbers!r:.80}.")
    box = Box(*map(float, numbers))
    if min(box.width, box.height) < 0:
        raise ValueError(
            f"The box {list(numbers)} has a negative size. Give its top left corner, then its "
            "width and height."
        )
    return box if box.width and box.height else None


def boxes_in(layout: Sequence[Track]) -> list[Box]:
    return [key.box for track in layout for key in track.keyframes if key.box]


def visible_share(box: Box) -> float:
    width = min(box.x + box.width, 1) - max(box.x, 0)
    height = min(box.y + box.height, 1) - max(box.y, 0)
    return max(width, 0) / box.width * max(height, 0) / box.height


def from_pixels(layout: Layout, width: int, height: int) -> Layout:
    """The layout in fractions. It is refused if it was clearly drawn for another canvas."""

    def scaled(box: Box | None) -> Box | None:
        return box and Box(box.x / width, box.y / height, box.width / width, box.height / height)

    result = tuple(
        Track(track.name, tuple(Keyframe(time, scaled(box)) for time, box in track.keyframes))
        for track in layout
    )
    seen = [share for track in result for share in _shares(track)]
    oversized = any(max(box.width, box.height) > MAX_SIZE for box in boxes_in(result))
    if oversized or sum(seen) < len(seen) / 2:
        right = max(box.x + box.width for box in boxes_in(layout))
        bottom = max(box.y + box.height for box in boxes_in(layout))
        raise ValueError(
            f"The layout is in pixels and mostly misses its {width} x {height} canvas: its boxes "
            f"reach x = {right:g} and y = {bottom:g}. Set width and height to the size that it "
            "was made for, and check that boxes are x, y, width, height, not two corners."
        )
    return result


def _shares(track: Track) -> list[float]:
    """How much of the box is in the frame, at each keyframe and at even times between."""
    boxes = [*(key.box for key in track.keyframes), *track.frames(17)]
    return [visible_share(box) for box in boxes if box]


def is_visible(track: Track) -> bool:
    return any(_shares(track))


def check_visible(track: Track) -> None:
    if not is_visible(track):
        raise ValueError(
            f"The box of {track.name!r} is never inside the frame. Give it an area and a place "
            "in the frame (0 to 1 in fractions), or remove it."
        )


def joined(first: Layout, second: Layout) -> Layout:
    check_tracks(len(first) + len(second))
    return first + second
