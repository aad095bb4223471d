"""Which steps are guided. A window is a range of noise levels, so a split run keeps its steps.

CFG here is uncond + scale (cond - uncond). With the perturbed branch as uncond, MotionCFG's Eq. 3
is scale ω and its Eq. 4 is scale 1 + ω.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

Anchor = Literal["positive", "perturbed"]
LevelAt = Callable[[float], float]
"""The noise level that separates the first given share of a whole run from the rest."""

# Samplers nudge and round the levels at which they evaluate.
TOLERANCE = 1e-4
# uni_pc writes 0.001 over the final 0 of the levels that it is given.
FINAL_LEVEL = 0.002
REFERENCE_SIZE = 16 * 4 * 16 * 16
"""The values in the latent for which windows are stated: 16 channels, 4 frames of 16 x 16."""


@dataclass(frozen=True)
class Schedule:
    """When MotionCFG acts, in shares of a whole run, and how hard."""

    tau: float = 0.1
    omega: float = 6.0
    delay: float | None = None
    """None leaves it to the model family."""
    anchor: Anchor = "positive"
    levels: tuple[float, ...] | None = None
    """A whole run's noise levels, the final one included. With them, shares count steps exactly."""
    cfg_until: float = 1.0
    """After this share, and after the window, the positive runs alone."""

    @property
    def is_off(self) -> bool:
        return self.tau == 0 or self.omega == 0

    @property
    def scale(self) -> float:
        return self.omega + (self.anchor == "positive")


def level_for_size(level: float, size: int) -> float:
    """The flow level that hides a clip of `size` values as `level` hides one of reference size.

    Noise averages out over a larger latent, so the odds σ / (1 − σ) grow with the root of the size,
    as in SD3's resolution shift. Channels count, so folding cells into them changes nothing.
    """
    shift = math.sqrt(size / REFERENCE_SIZE)
    return shift * level / (1 + (shift - 1) * level)


def level_by_count(levels: Sequence[float]) -> LevelAt:
    """Algorithm 1's rule: step i of T is in the first share τ when i < τT."""

    def level_at(share: float) -> float:
        steps = min(math.ceil(share * (len(levels) - 1) - 1e-6), len(levels) - 1)
        return (levels[steps - 1] + levels[steps]) / 2 if steps > 0 else math.inf

    return level_at


def steps_above(levels: Sequence[float], level: float) -> int:
    """How many steps of the falling `levels` start at or above `level`."""
    return sum(start >= level * (1 - TOLERANCE) for start in levels[:-1])


def step_at(levels: Sequence[float], sigma: float) -> int:
    """The step that an evaluation at `sigma` belongs to."""
    return max(steps_above(levels, sigma) - 1, 0)


def starts_step(levels: Sequence[float], step: int, sigma: float) -> bool:
    """Whether the steps before `step` are over. An adaptive sampler, off the grid, may go back."""
    return math.isclose(sigma, levels[step], rel_tol=TOLERANCE) and falls(levels)


def falls(levels: Sequence[float]) -> bool:
    return all(a >= b for a, b in pairwise(levels))


def unpadded(levels: Sequence[float]) -> tuple[float, ...]:
    """Without the zeros that RES4LYF puts round a schedule to say that it resumes a run."""
    inner = [level for level in levels if level]
    return (*inner, 0.0) if inner and levels[0] == 0 == levels[-1] and falls(inner) else (*levels,)


def window(
    levels: Sequence[float], level_at: LevelAt, start: float, end: float, from_full_noise: bool
) -> range:
    """The steps between two shares of the whole run; from full noise, at least one."""

    def steps_before(share: float) -> int:
        # No tolerance: under a high shift, the first levels are closer together than that.
        boundary = level_at(share) if share > 0 else math.inf
        return sum(level >= boundary for level in levels[:-1])

    first, last = steps_before(start), steps_before(end)
    if from_full_noise and end > start:
        if levels[-1] < FINAL_LEVEL:
            first = min(first, len(levels) - 2)
        last = max(last, min(first + 1, len(levels) - 1))
    return range(first, last)
