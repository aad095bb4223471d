"""Named boxes over time, in fractions of the frame and of the clip."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor

Size = tuple[int, int]
"""A width and a height in pixels."""


class Box(NamedTuple):
    """A rectangle, by its top left corner and its size."""

    x: float
    y: float
    width: float
    height: float


class Keyframe(NamedTuple):
    """Where a subject is at one time of the clip."""

    time: float
    box: Box | None
    """None while the subject is absent."""


@dataclass(frozen=True)
class Track:
    """One subject's box. Keyframes are in order of time, and there is at least one."""

    name: str
    keyframes: tuple[Keyframe, ...]
    mask: Tensor | None = field(default=None, compare=False, repr=False)
    """The subject's shape [y, x] from edge to edge of its first box, if a mask gave that box."""
    canvas: Size | None = field(default=None, compare=False)
    """The picture that the boxes are fractions of, until `framing` has fitted them to a clip."""
    hidden: tuple[Keyframe, ...] = field(default=(), compare=False, repr=False)
    """Boxes that the editor has covered with an absence, and can bring back."""

    def at(self, time: float) -> Box | None:
        """Linear between two boxes; beside an absence, or past an end, the nearest keyframe."""
        index = bisect_right(self.keyframes, time, key=lambda keyframe: keyframe.time)
        before = self.keyframes[max(index - 1, 0)]
        after = self.keyframes[min(index, len(self.keyframes) - 1)]
        if before.time == after.time:
            return before.box
        share = (time - before.time) / (after.time - before.time)
        if before.box is None or after.box is None:
            return before.box if share < 0.5 else after.box
        return Box(*(a + (b - a) * share for a, b in zip(before.box, after.box, strict=True)))

    def frames(self, length: int) -> list[Box | None]:
        return [self.at(frame / max(length - 1, 1)) for frame in range(length)]


Layout = tuple[Track, ...]
