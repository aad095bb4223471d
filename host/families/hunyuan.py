"""HunyuanVideo 1.0 and 1.5: joint attention in double-stream, then single-stream blocks."""

import math
from dataclasses import replace
from typing import Any

import torch

from ...guidance.token_grid import TokenGrid
from ..text.marked_prompt import Cond
from .family import Block, Family, in_order, length_of


class HunyuanVideo(Family):
    """Finds the prompt and the video among the vision, glyph and reference tokens."""

    name = "HunyuanVideo 1.0"
    host_classes = ("HunyuanVideo",)
    works_in_place = True

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order([*network.double_blocks, *network.single_blocks])

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        network, inputs = self.model.diffusion_model, cond["model_conds"]
        grid = super().grid(latent_shape, cond)
        reference = 0
        if "ref_latent" in inputs:
            reference = math.prod(inputs["ref_latent"].cond.shape[2:]) // self.patch**2
        vision, glyphs = length_of(cond, "clip_fea"), length_of(cond, "txt_byt5")
        text = vision + glyphs + length_of(cond, "c_crossattn")
        prompt_start = vision + (glyphs if network.cond_type_embedding is not None else 0)
        pictures = reference + math.prod(grid.shape)
        # Older hosts put the video first.
        is_flipped = getattr(network.double_blocks[0], "flipped_img_txt", False)
        return replace(
            grid,
            tokens_before=reference + (0 if is_flipped else text),
            text_start=prompt_start + (pictures if is_flipped else 0),
            tokens=text + pictures,
        )


class HunyuanVideo15(HunyuanVideo):
    """Does the same with a token for each latent cell."""

    name = "HunyuanVideo 1.5"
    host_classes = ("HunyuanVideo15",)
    patch = 1
