"""CogVideoX 1.0 and 1.5: joint attention, with the text first."""

import math
from dataclasses import replace
from typing import Any

import torch

from ...guidance.token_grid import TokenGrid
from ..text.marked_prompt import Cond
from .family import Block, Family, in_order, length_of


class CogVideoX(Family):
    """Finds the video after the text, with two latent frames to a token in version 1.5."""

    name = "CogVideoX"
    host_classes = ("CogVideoX",)
    # The paper gives no length for this delay: 3 of 50 steps is our choice.
    delay = 0.06

    def native_frame_rate(self) -> float:
        return 16 if self.model.diffusion_model.patch_size_t else 8

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.blocks)

    def latent_spans(self, latent_shape: torch.Size, cond: Cond) -> tuple[int, ...]:
        return super().grid(latent_shape, cond).spans

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        grid, text = super().grid(latent_shape, cond), length_of(cond, "c_crossattn")
        if together := self.model.diffusion_model.patch_size_t:
            spans = tuple(
                sum(grid.spans[i : i + together]) for i in range(0, grid.frames, together)
            )
            grid = replace(grid, frames=len(spans), uneven_spans=spans)
        return replace(grid, tokens_before=text, text_start=0, tokens=text + math.prod(grid.shape))
