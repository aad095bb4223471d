"""Motion against damage over a sweep's clips, and the clip that gives the best of both."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from .motion_measures import Motion

DAMAGE_LIMIT = 0.15
"""A rule of thumb, as a share of the picture's contrast."""
AS_GOOD = 0.9
"""A milder clip with this share of the most motion is taken instead."""
FAINTEST_CONTRAST = 0.02


@dataclass(frozen=True)
class Point:
    """One clip on the curve."""

    label: str
    motion: float
    """The subjects' movement, in pixels a frame."""
    damage: float


def damage(motion: Motion, colours: Tensor, plain: Motion, plain_colours: Tensor) -> float:
    """Added flicker and the drift of the colours' quantiles, over the plain clip's contrast."""
    contrast = max(float(plain_colours.std(0).mean()), FAINTEST_CONTRAST)
    drift = float((colours - plain_colours).abs().mean())
    return (max(motion.flicker - plain.flicker, 0) + drift) / contrast


def suggest(points: Sequence[Point], plain: int) -> tuple[int, str]:
    """The place of the best point, and why. `points` run from the mildest to the strongest."""
    sound = [point for point in points if point.damage <= DAMAGE_LIMIT]
    most = max(point.motion for point in sound)
    base = points[plain]
    best = next(p for p in (base, *sound) if p.motion >= AS_GOOD * most)
    place = next(place for place, point in enumerate(points) if point is best)

    if best is base:
        gain = "no other clip adds to the subjects' motion without damage"
    elif base.motion > 0.01 * best.motion:
        gain = f"the subjects move {best.motion / base.motion:.1f} times as much as at {base.label}"
    else:
        gain = f"the subjects move, and at {base.label} they do not"
    if harmed := [p for p in points if p.damage > DAMAGE_LIMIT and p.motion > best.motion]:
        first = harmed[0]
        limit = f"{first.label} moves more, but its damage is {first.damage:.2f}"
        return place, f"{gain}; {limit} (limit {DAMAGE_LIMIT:g})"
    if best is points[-1] and best is not base:
        return place, f"{gain}; no stronger one was tried"
    return place, gain if best is base else f"{gain}; stronger ones add little"
