"""Actions in order: which latent frames an event covers."""

from collections.abc import Sequence

import torch
from torch import Tensor


def time_shares(spans: Sequence[int], start: float, end: float) -> Tensor:
    """The share of each latent frame that lies between two times, given as fractions of the clip.

    `spans` counts the video frames in each latent frame.
    """
    edges = torch.tensor([0, *spans]).cumsum(0) / sum(spans)
    return edges.clamp(start, end).diff() / edges.diff()
