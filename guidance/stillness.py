"""The still clip inside a prediction, which parts what moves from what stays.

A video VAE does not give a still scene equal latent frames: Wan's gain contrast and drift in colour
over the first few. So each frame's still version is the first frame under an affine mix of its
channels, fitted to that frame on the cells where nothing moves.
"""

import torch.nn.functional as F
from einops import rearrange
from torch import Tensor

from .ridge import ridge_solve

REFITS = 3
RIDGE = 0.01
"""Draws the mix towards no change, in the channels that only moving things use."""
OUTLIER = 4.0
"""A cell moves when its squared error is about this many times the frame's median."""
MOST_CONTRAST = 4.0


def typical_energy(cells: Tensor) -> Tensor:
    """Each frame's median, over [..., cell, channel]."""
    return cells.square().sum(-1, keepdim=True).median(-2, keepdim=True).values


def moving_share(error: Tensor) -> Tensor:
    """From 0 in the cells whose error is usual for their frame, to 1 far above that."""
    energy = error.square().sum(-1, keepdim=True)
    return energy / (energy + OUTLIER * typical_energy(error) + 1e-12)


def by_cell(video: Tensor) -> Tensor:
    return rearrange(video.float(), "b c t y x -> b t (y x) c")


def as_video(cells: Tensor, video: Tensor) -> Tensor:
    return rearrange(cells, "b t (y x) c -> b c t y x", x=video.shape[-1]).to(video)


def motion(video: Tensor) -> Tensor:
    """A video [batch, channel, frame, y, x] less its still version, by a reweighted ridge fit."""
    cells = by_cell(video)
    first, change = F.pad(cells[:, :1], (0, 1), value=1), cells - cells[:, :1]
    error = change - change.mean(-2, keepdim=True)
    for _ in range(REFITS):
        weighted = (first * (1 - moving_share(error)).square()).mT
        error = change - first @ ridge_solve(weighted @ first, weighted @ change, RIDGE)
    return as_video(error, video)


def background_motion(video: Tensor) -> Tensor:
    """The motion that is spread over whole frames, as a camera's is, without their means."""
    cells, still = (by_cell(latent) for latent in (video, video - motion(video)))
    cells, still = (part - part.mean(-2, keepdim=True) for part in (cells, still))
    # Under a pan the first frame fits badly, and the fit fades it. This restores its contrast.
    own, fitted = (typical_energy(part) + 1e-12 for part in (cells, still))
    error = cells - still * (own / fitted).sqrt().clamp(1, MOST_CONTRAST)
    spread = error * (1 - moving_share(error).square())
    return as_video(spread - spread.mean(-2, keepdim=True), video)
