"""The camera's part of an optical flow: the pan, zoom and roll that most of the picture shares."""

import torch
import torch.nn.functional as F
from torch import Tensor

from .optical_flow import slopes

CELLS = (15, 26)
FAINTEST_TEXTURE = 0.002
"""The change of brightness from pixel to pixel below which a cell's flow is only a guess."""
LEAST_SUPPORT = 0.15
"""The share of the picture that must move together. Less is a subject before a blank wall."""
FITS = 8


def basis(height: int, width: int, aspect: float) -> Tensor:
    """The flows [4, xy, y, x] of a pan across, a pan down, a zoom and a roll."""
    y, x = torch.meshgrid(
        *((torch.arange(n) + 0.5) / n - 0.5 for n in (height, width)), indexing="ij"
    )
    x, one, zero = x * aspect, torch.ones_like(x), torch.zeros_like(x)
    return torch.stack([one, zero, zero, one, x, y, -y, x]).unflatten(0, (4, 2))


def camera_flow(flow: Tensor, before: Tensor) -> Tensor:
    """A robust fit in which each textured cell has one vote, however sharp its texture is."""
    height, width = flow.shape[-2:]
    cells = F.adaptive_avg_pool2d(flow, CELLS)
    texture = F.adaptive_avg_pool2d(slopes(before).abs(), CELLS).sum(1)
    votes = (texture / FAINTEST_TEXTURE - 1).clamp(0, 1)
    modes = basis(*CELLS, width / height)

    # Subjects tend to fill the middle, so the fit starts from the rim.
    is_rim = F.pad(torch.zeros(CELLS[0] - 6, CELLS[1] - 6), (3, 3, 3, 3), value=1).bool()
    rim = cells.where((votes > 0)[:, None] & is_rim, torch.nan)
    fitted = rim.flatten(2).nanmedian(-1).values.nan_to_num()[..., None, None]
    for fit in range(FITS):
        misses = (cells - fitted).square().sum(1).sqrt()
        typical = misses.where(is_rim, torch.nan).flatten(1).nanmedian(1).values[:, None, None]
        agreement = 1 / (1 + (misses / (typical * (4 if fit < 2 else 2) + 0.02)).square()).square()
        weights = votes * agreement
        normal = torch.einsum("icyx,pyx,jcyx->pij", modes, weights, modes) + 1e-3 * torch.eye(4)
        sizes = torch.linalg.solve(normal, torch.einsum("icyx,pyx,pcyx->pi", modes, weights, cells))
        fitted = torch.einsum("pi,icyx->pcyx", sizes, modes)
    is_supported = (votes * (agreement > 0.1)).mean((1, 2)) > LEAST_SUPPORT
    whole = basis(height, width, width / height)
    return torch.einsum("pi,icyx->pcyx", sizes * is_supported[:, None], whole)
