"""A layout as the regions that the maths acts on: which words belong in which tokens."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ..guidance.boxes import box_masks, compress_spans, compress_time
from ..guidance.losses import Region
from ..guidance.token_grid import TokenGrid
from ..prompt.reading import Reading, Word
from .matching import assign
from .model import Layout, Track


def track_masks(tracks: Sequence[Track], grid: TokenGrid) -> Tensor:
    length = sum(grid.spans)
    boxes = [[box or (0.0, 0.0, 0.0, 0.0) for box in track.frames(length)] for track in tracks]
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
    groups: dict[tuple[Track, ...], list[int]] = defaultdict(list)
    for word, tracks in tracks_of.items():
        if word in words:
            groups[tracks].append(words.index(word))
    return tuple(
        Region(tuple(members), track_masks(tracks, grid).to(device))
        for tracks, members in groups.items()
    )
