"""Tell a subject from the ground in its box, in a picture's latent [clip, channel, y, x]."""

import torch
from torch import Tensor

from .bias import dome
from .boxes import box_masks

RING = 0.25
"""The width of the ground that is sampled round a box, as a share of the box."""
MOST_SAMPLES = 512
BANDWIDTH = 0.1
"""Of the mean squared distance between cells: how near two are to count as alike."""
GAPS = 0.08
"""Gaps in a subject below this share of its box are closed."""
ROUNDS = 3


def blurred(values: Tensor, spread: float) -> Tensor:
    """A Gaussian mean over the last two axes, with a standard deviation of `spread` cells."""

    def weights(size: int) -> Tensor:
        cells = torch.arange(size, device=values.device, dtype=values.dtype)
        return (-0.5 * ((cells[:, None] - cells) / spread).square()).softmax(-1)

    return weights(values.shape[-2]) @ values @ weights(values.shape[-1]).T


def matte(picture: Tensor, box: Tensor, taken: Tensor) -> Tensor:
    """How surely each cell [clip, 1, y, x] shows the subject of `box` (x, y, w, h).

    A cell is the subject's if cells like it are commoner near the box's centre than round the box.
    `taken` [y, x] covers other subjects' boxes, which say nothing about the ground.
    """
    size = picture.shape[-2:]
    inside = box_masks(box, *size)
    margin = torch.maximum(RING * box[2:], 1.5 / box.new_tensor(size[::-1]))
    around = box_masks(torch.cat([box[:2] - margin, box[2:] + 2 * margin]), *size)
    ring = (around - inside.ceil()).clamp(min=0) * (1 - taken)
    near = around > 0
    cells, centre = picture[..., near].mT, (inside * dome(inside))[near]
    # The golden ratio spreads the samples over the box, whatever its width.
    order = (torch.arange(len(centre), device=box.device) * 0.618034).frac().argsort()
    samples = order[:MOST_SAMPLES]
    distances = torch.cdist(cells, cells[:, samples]).square()
    alike = (-distances / (BANDWIDTH * distances.mean((1, 2), keepdim=True) + 1e-9)).exp()

    def density(weights: Tensor) -> Tensor:
        weights = weights[..., samples, None]
        return (alike @ (weights / (weights.sum(-2, keepdim=True) + 1e-9)))[..., 0] + 1e-9

    ground, share = density(ring[near]), torch.ones_like(centre)
    for _ in range(ROUNDS):
        subject = density(centre * share.square())
        share = subject / (subject + ground)
    lead = (2 * share - 1).clamp(min=0) * inside.ceil()[near]
    result = torch.zeros_like(picture[:, 0])
    # Against the surest cell, so that a subject as pale as its ground counts in full.
    result[:, near] = (4 * lead / (lead.amax(1, keepdim=True) + 1e-9) - 1.2).clamp(0, 1)
    # A part that looks like the ground, but lies within the subject, goes with it.
    spread = GAPS * float(inside.sum().sqrt().clamp(min=1))
    return result.maximum((4 * blurred(result, spread) - 1.6).clamp(max=1))[:, None]
