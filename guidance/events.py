"""Actions in order: a bias in time on the logits of each action's words."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

import torch
from torch import Tensor

from .bias import token_shares
from .token_grid import TokenGrid

RAISE = 0.5
LOWER = -8.0


@dataclass(frozen=True)
class Action:
    """Words that hold for a part of the clip: a verb, and what the prompt says with it."""

    words: tuple[int, ...]
    start: float
    end: float


def time_shares(spans: Sequence[int], start: float, end: float) -> Tensor:
    """The share of each latent frame that lies between two times, given as fractions of the clip.

    `spans` counts the video frames in each latent frame.
    """
    edges = torch.tensor([0, *spans]).cumsum(0) / sum(spans)
    return edges.clamp(start, end).diff() / edges.diff()


def action_factors(
    actions: Sequence[Action],
    selector: Tensor,
    grid: TokenGrid,
    boxed: AbstractSet[int] = frozenset(),
) -> tuple[Tensor, Tensor]:
    """Each text token's share [token, action] of each action's bias [action, frame, y, x].

    An action's words are shut off outside its frames. Within them they are raised only if one is
    `boxed`, and so kept on its own subject: a verb that is raised anywhere draws a second one.
    """
    biases = [
        time_shares(grid.spans, action.start, action.end).log()
        + (0 if boxed.isdisjoint(action.words) else RAISE)
        for action in actions
    ]
    by_frame = torch.stack(biases).clamp(min=LOWER).to(selector)
    shares = token_shares([action.words for action in actions], selector)
    return shares, by_frame[..., None, None].expand(-1, *grid.shape)
