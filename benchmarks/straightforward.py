"""The gradient as one would first write it: full forward, full maps, no checkpoints.

It is the baseline for cost and the reference in tests, so it shares only the prompt with the real
pass. It needs a Wan with plain weights that were loaded outside inference mode.
"""

from contextlib import ExitStack
from typing import Any

import torch
from comfy.samplers import calc_cond_batch
from einops import rearrange
from torch import Tensor

from ..host.attention.map_pass import Loss, MapPass
from ..host.compat import host


class StraightforwardPass(MapPass):
    """Takes the same maps and gradient from hooks on one whole forward pass."""

    def maps(self, x: Tensor, timestep: Tensor, options: dict[str, Any]) -> Tensor:
        network = self.family.model.diffusion_model
        seen: list[Tensor] = []
        with ExitStack() as stack:
            for depth in self.depths:
                attention = network.blocks[depth].cross_attn
                for norm in (attention.norm_q, attention.norm_k):
                    hook = norm.register_forward_hook(lambda _, __, output: seen.append(output))
                    stack.enter_context(hook)
            calc_cond_batch(self.family.model, [[self.prompt.cond]], x, timestep, options)
        split = [rearrange(t, "b l (h d) -> b h l d", h=network.num_heads) for t in seen]
        selector, maps = self.prompt.selector.clone(), []
        for q, k in zip(split[::2], split[1::2], strict=True):
            rows = (q @ k.mT * q.shape[-1] ** -0.5).softmax(-1).mean(1).float()
            maps.append((rows[..., : len(selector)] @ selector).mT)
        return self.prompt.grid.unflatten(torch.stack(maps))

    def gradient(
        self, x: Tensor, timestep: Tensor, options: dict[str, Any], loss_of: Loss
    ) -> tuple[Tensor, Tensor]:
        with (
            host.replacing("in_training", True),
            torch.inference_mode(False),
            torch.enable_grad(),
        ):
            z = x.clone().requires_grad_()
            loss = loss_of(self.maps(z, timestep, options).mean(0))
            return loss.detach(), torch.autograd.grad(loss.sum(), z)[0]
