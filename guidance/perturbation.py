"""MotionCFG's negative branch (Kim, Um and Ye, Eq. 2): c_pert[i] = c[i] + σ_c n on chosen rows."""

from collections.abc import Mapping, Sequence
from random import Random

import torch
from torch import Tensor

WAN_RMS = 0.076
"""Of umT5-XXL's embeddings, on which the paper tuned σ_c."""


def noise_scale(rows: Tensor) -> float:
    """The factor on σ_c that disturbs another encoder's `rows` as much as σ_c does Wan's."""
    return float(rows.float().square().mean().sqrt()) / WAN_RMS


def draw_noise(width: int, seed: int, variation: int = 0, level: float = 0.0) -> Tensor:
    """The vector n for one step. It is drawn on the CPU, so that every device gets the same one."""
    mixed = Random(f"{seed} {variation} {level:.5f}").getrandbits(63)
    return torch.randn(width, generator=torch.Generator().manual_seed(mixed))


def perturb(c: Tensor, strengths: Mapping[int, float], sigma_c: float, n: Tensor) -> Tensor:
    """Eq. 2 on `c` [batch, row, width]. `strengths` gives each chosen row its multiple of σ_c."""
    shifts = sigma_c * torch.outer(torch.tensor([*strengths.values()], dtype=n.dtype), n)
    perturbed = c.clone()
    # A blocking copy, or a list as an index, would wait for the GPU.
    for row, shift in zip(strengths, shifts.to(c, non_blocking=c.is_cuda), strict=True):
        perturbed[:, row] += shift
    return perturbed


def fade(c: Tensor, shares: Mapping[int, float], others: Sequence[int]) -> Tensor:
    """`c` with each chosen row moved, by its share, to the mean of the `others`, or else to 0."""
    neutral = sum((c[:, row].float() / len(others) for row in others), torch.zeros_like(c[:, 0]))
    faded = c.clone()
    for row, share in shares.items():
        faded[:, row] = c[:, row].lerp(neutral.to(c), share)
    return faded
