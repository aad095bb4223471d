"""Mochi: joint attention, with the video first and the padding cut off."""

import math
from dataclasses import replace
from typing import Any

import torch

from ...guidance.token_grid import TokenGrid
from ..compat import host
from ..text.marked_prompt import Cond
from .family import Block, Family, in_order


class Mochi(Family):
    """Finds the text after the video."""

    name = "Mochi"
    host_classes = ("GenmoMochi",)
    frame_stride = 6
    frame_rate = 30
    works_in_place = True

    @property
    def wrapper(self) -> str:
        return str(host.APPLY_MODEL)

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.blocks, "attn")

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        grid = super().grid(latent_shape, cond)
        return replace(grid, text_start=math.prod(grid.shape))
