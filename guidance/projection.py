"""The `projected` variant: MotionCFG's push, less the parts that only change how the clip looks.

With the push D and the conditional prediction P as [channel, position], both centred in each frame,
it is D - D Pᵀ (P Pᵀ + λ I)⁻¹ P. That takes away a tint of whole frames, and the best fit of D by a
mix of P's channels, which would recolour or deepen what is there already without moving it.
"""

from torch import Tensor

from .ridge import ridge_solve

RIDGE = 0.25
"""λ, as a share of the mean of P Pᵀ's diagonal. It spares the channels that P hardly uses."""


def centred(latent: Tensor) -> Tensor:
    latent = latent.float()
    return (latent - latent.mean((-2, -1), keepdim=True)).flatten(2)


def project(push: Tensor, prediction: Tensor) -> Tensor:
    """Both are [batch, channel, ..., y, x]. Each clip of the batch has its own fit."""
    D, P = centred(push), centred(prediction)
    mix = ridge_solve(P @ P.mT, P @ D.mT, RIDGE, 1e-12)
    return (D - mix.mT @ P).view_as(push).to(push.dtype)


def project_frames(push: Tensor, prediction: Tensor) -> Tensor:
    """With a fit for each frame, so that a subject does not swell in the frames that it reaches."""
    D, P = (latent.movedim(1, -3).flatten(0, -4) for latent in (push, prediction))
    return project(D, P).view_as(push.movedim(1, -3)).movedim(-3, 1)
