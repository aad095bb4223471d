"""Gradient-free box guidance: a bias on the logits of the text attention.

A word's logit is raised at the centre of its box, slightly lowered at the rim, and shut off
outside. A flat raise would stretch the subject to fill the box.
"""

import math
from collections.abc import Collection, Sequence

import torch
from torch import Tensor

from .losses import Region

OUTSIDE = -12.0
RIM = -1.0
MOST_BOOST = 4.0
# A box this large holds enough of a word's attention without a boost.
AMPLE_AREA = 0.65


def dome(masks: Tensor) -> Tensor:
    """A Gaussian [..., y, x] of height 1 with each mask's own centre and spread."""
    p = masks / masks.sum((-2, -1), keepdim=True).clamp(min=1e-9)
    ys, xs = (torch.arange(size, device=masks.device) for size in masks.shape[-2:])
    exponent = torch.zeros_like(masks)
    for position in (ys[:, None], xs):
        squared = (position - (p * position).sum((-2, -1), keepdim=True)).square()
        # A twelfth is the variance within one cell.
        exponent -= squared / (2 * ((p * squared).sum((-2, -1), keepdim=True) + 1 / 12))
    return exponent.exp()


def word_bias(region: Region) -> Tensor:
    """[frame, y, x]"""
    masks = region.masks
    area = masks.mean((-2, -1), keepdim=True)
    boost = (2 * (AMPLE_AREA / area).log()).clamp(0, MOST_BOOST)
    # Against its best cell, so that a box smaller than a token still counts in full.
    cover = masks / masks.amax((-2, -1), keepdim=True).clamp(min=1e-9)
    weights = cover.square() * (RIM + (boost - RIM) * dome(masks)).exp()
    return weights.amax(0).clamp(min=math.exp(OUTSIDE)).log()


def token_shares(groups: Sequence[tuple[int, ...]], selector: Tensor) -> Tensor:
    """Each text token's share [token, group] in each group of words."""
    members = torch.stack([selector[:, words].amax(1) for words in groups], dim=1)
    # A token can straddle two words, which then share it.
    return members / members.sum(1, keepdim=True).clamp(min=1)


def bias_factors(
    regions: Sequence[Region], selector: Tensor, unraised: Collection[int] = ()
) -> tuple[Tensor, Tensor]:
    """Each text token's share [token, term] of each term of the bias [term, frame, y, x].

    The words in `unraised` are kept out of the rest of the frame, but get no boost in their box.
    """
    terms: dict[tuple[int, ...], Tensor] = {}
    for region in regions:
        bias = word_bias(region)
        terms[tuple(word for word in region.words if word not in unraised)] = bias
        terms[tuple(word for word in region.words if word in unraised)] = bias.clamp(max=0)
    terms.pop((), None)
    return token_shares(list(terms), selector), torch.stack(list(terms.values()))


def box_bias(regions: Sequence[Region], selector: Tensor) -> Tensor:
    """The bias [row, frame, y, x] that draws each region's words into its boxes."""
    return torch.einsum("kr,rfyx->kfyx", *bias_factors(regions, selector))
