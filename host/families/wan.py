"""Wan 2.1 and 2.2: cross-attention to the text in every block, on 1 x 2 x 2 patches."""

import math
from dataclasses import replace
from typing import Any

import torch

from ...guidance.token_grid import TokenGrid
from ..compat import host
from ..text.marked_prompt import Cond
from .family import Block, Family, is_a

# The others add audio, pose or causal attention, with their own order of tokens.
GUIDABLE = ("WanModel", "VaceWanModel", "CameraWanModel")


class Wan(Family):
    """Finds the text attention in the main and VACE blocks, and the video after any references."""

    name = "Wan 2.1 and 2.2"
    host_classes = ("WAN21",)
    folds_padding = True
    follows_windows = True

    def native_frame_rate(self) -> float:
        return 24 if is_a(self.model, "WAN22") else 16

    def blocks_of(self, network: Any) -> list[Block]:
        if type(network).__name__ not in GUIDABLE:
            raise ValueError(
                f"Attention guidance does not support {type(network).__name__}. Use a Wan T2V, "
                "I2V, 5B, VACE or camera model, or Motion Amount alone."
            )
        side = [(None, module) for module in getattr(network, "vace_blocks", ())]
        return [
            Block(m, m.cross_attn, 2 if hasattr(m.cross_attn, "k_img") else 1, i)
            for i, m in [*enumerate(network.blocks), *side]
        ]

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        grid, inputs = super().grid(latent_shape, cond), cond["model_conds"]
        controls = cond.get("vace_frames", ()) if "vace_context" in inputs else ()
        skipped = max(map(vace_references, controls), default=0)
        before = skipped * math.prod(grid.shape[1:])
        if "reference_latent" in inputs and self.model.diffusion_model.ref_conv is not None:
            sides = inputs["reference_latent"].size()[-2:]
            before += math.prod(side // self.patch for side in sides)
        return replace(grid, frames=grid.frames - skipped, tokens_before=before)

    def latent_spans(self, latent_shape: torch.Size, cond: Cond) -> tuple[int, ...]:
        spans = self.grid(latent_shape, cond).spans
        return (*[0] * (latent_shape[2] - len(spans)), *spans)

    def backward_elements(self, latent_shape: torch.Size) -> int:
        network = self.model.diffusion_model
        weights = network.dim * (6 * network.dim + 3 * network.ffn_dim)
        # These were counted on the meta device. I2V adds an attention, 5B a timestep for each
        # token, and VACE a second stream.
        is_i2v, is_5b = network.model_type == "i2v", is_a(self.model, "WAN22")
        states = 18 + is_i2v + 2 * is_5b + 5 * hasattr(network, "vace_blocks")
        per_token = states * network.dim + 3 * network.ffn_dim
        return int(self.token_count(latent_shape) * per_token + weights)


def vace_references(frames: torch.Tensor) -> int:
    """The reference frames in front of VACE's frames: WanVaceToVideo zeroes their second half."""
    is_zero = host.Wan21().process_in(frames[:, 16:32]).abs().amax((0, 1, 3, 4)) < 1e-3
    return int(is_zero.cumprod(0).sum())
