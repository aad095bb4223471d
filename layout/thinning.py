"""From a box in every frame to the few keyframes that give the same path."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from .model import Box, Keyframe, Track

TOLERANCE = 0.002
"""Of the frame: under two pixels at 832, and a tenth of a token."""


def thinned(track: Track) -> Track:
    """The track without the keyframes that interpolation restores, in one pass."""
    keys = track.keyframes
    kept = [keys[0]]
    slopes = [(-inf, inf)] * 4
    for key, following in pairwise(keys[1:]):
        start = kept[-1]
        if not (start.box or key.box or following.box):
            continue
        if start.box and key.box and following.box:
            slopes = [
                (max(low, a), min(high, b))
                for (low, high), a, b in zip(
                    slopes,
                    _slopes(start.box, key.box, key.time - start.time, -TOLERANCE),
                    _slopes(start.box, key.box, key.time - start.time, TOLERANCE),
                    strict=True,
                )
            ]
            direct = _slopes(start.box, following.box, following.time - start.time, 0)
            if all(low <= s <= high for s, (low, high) in zip(direct, slopes, strict=True)):
                continue
        kept.append(key)
        slopes = [(-inf, inf)] * 4
    return Track(track.name, (*kept, *keys[1:][-1:]))


def _slopes(start: Box, end: Box, duration: float, margin: float) -> list[float]:
    return [(b + margin - a) / duration for a, b in zip(start, end, strict=True)]


def track_of(name: str, boxes: Sequence[Box | None], fill_gaps: bool = False) -> Track:
    """One box a frame, spread over the clip. `fill_gaps` bridges absences between sightings."""
    seen = [frame for frame, box in enumerate(boxes) if box]
    gaps = range(seen[0], seen[-1]) if seen and fill_gaps else ()
    last = max(len(boxes) - 1, 1)
    keys = (Keyframe(at / last, box) for at, box in enumerate(boxes) if box or at not in gaps)
    return Track(name, tuple(keys))
