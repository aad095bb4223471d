"""Steer a prediction towards a start picture's subjects, carried along their boxes.

Only the subjects are touched: each is taken out of the prediction where it should not be, and its
coarse look is put in where it should. The ground, the camera and all else stay the model's.
A picture is a latent [clip, channel, y, x], and a prediction is [clip, channel, frame, y, x].
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from .boxes import box_masks
from .matte import blurred, matte
from .ridge import ridge_solve

COARSE = 0.15
"""Detail below this share of a subject's size is left to the model, which moves its parts."""
OVERSHOOT = 1.25
RIDGE = 0.1
"""The least variance that any mix of channels is taken to have, as a share of the mean."""
MOST_CONTRAST = 2.5
"""Of a later frame over the first. In one clip of Wan's it was 1.8."""


@dataclass(frozen=True)
class Path:
    """A subject's boxes (x, y, w, h), in fractions of the frame."""

    start: Tensor
    """In the picture."""
    boxes: Tensor
    """[frame, 4], all zero where the subject is absent."""
    mask: Tensor | None = None
    """Its shape [y, x] from edge to edge of `start`, if that is known."""


def pull(next_level: float, strength: float = 1.0) -> float:
    """The multiple of `Drag.change` for a step that ends at this noise level.

    Later steps take back a part of each change, so it overshoots while there are any.
    """
    return min(strength, 1) * (1 + OVERSHOOT * next_level)


def carried(values: Tensor, start: Tensor, boxes: Tensor, size: Sequence[int]) -> Tensor:
    """[clip, channel, frame, *size], in whose frames the part `start` of `values` fills `boxes`."""
    scale = start[2:] / boxes[:, 2:].clamp(min=1e-6)
    shift = (2 * start[:2] - 1) - scale * (2 * boxes[:, :2] - 1)
    affine = torch.cat([torch.diag_embed(scale), shift[..., None]], -1)
    grid = F.affine_grid(affine, [len(boxes), 1, *size], align_corners=False).flatten(0, 1)
    moved = F.grid_sample(values, grid.expand(len(values), -1, -1, -1), align_corners=False)
    return moved.unflatten(2, (len(boxes), -1)) * (boxes[:, 2] > 0)[:, None, None]


def shape_of(picture: Tensor, path: Path, taken: Tensor) -> Tensor:
    """How much of each cell [clip, 1, y, x] the subject covers."""
    if path.mask is None:
        return matte(picture, path.start, taken)
    height, width = picture.shape[-2:]
    cells = math.ceil(path.start[3] * height), math.ceil(path.start[2] * width)
    mask = F.adaptive_avg_pool2d(path.mask.float()[None, None], cells).to(picture)
    placed = carried(mask, path.start.new_tensor([0, 0, 1, 1]), path.start[None], (height, width))
    return placed[:, :, 0].expand(len(picture), -1, -1, -1)


def with_rim(shape: Tensor) -> Tensor:
    """A cell at a subject's edge is partly subject."""
    return F.max_pool2d(shape, 3, stride=1, padding=1)


def dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(1, keepdim=True)


def levels(latent: Tensor) -> tuple[Tensor, Tensor]:
    """Each frame's median by channel, and its contrast. Medians, so that subjects do not count."""
    middle = latent.flatten(-2).median(-1).values[..., None, None]
    deviations = (latent - middle).square().mean(1, keepdim=True).sqrt()
    return middle, deviations.flatten(-2).median(-1).values[..., None, None]


class Subject:
    """One thing of the picture: how it looks, and where it should be in each frame."""

    def __init__(self, picture: Tensor, path: Path, shape: Tensor, bare: Tensor) -> None:
        """`bare` is 1 on the cells that show none of the dragged subjects."""
        self.path, self.cutout = path, shape * picture
        self.shapes = carried(shape, path.start, path.boxes, shape.shape[-2:])
        self.side = float(shape.sum((1, 2, 3)).mean().sqrt().clamp(min=1))
        weights = bare + 1e-6
        ground = blurred(weights * picture, self.side / 3) / blurred(weights, self.side / 3)
        self.hole = with_rim(shape)[:, :, None]
        self.contrast = self.hole * (picture - ground)[:, :, None]
        """What the subject adds to the ground that it probably hides."""
        self.rest = picture[:, :, None] - self.contrast
        area = shape.sum((-2, -1), keepdim=True)[:, :, None] + 1e-9
        self.colour = (shape[:, :, None] * self.contrast).sum((-2, -1), keepdim=True) / area
        self.filter = matched_filter(self.colour, self.rest)
        likeness = blurred(dot(self.filter, self.rest), COARSE * self.side)
        self.floor = likeness.amax((-2, -1), keepdim=True)
        """The most that anything else in the picture looks like it. Less than that is no stray."""

    def traces(self, denoised: Tensor, vacant: Tensor) -> Tensor:
        """What `vacant` cells hold of the subject: at its first place, and wherever it strayed."""
        added = denoised - self.rest
        left = blurred(dot(added, self.contrast), self.side / 4)
        whole = blurred(dot(self.contrast, self.contrast), self.side / 4)
        # Once the model has cleared the hole, its own ground stays.
        stayed = (2 * left / (whole + 1e-6)).clamp(0, 1) * self.hole * added
        likeness = vacant * (dot(self.filter, denoised - stayed) - self.floor)
        strayed = blurred(likeness, COARSE * self.side).clamp(0, 1)
        return vacant * (stayed + strayed * self.colour)

    def shortfall(self, denoised: Tensor, crossed: Tensor) -> Tensor:
        """The coarse part of what a prediction lacks of the subject, within its shapes.

        Where another subject has `crossed` it, only its colour is kept up, and nothing is taken
        away, so the model decides which is in front.
        """
        wanted = carried(self.cutout, self.path.start, self.path.boxes, denoised.shape[-2:])
        spread = COARSE * self.side
        gap = blurred(wanted - self.shapes * denoised, spread)
        gap = gap / (blurred(self.shapes, spread) + 1e-6)
        faded = dot(self.filter, gap).clamp(0, 1) * self.colour
        return self.shapes * gap.lerp(faded, crossed)


def covariance(latent: Tensor) -> Tensor:
    """[clip, channel, channel], over the cells."""
    cells = latent.flatten(2)
    cells = cells - cells.mean(2, keepdim=True)
    return cells @ cells.mT / cells.shape[2]


def precision(covariance: Tensor) -> Tensor:
    """The inverse, with a floor under the variances."""
    identity = torch.eye(covariance.shape[-1], dtype=covariance.dtype).expand_as(covariance)
    return ridge_solve(covariance, identity, RIDGE, 1e-4)


def mixed(matrix: Tensor, latent: Tensor) -> Tensor:
    return torch.einsum("bcd,bd...->bc...", matrix, latent)


def matched_filter(colour: Tensor, rest: Tensor) -> Tensor:
    """The channel weights that read `colour` as 1, and vary least over the `rest` of a picture."""
    weights = mixed(precision(covariance(rest)), colour)
    return weights / (dot(weights, colour) + 1e-9)


class Drag:
    """A picture's subjects and their paths."""

    def __init__(self, picture: Tensor, paths: Sequence[Path]) -> None:
        starts = torch.stack([path.start for path in paths])
        taken = box_masks(starts, *picture.shape[-2:]).amax(0)
        shapes = [shape_of(picture, path, taken) for path in paths]
        bare = 1 - with_rim(torch.stack(shapes).amax(0))
        self.subjects = [Subject(picture, *each, bare) for each in zip(paths, shapes, strict=True)]
        self.covered = torch.stack([subject.shapes for subject in self.subjects]).sum(0)
        self.levels = levels(picture[:, :, None])
        self.still = covariance(picture) @ precision(covariance(picture))
        """Keeps the mixes of channels that a picture uses, and drops those that tell of motion."""
        self.least_contrast = 0.1 * picture.flatten(1).std(1).view(-1, 1, 1, 1, 1) + 1e-6

    def change(self, denoised: Tensor) -> Tensor:
        """What to add to a prediction."""
        # A causal VAE gives later frames another offset than the first, and more contrast.
        (middle, contrast), (own_middle, own_contrast) = levels(denoised), self.levels
        gain = (contrast / own_contrast.maximum(self.least_contrast)).clamp(1, MOST_CONTRAST)
        steered = before = (denoised - middle) / gain + own_middle
        for subject in self.subjects:
            steered = steered - subject.traces(steered, (1 - self.covered).clamp(min=0))
        for subject in self.subjects:
            crossed = (self.covered - subject.shapes).clamp(0, 1)
            steered = steered + subject.shortfall(steered, crossed)
        return gain * mixed(self.still, steered - before)
