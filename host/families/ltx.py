"""LTX-Video and LTX-2: cross-attention in every block, with a token a latent cell."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from ...guidance.token_grid import TokenGrid
from ..text.marked_prompt import Cond
from .family import Block, Family, in_order


class LTXVideo(Family):
    """Finds the video before any guide frames that are appended to the latent."""

    name = "LTX-Video"
    host_classes = ("LTXV",)
    patch = 1
    frame_stride = 8
    frame_rate = 25
    works_in_place = True

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.transformer_blocks, "attn2")

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        grid, guides = super().grid(latent_shape, cond), cond["model_conds"].get("keyframe_idxs")
        # LTXV Add Guide appends its frames to the latent.
        appended = guides.cond.shape[2] // math.prod(grid.shape[1:]) if guides else 0
        return replace(grid, frames=grid.frames - appended)


class LTX2(LTXVideo):
    """Does the same beside audio, and changes the text before the connector."""

    name = "LTX-2"
    host_classes = ("LTXAV",)

    def changed_text(self, cond: Cond, change: Callable[[Tensor], Tensor]) -> dict[str, Any]:
        """The connector spreads each word over all tokens, so the change comes before it."""
        text = cond["model_conds"]["c_crossattn"]
        connected = self.model.diffusion_model.preprocess_text_embeds(
            change(cond["cross_attn"]).to(text.cond.device, self.model.get_dtype_inference()),
            unprocessed=cond.get("unprocessed_ltxav_embeds", False),
        )
        return {"c_crossattn": text._copy_with(connected)}
