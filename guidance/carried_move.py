"""Keep a move of the latent alive in a sampler whose own state cannot be written to.

Samplers are linear: the next latent is a * x, plus some of the recent predictions, plus fresh
noise. A move δ of x therefore becomes a * δ, and it is enough to add that to what the model sees.
The factor is σ'/σ for deterministic samplers, less for ancestral ones and 0 for LCM. Rather than
list it for every sampler, it is read off the sampler's own latents by least squares.
"""

from collections import deque

import torch
from torch import Tensor

# Samplers that reuse old slopes, such as lms, depend on more predictions than their order.
PREDICTIONS_KEPT = 12
# Fresh noise blurs the factor by about one over the root of this.
ELEMENTS_SAMPLED = 65_536
# A smaller share of a latent is rounding, or predictions no longer kept.
LEAST_NOISE = 0.01
STANDARD_ERRORS = 4


def sampled(x: Tensor) -> Tensor:
    flat = x.flatten(1)
    # An odd stride does not keep landing on the same column.
    return flat[:, :: (flat.shape[1] // ELEMENTS_SAMPLED) | 1].cpu().double()


def retention(older: Tensor, before: Tensor, predictions: list[Tensor], after: Tensor) -> Tensor:
    """Each clip's (a', a) in after = a' * older + a * before + Σ b_k predictions_k + noise.

    dpmpp_sde's noise at a midpoint is part of its noise at the step's end, and would be taken for
    retention. `older` tells them apart. Where no noise is shared it only blurs the fit, so a' is 0.
    """
    vectors = torch.stack([older, after, before, *predictions], dim=1)
    gram = vectors @ vectors.mT
    # Fit `older` and `after` to the rest; `left` is the Gram matrix of what remains of the two.
    weights = torch.linalg.pinv(gram[:, 2:, 2:], rtol=1e-12, hermitian=True) @ gram[:, 2:, :2]
    left = gram[:, :2, :2] - gram[:, :2, 2:] @ weights
    early, shared, late = left[:, 0, 0], left[:, 0, 1], left[:, 1, 1]
    is_noise = early > LEAST_NOISE**2 * gram[:, 0, 0]
    is_shared = shared.square() * after.shape[1] > STANDARD_ERRORS**2 * early * late
    older_kept = torch.where(is_noise & is_shared, shared / early, 0)
    return torch.stack([older_kept, weights[:, 0, 1] - older_kept * weights[:, 0, 0]], dim=1)


class CarriedMove:
    """What is left of our moves, as an offset on each latent that the sampler hands the model."""

    def __init__(self) -> None:
        self.offset: Tensor | None = None
        self.older_offset: Tensor | float = 0.0
        self.latents: deque[Tensor] = deque(maxlen=3)
        self.predictions: deque[Tensor] = deque(maxlen=PREDICTIONS_KEPT)

    def follow(self, x: Tensor) -> Tensor:
        """The sampler's newest latent `x`, with what is left of the moves so far."""
        self.latents.append(sampled(x))
        if self.offset is None:
            return x
        # After one evaluation the oldest latent is `before` itself, which says nothing.
        older, before, after = (self.latents[place] for place in (0, -2, -1))
        factors = retention(older, before, list(self.predictions), after)
        older_kept, kept = factors.to(x).T.reshape(2, -1, *[1] * (x.ndim - 1))
        offset = older_kept * self.older_offset + kept * self.offset
        self.older_offset, self.offset = self.offset, offset
        return x + offset

    def add(self, move: Tensor) -> None:
        self.offset = move if self.offset is None else self.offset + move

    def saw(self, prediction: Tensor) -> None:
        """Note a prediction that the sampler may build on."""
        self.predictions.append(sampled(prediction))
