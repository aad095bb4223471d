"""The box bias, applied in the passes that sampling makes anyway."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import torch
from comfy.ldm.modules.attention import attention_pytorch
from comfy.patcher_extension import WrappersMP
from comfy_api.torch_helpers.torch_compile import COMPILE_KEY
from torch import Tensor

from ...guidance.bias import bias_factors, box_bias
from ...guidance.joint_attention import among_keys, low_rank_biased_attention
from ..families.family import Block, Family, length_of
from ..sampling.conds import perturbed_uuid
from ..sampling.context_windows import ContextWindows
from ..sampling.run import Options, with_wrapper
from .guided_prompt import GuidedPrompt
from .intercept import Attention, foreign_attention, intercepted


class AttentionBias:
    def __init__(
        self,
        family: Family,
        prompts: Sequence[GuidedPrompt],
        strength: float,
        windows: ContextWindows | None = None,
    ) -> None:
        self.family = family
        self.strength = strength
        self.windows = windows
        self.prompts = {
            uuid: prompt
            for prompt in prompts
            if prompt.phrase_regions
            for uuid in (prompt.cond["uuid"], perturbed_uuid(prompt.cond))
        }
        self.masks: dict[tuple[UUID, torch.device, int], tuple[tuple[int, ...], Tensor]] = {}
        """Each cond's latest mask, and the frames of the context window that it is for."""
        self.factors: dict[tuple[UUID, torch.device, int], tuple[Tensor, Tensor]] = {}
        self.clips = self.blocks_biased = 0

    def predict(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        options = with_wrapper(options, self.family.wrapper, self.around_network)
        # A compiled graph would not notice the bias come and go.
        options["transformer_options"]["wrappers"].get(WrappersMP.APPLY_MODEL, {}).pop(
            COMPILE_KEY, None
        )
        self.clips, self.blocks_biased = len(x), 0
        prediction = executor(x, timestep, options, *rest)
        if not self.blocks_biased and any(p.is_active(timestep) for p in self.prompts.values()):
            raise RuntimeError(
                "The attention bias did not reach the model on a guided step: another node skips "
                "or replaces its blocks. Remove step-skipping nodes such as TeaCache."
            )
        return prediction

    def around_network(self, executor: Any, *args: Any, **kwargs: Any) -> Tensor:
        options = next(a for a in (*args, *kwargs.values()) if isinstance(a, dict) and "uuids" in a)
        uuids, frames = options["uuids"], self.windows.frames(options) if self.windows else ()

        def attend(
            _: Block,
            stock: Attention,
            q: Tensor,
            k: Tensor,
            v: Tensor,
            heads: int,
            mask: Tensor | None,
        ) -> Tensor:
            if len(q) != (batch := self.clips * len(uuids)):
                raise foreign_attention(f"attended with a batch of {len(q)} instead of {batch}")
            masks = [None] * len(uuids) if mask is None else mask.chunk(len(uuids))
            parts = (part.chunk(len(uuids)) for part in (q, k, v))
            return torch.cat(
                [
                    self.biased(self.prompts[uuid], frames, heads, q, k, v, mask)
                    if uuid in self.prompts
                    else stock(q, k, v, mask)
                    for uuid, q, k, v, mask in zip(uuids, *parts, masks, strict=True)
                ]
            )

        if not self.prompts.keys() & set(uuids):
            return executor(*args, **kwargs)
        network = getattr(executor.class_obj, "diffusion_model", executor.class_obj)
        with intercepted(self.family.blocks_of(network), attend):
            return executor(*args, **kwargs)

    def biased(
        self,
        prompt: GuidedPrompt,
        frames: tuple[int, ...],
        heads: int,
        q: Tensor,
        k: Tensor,
        v: Tensor,
        own: Tensor | None,
    ) -> Tensor:
        grid, tokens = prompt.grid, q.shape[1]
        grid.check(q)
        key = (prompt.cond["uuid"], q.device, tokens)
        self.blocks_biased += 1
        if grid.text_start is not None:
            if key not in self.factors:
                shares, biases = bias_factors(prompt.phrase_regions, prompt.selector)
                left = grid.flatten(self.strength * biases, tokens).T
                self.factors[key] = left.to(q), among_keys(shares, grid.text_start, tokens).to(q)
            return low_rank_biased_attention(q, k, v, heads, own, *self.factors[key])
        # To batch it with a longer negative, the host repeats a U-Net's whole text.
        if k.shape[1] % (rows := length_of(prompt.cond, "c_crossattn")):
            raise foreign_attention(f"attended to {k.shape[1]} rows of text instead of {rows}")
        if key not in self.masks or self.masks[key][0] != frames:
            bias = self.strength * box_bias(prompt.phrase_regions, prompt.selector)
            if self.windows:
                bias, grid = self.windows.cut(bias, grid, frames)
            mask = grid.flatten(bias, tokens).mT + prompt.padding_bias
            self.masks[key] = frames, mask.to(q).contiguous()
        mask = self.masks[key][1] if own is None else self.masks[key][1] + own
        rows_kept = len(prompt.padding_bias)
        # Sage and flash take no mask. With the padding folded, this call is cheap without them.
        return attention_pytorch(q, k[:, :rows_kept], v[:, :rows_kept], heads, mask=mask)
