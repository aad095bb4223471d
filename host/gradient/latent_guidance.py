"""Gradient iterations on the latent, before the model's prediction for a step."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...guidance.box_methods import Update
from ...guidance.carried_move import CarriedMove
from ...guidance.latent_step import rms
from ..attention.map_pass import MapPass
from ..compat import host
from ..sampling.run import Options
from .memory import is_out_of_memory


class LatentGuidance:
    """Moves the latent down the attention losses at the planned steps, and keeps count."""

    def __init__(
        self,
        passes: Sequence[MapPass],
        updates: dict[int, list[Update]],
        strength: float,
        mask: Tensor | None,
    ) -> None:
        self.passes, self.strength, self.mask = passes, strength, mask
        self.carried = CarriedMove()
        self.due = dict(updates)
        self.progress = host.ProgressBar(sum(map(len, updates.values())))
        self.losses: dict[str, list[float]] = {}
        self.iterations = 0
        self.distance = 0.0

    def moved(self, step: int, x: Tensor, timestep: Tensor, options: Options) -> Tensor:
        """`x` after the iterations that are due: this step's, and those of any skipped step."""
        start, met = x, set()
        for update in [u for due in sorted(self.due) if due <= step for u in self.due.pop(due)]:
            host.throw_exception_if_processing_interrupted()
            self.progress.update(1)
            if update in met:
                continue
            loss, gradient = self.gradient(update, x, timestep, options)
            self.losses.setdefault(update.constraint, []).append(float(loss.mean()))
            if not loss.any():
                met.add(update)
                continue
            self.iterations += 1
            move = self.move(update, gradient, x, timestep, loss)
            self.carried.add(move)
            # `x` is the host's blend, which takes only the mask's share of the sampler's latent.
            x = x + (move if self.mask is None else move * self.mask)
        if x is not start:
            self.note_distance(start, x)
        return x

    def note_distance(self, start: Tensor, x: Tensor) -> None:
        # A latent of zeros, as a sampler without noise may start from, has no size of its own.
        size = torch.where(rms(start) > 0, rms(start), 1)
        self.distance += float((rms(x - start) / size).mean())
        if not math.isfinite(self.distance):
            raise FloatingPointError(
                f"At strength {self.strength:g} the gradient steps overflow the latent. Lower it."
            )

    def move(
        self, update: Update, gradient: Tensor, x: Tensor, timestep: Tensor, loss: Tensor
    ) -> Tensor:
        # Steps are sized for what the network sees, which a U-Net scales down with the noise.
        scale = self.passes[0].family.model.model_sampling.calculate_input(
            timestep[:1], x.new_ones(1)
        )
        # Each clip has one loss, and AnimateDiff's whole batch is one clip.
        slope, z = (part.unflatten(0, (len(loss), -1)) for part in (gradient / scale, x * scale))
        return self.strength * update.move(slope, z, loss).flatten(0, 1) / scale

    def gradient(
        self, update: Update, x: Tensor, timestep: Tensor, options: Options
    ) -> tuple[Tensor, Tensor]:
        total_loss, total = x.new_zeros(1), torch.zeros_like(x)
        for map_pass in self.passes:
            prompt = map_pass.prompt
            if prompt.is_active(timestep):
                loss_of = partial(lambda p, maps: update.loss(maps, p.regions, p.pairs), prompt)
                loss, gradient = self.within_memory(map_pass, x, timestep, options, loss_of)
                gradient = map_pass.family.without_audio(gradient, prompt.cond)
                total_loss, total = total_loss + loss, total + gradient
        return total_loss, total if self.mask is None else total * self.mask

    def within_memory(self, map_pass: MapPass, *args: Any) -> tuple[Tensor, Tensor]:
        try:
            return map_pass.gradient(*args)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            reason = str(error).partition(".")[0]
        # It is raised out here so that no traceback keeps the failed pass's tensors alive.
        raise torch.OutOfMemoryError(
            f"The gradient pass ran out of memory ({reason}). Set method to `bias`, which needs no "
            "more than plain sampling, or lower the size, length or batch."
        )

    def describe(self) -> str:
        falls = (f"{name} loss {v[0]:.3g} to {v[-1]:.3g}" for name, v in self.losses.items())
        moved = f"{self.iterations} iterations moved the latent by {self.distance:.3g} of its RMS"
        return "; ".join([moved, *falls])
