"""Timed words take turns at being perturbed, since one evaluation holds one text for all frames."""

from collections.abc import Collection
from itertools import pairwise

Span = tuple[float, float]
"""A start and an end, in fractions of the clip."""
WHOLE_CLIP = (0.0, 1.0)


def overlaps(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def turns(times: Collection[Span]) -> list[Span]:
    """The stretches of the clip in which the same words act, in order."""
    cuts = sorted({cut for time in times for cut in time})
    return [span for span in pairwise(cuts) if any(overlaps(span, time) for time in times)]
