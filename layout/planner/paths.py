"""Paths for subjects whose places at the start are known."""

from collections.abc import Sequence
from dataclasses import replace

from ...prompt.reading import Reading
from ..matching import assign, split_by_name
from ..model import Box, Keyframe, Layout, Track
from .legs import Leg, legs_of, path_of
from .vocabulary import X, Y


def with_paths(layout: Layout, reading: Reading, seconds: float | None = None) -> Layout:
    """Each track that is one box moves from there as the prompt says. The others are unchanged."""
    if reading.shot.is_tracked:
        return layout
    times = reading.times(seconds)
    moved: dict[int, Track] = {}
    for placement in assign(split_by_name(layout, reading)[0], reading):
        legs = legs_of(placement.subject, times)
        for track in placement.tracks:
            (_, box), *rest = track.keyframes
            if box and not rest and len(keyframes := _keyframes(box, legs)) > 1:
                moved[id(track)] = replace(track, keyframes=keyframes)
    return tuple(moved.get(id(track), track) for track in layout)


def _keyframes(box: Box, legs: Sequence[Leg]) -> tuple[Keyframe, ...]:
    """With no way stated it goes where there is room, and it stops at the frame's edge."""
    path = path_of(legs, way=1 - box.width - 2 * box.x)
    fits = []
    for axis in (X, Y):
        before, after = max(box[axis], 0), max(1 - box[axis] - box[axis + 2], 0)
        offsets = [point[axis + 1] for point in path]
        fits.append(min([1, *((after if o > 0 else before) / abs(o) for o in offsets if o)]))
    return tuple(
        Keyframe(
            time, box._replace(x=round(box.x + x * fits[X], 4), y=round(box.y + y * fits[Y], 4))
        )
        for time, x, y in path
    )
