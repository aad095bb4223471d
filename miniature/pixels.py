"""Planes as pictures, and back. Each noun and each ground has a colour, which the texture tints."""

import torch
import torch.nn.functional as F
from einops import reduce

from .planes import GROUNDS, NOUN_GAIN, NOUNS, PART, PART_GAIN, TEXTURE
from .world import CELL

NOUN_COLOURS = torch.tensor(
    [[230, 50, 40], [250, 200, 10], [140, 50, 220], [20, 130, 250], [250, 70, 190], [40, 30, 30]]
)
GROUND_COLOURS = torch.tensor([[105, 160, 95], [190, 170, 125], [190, 200, 210]])
# Every plane of the texture changes the brightness, which is all that optical flow sees.
TINTS = torch.tensor([[12, 8, 2], [2, 8, 12], [8, 18, 8]])
# A subject's part is a darker spot, but on the bear a lighter one.
PART_COLOURS = NOUN_COLOURS * torch.tensor([0.55, 0.55, 0.55, 0.55, 0.55, 2.5])[:, None]
EDGE_SHARPNESS = 6.0
COLOUR_TOLERANCE = 45.0


def paint(planes: torch.Tensor) -> torch.Tensor:
    """RGB pictures [frame, y, x, 3] in 0 to 1, of planes [frame, signature, y, x]."""
    ground = planes[:, GROUNDS].mean((2, 3)).mul(12).softmax(-1) @ GROUND_COLOURS.float()
    planes = F.interpolate(planes, scale_factor=CELL, mode="bilinear").movedim(1, -1)
    ground = ground[:, None, None] + planes[..., TEXTURE] @ TINTS.float()
    nouns = ((planes[..., NOUNS] / NOUN_GAIN - 0.5) * EDGE_SHARPNESS + 0.5).clamp(0, 1)
    opacity = nouns.sum(-1, keepdim=True)
    shares = nouns / opacity.clamp(min=1e-6)
    part = (planes[..., PART, None] / PART_GAIN).clamp(0, 1)
    colour = torch.lerp(shares @ NOUN_COLOURS.float(), shares @ PART_COLOURS, part)
    return (torch.lerp(ground, colour, opacity.clamp(max=1)) / 255).clamp(0, 1)


def classify(pictures: torch.Tensor, ground_gain: float) -> torch.Tensor:
    """Planes that are somewhat blurred, from each pixel's colour."""
    colours = pictures * 255
    towards_part = PART_COLOURS - NOUN_COLOURS
    offsets = colours[..., None, :] - NOUN_COLOURS
    part = ((offsets * towards_part).sum(-1) / towards_part.square().sum(-1)).clamp(0, 1)
    distance, noun = (offsets - part[..., None] * towards_part).norm(dim=-1).min(-1)
    nouns = F.one_hot(noun, len(NOUN_COLOURS)) * (distance < COLOUR_TOLERANCE)[..., None]
    bare = 1 - nouns.sum(-1, keepdim=True)
    usual = (colours * bare).sum((1, 2)) / bare.sum((1, 2)).clamp(min=1)
    ground = torch.cdist(usual, GROUND_COLOURS.float()).argmin(-1)
    tint = colours - GROUND_COLOURS[ground][:, None, None]
    # The pixels of an outline mix two colours, which would read as a strong texture.
    clear = -F.max_pool2d(-bare.movedim(-1, 1).float(), 5, stride=1, padding=2).movedim(1, -1)

    planes = torch.zeros(*pictures.shape[:3], 16)
    planes[..., NOUNS] = NOUN_GAIN * nouns
    planes[..., PART] = PART_GAIN * (part * nouns).sum(-1)
    planes[..., GROUNDS] = ground_gain * F.one_hot(ground, len(GROUND_COLOURS))[:, None, None]
    planes[..., TEXTURE] = clear * tint @ TINTS.float().inverse()
    return reduce(planes, "t (y a) (x b) s -> t s y x", "mean", a=CELL, b=CELL)


def unpaint(pictures: torch.Tensor, ground_gain: float) -> torch.Tensor:
    """The inverse of `paint`. Painting a guess and reading it again shows the blur to take out."""
    planes = seen = classify(pictures, ground_gain)
    for _ in range(3):
        planes = planes + seen - classify(paint(planes), ground_gain)
        planes[:, NOUNS] = planes[:, NOUNS].clamp(0, NOUN_GAIN)
    return planes
