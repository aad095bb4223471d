"""Actions in order: a bias in time on the logits of each action's words."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .bias import token_shares
from .token_grid import TokenGrid

RAISE = 0.5
"""Much more, and a verb draws a second subject."""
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


def action_bias(shares: Tensor) -> Tensor:
    """The bias on an action's words in frames of which it has these `shares`.

    It is the same all over a frame, so it scales the attention that the words already get, which
    is on their own subject.
    """
    return (shares.log() + RAISE).clamp(min=LOWER)


def action_factors(
    actions: Sequence[Action], selector: Tensor, grid: TokenGrid
) -> tuple[Tensor, Tensor]:
    """Each text token's share [token, action] of each action's bias [action, frame, y, x]."""
    times = torch.stack([time_shares(grid.spans, action.start, action.end) for action in actions])
    shares = token_shares([action.words for action in actions], selector)
    return shares, action_bias(times).to(selector)[..., None, None].expand(-1, *grid.shape)
