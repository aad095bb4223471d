"""Where a box on a picture ends up once the picture has been cropped and resized for a clip."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isclose
from pathlib import Path
from typing import NamedTuple

from .checks import is_visible
from .model import Box, Keyframe, Layout, Size, Track

WHOLE = Box(0, 0, 1, 1)
SAME_SHAPE = 0.04
"""How far two aspect ratios may differ. Resizing to a multiple of 32 changes one by this much."""


class File(NamedTuple):
    """A picture on disk, as it was at one time."""

    path: Path
    modified: int


class View(NamedTuple):
    """The part of an earlier version of a picture that is still shown, in its fractions."""

    size: Size
    window: Box


@dataclass(frozen=True)
class Picture:
    """A picture's size, and how it was cut from each of its earlier versions."""

    size: Size
    file: File | None = None
    """Where the first version was loaded from, if it was."""
    earlier: tuple[View, ...] = ()
    is_guess: bool = False
    """Whether the first version's size is only assumed."""

    @property
    def views(self) -> tuple[View, ...]:
        return (*self.earlier, View(self.size, WHOLE))

    def resized(self, size: Size, window: Box = WHOLE) -> "Picture":
        """`window` stretched to `size`. Where it reaches past the picture, that is padding."""
        views = tuple(View(old, _part_of(shown, window)) for old, shown in self.views)
        return replace(self, size=size, earlier=views)

    def cropped(self, size: Size, anchor: tuple[float, float] = (0.5, 0.5)) -> "Picture":
        """The largest part that has the shape of `size`, by default from the middle."""
        ratio = _aspect(size) / _aspect(self.size)
        width, height = min(ratio, 1), min(1 / ratio, 1)
        window = Box((1 - width) * anchor[0], (1 - height) * anchor[1], width, height)
        return self.resized(size, window)

    def window_on(self, canvas: Size) -> Box | None:
        """What is shown of the version that has this size, or else this shape, if one has."""
        views = self.views[::-1] if self.is_guess else self.views
        alike = [v for v in views if isclose(_aspect(v.size), _aspect(canvas), rel_tol=SAME_SHAPE)]
        return min(alike, key=lambda view: view.size != canvas).window if alike else None


def framed(layout: Layout, window_on: Callable[[Size], Box | None]) -> Layout:
    """The layout in fractions of the clip. Boxes on a canvas that has no window are stretched."""
    tracks = [_through(track, track.canvas and window_on(track.canvas)) for track in layout]
    seen = tuple(filter(is_visible, tracks))
    # A detector also finds the bystanders that the crop removes. They are numbered namesakes.
    kinds = {track.name.rstrip(" 0123456789") for track in seen}
    for track in tracks:
        if track.name.rstrip(" 0123456789") not in kinds:
            raise ValueError(
                f"The box of {track.name!r} is in a part of the picture that is cropped off to fit "
                "the clip. Give the clip the picture's shape, or crop it round the subject."
            )
    return seen


def _through(track: Track, window: Box | None) -> Track:
    x, y, width, height = window or WHOLE
    picture = Box(-x / width, -y / height, 1 / width, 1 / height)
    keyframes = (Keyframe(time, box and _part_of(picture, box)) for time, box in track.keyframes)
    return replace(track, keyframes=tuple(keyframes), canvas=None)


def _part_of(outer: Box, inner: Box) -> Box:
    """`inner`, which is in fractions of `outer`, in the units of `outer`."""
    return Box(
        outer.x + inner.x * outer.width,
        outer.y + inner.y * outer.height,
        inner.width * outer.width,
        inner.height * outer.height,
    )


def _aspect(size: Size) -> float:
    return size[0] / size[1]
