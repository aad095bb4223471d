"""The small linear systems, channels by channels, that fit one latent by a mix of another's."""

import torch
from torch import Tensor


def ridge_solve(gram: Tensor, right: Tensor, share: float, least: float = 0.0) -> Tensor:
    """(gram + λ I)⁻¹ right, where λ is `share` of the mean of gram's diagonal, plus `least`.

    It is solved on the CPU, since older Apple GPUs have no solver.
    """
    ridged = gram.to("cpu", copy=True)
    diagonal = ridged.diagonal(dim1=-2, dim2=-1)
    diagonal += share * diagonal.mean(-1, keepdim=True) + least
    return torch.linalg.solve_ex(ridged, right.cpu()).result.to(gram.device)
