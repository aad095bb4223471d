"""MiniMax H3: text, references, audio and video in one sequence."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from ...guidance.token_grid import TokenGrid
from ..compat import host
from ..text.marked_prompt import Cond
from .family import Block, Family, in_order


class MiniMax(Family):
    """Finds the video at the end of the sequence, and changes the text before the refiner."""

    name = "MiniMax H3"
    host_classes = ("MiniMaxH3",)
    no_gradient = "ComfyUI's fused rotary embedding for it has no backward pass"

    def changed_text(self, cond: Cond, change: Callable[[Tensor], Tensor]) -> dict[str, Any]:
        """The token refiner spreads each word over all tokens, so the change comes before it."""
        text, payload = (cond["model_conds"][key] for key in ("c_crossattn", "minimax_payload"))
        refined = self.model.diffusion_model.preprocess_text_embeds(
            change(cond["cross_attn"]).to(text.cond.device, self.model.get_dtype_inference())
        )
        # The host batches conds whose payloads are equal, and this model takes one at a time.
        apart = payload._copy_with({**payload.cond, "motion_guidance_changed": object()})
        return {"c_crossattn": text._copy_with(refined), "minimax_payload": apart}

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.blocks, "attn")

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:

        grid = super().grid(latent_shape, cond)
        tokens = cond["model_conds"]["minimax_payload"].cond["layout"].seq_len
        return replace(
            grid,
            tokens_before=tokens - math.prod(grid.shape),
            text_start=0,
            tokens=tokens,
            uneven_spans=tuple(
                host.FRAME_PER_TOKEN[i % len(host.FRAME_PER_TOKEN)] for i in range(grid.frames)
            ),
        )
