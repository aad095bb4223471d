"""A layout and a reading as the maths takes them: which words belong where, and when."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

import torch
from torch import Tensor

from ..guidance.boxes import box_masks, compress_spans, compress_time
from ..guidance.drag import Path
from ..guidance.events import Action
from ..guidance.losses import Region
from ..guidance.token_grid import TokenGrid
from ..prompt.reading import Reading, Word
from .checks import visible_share
from .matching import assign
from .model import Box, Layout, Track

ABSENT = Box(0.0, 0.0, 0.0, 0.0)
LEAST_MOVE = 0.01
"""Of the frame. A box that moves less is a place to stay in, and is not dragged."""
Span = tuple[float, float]
Key = TypeVar("Key")


def track_masks(tracks: Sequence[Track], grid: TokenGrid) -> Tensor:
    length = sum(grid.spans)
    boxes = [[box or ABSENT for box in track.frames(length)] for track in tracks]
    masks = box_masks(torch.tensor(boxes, dtype=torch.float32), grid.height, grid.width)
    if grid.uneven_spans:
        return compress_spans(masks, grid.uneven_spans)
    return compress_time(masks, grid.frame_stride)


def tracks_by_word(
    layout: Layout, reading: Reading, phrases: bool
) -> dict[Word, tuple[Track, ...]]:
    """A verb of two subjects gets the boxes of both."""
    tracks: dict[Word, tuple[Track, ...]] = defaultdict(tuple)
    for placement in assign(layout, reading) if layout else ():
        subject = placement.subject
        rest = (*subject.phrase, *subject.mentions) if phrases else ()
        for word in dict.fromkeys((subject.noun, *subject.verbs, *rest)):
            tracks[word] += placement.tracks
    return tracks


def regions(
    tracks_of: Mapping[Word, tuple[Track, ...]],
    words: Sequence[Word],
    grid: TokenGrid,
    device: torch.device,
) -> tuple[Region, ...]:
    """One region for each set of boxes. It refers to its words by their places in `words`."""
    return tuple(
        Region(members, track_masks(tracks, grid).to(device))
        for tracks, members in _grouped(tracks_of, words).items()
    )


def timed_words(reading: Reading, seconds: float) -> dict[Word, Span]:
    """The words of the actions that take only a part of the clip, with their start and end."""
    rest = {word: (e.start, e.end) for e in reading.events(seconds) for word in e.words}
    spans = rest | reading.times(seconds)
    return {word: spans[word] for word in sorted(spans) if spans[word] != (0, 1)}


def actions(spans: Mapping[Word, Span], words: Sequence[Word]) -> tuple[Action, ...]:
    """One action for each span of time. It refers to its words by their places in `words`."""
    return tuple(Action(members, *span) for span, members in sorted(_grouped(spans, words).items()))


def _grouped(keys: Mapping[Word, Key], words: Sequence[Word]) -> dict[Key, tuple[int, ...]]:
    """The places in `words` of the words that have each key."""
    groups: dict[Key, tuple[int, ...]] = defaultdict(tuple)
    for word, key in keys.items():
        if word in words:
            groups[key] += (words.index(word),)
    return groups


def moving_paths(
    layout: Layout, grid: TokenGrid, frame: int, device: torch.device
) -> list[tuple[Track, Path]]:
    """The tracks that show in a latent frame and move after it, each with its path from there."""
    last = max(sum(grid.spans) - 1, 1)
    ends = zip(accumulate(grid.spans), grid.spans, strict=True)
    times = [(end - (span + 1) / 2) / last for end, span in ends][frame:]
    paths = []
    for track in layout:
        boxes = [track.at(time) for time in times]
        path = torch.tensor([box or ABSENT for box in boxes], dtype=torch.float32)
        if boxes[0] and visible_share(boxes[0]) and (path - path[0]).abs().max() > LEAST_MOVE:
            paths.append((track, Path(path[0].to(device), path[1:].to(device), track.mask)))
    return paths
