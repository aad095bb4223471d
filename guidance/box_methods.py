"""What each method of box guidance does on which step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from .latent_step import plain_step, relative_step
from .losses import Region, box_loss, syntax_loss
from .schedule import step_at, steps_above

Window = Callable[[float, float], range]
"""The steps between two shares of the whole run."""
Sized = Callable[[float], float]
"""A noise level that is stated for the reference size, for the clip's own size."""
Pairs = Sequence[tuple[int, int]]

# Noise levels, since layout settles at a level whatever the shift and the number of steps. They
# are for a latent of the reference size: a larger one shows its layout through more noise.
BIAS_UNTIL_LEVEL = 0.55
DRAG_UNTIL_LEVEL = 0.6
GRADIENT_LEVELS = (1.0, 0.97, 0.94)
GRADIENT_STEP = 0.03
GOAL = 0.5
SYNTAX_LEVELS = (0.96, 0.92, 0.88)
SYNTAX_STEP = 0.02


@dataclass(frozen=True)
class Update:
    """One gradient iteration."""

    constraint: Literal["box", "syntax"]
    loss: Callable[[Tensor, Sequence[Region], Pairs], Tensor]
    """(maps, regions, pairs) to a loss a clip"""
    move: Callable[[Tensor, Tensor, Tensor], Tensor]
    """(gradient, latent, loss) to the change in the latent"""


# L_sp with λ_fg = λ_bg = 1, whose two terms are the same number.
PAPER_BOX = Update(
    "box", lambda maps, regions, _: 2 * box_loss(maps, regions), lambda g, *_: plain_step(g, 30)
)
PAPER_SYNTAX = Update(
    "syntax", lambda maps, _, pairs: syntax_loss(maps, pairs), lambda g, *_: plain_step(g, 20)
)


def shortfall(maps: Tensor, regions: Sequence[Region], _: Pairs) -> Tensor:
    """The box loss a word, from 0 with `GOAL` of its attention inside to 1 with none."""
    words = sum(len(region.words) for region in regions)
    return box_loss(maps, regions, GOAL) / (max(words, 1) * GOAL**2)


def shrinking_step(gradient: Tensor, z: Tensor, loss: Tensor) -> Tensor:
    """A step that shrinks with the loss, since one of a fixed size stretches subjects."""
    share = loss.sqrt().clamp(max=1).view(-1, *[1] * (z.ndim - 1))
    return share * relative_step(gradient, z, GRADIENT_STEP)


RELATIVE_BOX = Update("box", shortfall, shrinking_step)
RELATIVE_SYNTAX = Update(
    "syntax", PAPER_SYNTAX.loss, lambda g, z, _: relative_step(g, z, SYNTAX_STEP)
)


def paper_updates(window: Window) -> dict[int, list[Update]]:
    """Appendix A.1: ten box iterations in each of 5 of 50 steps, then one on syntax until 25."""
    syntax = {step: [PAPER_SYNTAX] for step in window(0.1, 0.5)}
    return syntax | {step: [PAPER_BOX] * 10 for step in window(0, 0.1)}


def gradient_updates(
    levels: Sequence[float], from_full_noise: bool, sized: Sized
) -> dict[int, list[Update]]:
    """One iteration in each step that passes one of a few noise levels, however many steps."""
    updates: dict[int, list[Update]] = {}
    planned = [(sized(level), RELATIVE_BOX) for level in GRADIENT_LEVELS]
    for level, update in planned + [(sized(level), RELATIVE_SYNTAX) for level in SYNTAX_LEVELS]:
        was_passed = not from_full_noise and not steps_above(levels, level)
        is_ahead = steps_above([levels[-1], 0], level)
        if not was_passed and not is_ahead:
            updates.setdefault(step_at(levels, level), []).append(update)
    return updates


@dataclass(frozen=True)
class BoxMethod:
    """What one method of box guidance does."""

    biases: bool
    """Whether it has the parts that need no gradient: the bias, actions in order and the drag."""
    updates: Callable[[Sequence[float], bool, Window, Sized], dict[int, list[Update]]] | None = None
    """(noise levels, whether from full noise, window, sized) to each step's gradient iterations."""
    syntax_by_default: bool = False

    @property
    def takes_gradients(self) -> bool:
        return self.updates is not None


BOX_METHODS = {
    "gradient": BoxMethod(
        True, lambda levels, full, _, sized: gradient_updates(levels, full, sized)
    ),
    "bias": BoxMethod(True),
    "paper": BoxMethod(
        False, lambda _, __, window, ___: paper_updates(window), syntax_by_default=True
    ),
}
