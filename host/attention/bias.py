"""A bias on the attention to the text, applied in the passes that sampling makes anyway."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from ...guidance.bias import bias_factors
from ...guidance.events import action_factors
from ...guidance.key_bias import KeyBias, masked_in_chunks
from ...guidance.token_grid import TokenGrid
from ..compat import host
from ..families.family import Family, length_of
from ..sampling.conds import perturbed_uuid
from ..sampling.context_windows import ContextWindows
from ..sampling.run import Options, with_wrapper
from .guided_prompt import GuidedPrompt
from .intercept import TextAttention, foreign_attention, intercepted, none_bypassed
from .joint_bias import JointBias


@dataclass(frozen=True)
class PromptBias:
    """A prompt's bias as a sum of terms, each a value for every cell on a few of its tokens."""

    prompt: GuidedPrompt
    grid: TokenGrid
    shares: Tensor
    """[text token, term]"""
    values: Tensor
    """[term, frame, y, x]"""
    token_indices: Tensor
    """The text tokens that have a share in any term."""
    padding_bias: Tensor

    def to(self, device: torch.device) -> "PromptBias":
        tensors: dict[str, Any] = {
            name: value.to(device) for name, value in vars(self).items() if torch.is_tensor(value)
        }
        return replace(self, **tensors)

    def among_all_keys(self, call: TextAttention, text_start: int) -> KeyBias:
        """For joint attention."""
        return KeyBias(
            keys=self.token_indices + text_start,
            shares=self.shares[self.token_indices].T,
            values=self.grid.flatten(self.values, call.q.shape[2]).T,
            spare=self.grid.tokens_before + math.prod(self.grid.shape) // 2,
        )

    def attend(self, call: TextAttention) -> Tensor:
        """The bias as a mask. In cross-attention that is small, since the keys are few."""
        q, k, v = call.q, call.k, call.v
        if self.grid.text_start is not None:
            bias = self.among_all_keys(call, self.grid.text_start)
            return masked_in_chunks(call.masked, q, k, v, call.mask, bias)
        # To batch it with a longer negative, the host repeats a U-Net's whole text.
        if k.shape[2] % (length := length_of(self.prompt.cond, "c_crossattn")):
            raise foreign_attention(f"attended to {k.shape[2]} text tokens instead of {length}")
        values = self.grid.flatten(self.values, q.shape[2]).mT.unsqueeze(-3)
        mask = (values.to(q) @ self.shares.T.to(q)).add_(self.padding_bias)
        mask = mask.view(-1, 1, *mask.shape[-2:])
        kept = len(self.padding_bias)
        return call.masked(
            q, k[:, :, :kept], v[:, :, :kept], mask if call.mask is None else mask + call.mask
        )


def prompt_bias(prompt: GuidedPrompt, strength: float, raises_verbs: bool) -> PromptBias:
    terms = []
    if prompt.phrase_regions:
        unraised = () if raises_verbs else {verb for _, verb in prompt.pairs}
        terms.append(bias_factors(prompt.phrase_regions, prompt.selector, unraised))
    if prompt.actions:
        boxed = {word for region in prompt.regions for word in region.words}
        terms.append(action_factors(prompt.actions, prompt.selector, prompt.grid, boxed))
    shares, values = torch.cat([s for s, _ in terms], 1), torch.cat([v for _, v in terms])
    token_indices = shares.any(1).nonzero()[:, 0]
    return PromptBias(
        prompt, prompt.grid, shares, strength * values, token_indices, prompt.padding_bias
    )


class AttentionBias:
    """Adds each prompt's bias to the text attention of every block, in the steps that it is given.

    What lasts is made here or before the forward pass. Newer hosts plan the memory of MiniMax H3's
    blocks, and forbid a tensor that is made inside one to outlive it.
    """

    def __init__(
        self,
        family: Family,
        prompts: Sequence[GuidedPrompt],
        strength: float,
        windows: ContextWindows | None = None,
        raises_verbs: bool = True,
    ) -> None:
        self.family = family
        self.windows = windows
        biases = [
            prompt_bias(p, strength, raises_verbs) for p in prompts if p.phrase_regions or p.actions
        ]
        self.biases = {
            uuid: bias
            for bias in biases
            for uuid in (bias.prompt.cond["uuid"], perturbed_uuid(bias.prompt.cond))
        }
        self.clips = self.blocks_biased = 0

    def predict(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        options = with_wrapper(options, self.family.wrapper, self.around_network)
        # A compiled graph would not notice the bias come and go.
        options["transformer_options"]["wrappers"].get(host.APPLY_MODEL, {}).pop(
            host.COMPILE_KEY, None
        )
        self.clips, self.blocks_biased = len(x), 0
        prediction = executor(x, timestep, options, *rest)
        prompts = (bias.prompt for bias in self.biases.values())
        if not self.blocks_biased and any(prompt.is_active(timestep) for prompt in prompts):
            raise RuntimeError(
                "The attention bias did not reach the model on a guided step: another node skips "
                "or replaces its blocks. Remove step-skipping nodes such as TeaCache."
            )
        return prediction

    def around_network(self, executor: Any, x: Any, *args: Any, **kwargs: Any) -> Tensor:
        options = next(a for a in (*args, *kwargs.values()) if isinstance(a, dict) and "uuids" in a)
        uuids = options["uuids"]
        if not self.biases.keys() & set(uuids):
            return executor(x, *args, **kwargs)
        # Models with audio get a list of latents.
        device = x[0].device
        biases = [
            self.in_window(self.biases[uuid], options).to(device) if uuid in self.biases else None
            for uuid in uuids
        ]
        joint = JointBias()
        network = getattr(executor.class_obj, "diffusion_model", executor.class_obj)
        blocks, batch = self.family.blocks_of(network), self.clips * len(uuids)
        is_joint = any(bias and bias.grid.text_start is not None for bias in biases)
        with (
            intercepted(blocks, batch, lambda call: self.attend(call, biases, joint)),
            none_bypassed(blocks if is_joint else ()),
        ):
            return executor(x, *args, **kwargs)

    def in_window(self, bias: PromptBias, options: Options) -> PromptBias:
        if not self.windows:
            return bias
        values, grid = self.windows.cut(bias.values, bias.grid, self.windows.frames(options))
        return replace(bias, values=values, grid=grid)

    def attend(
        self, call: TextAttention, biases: Sequence[PromptBias | None], joint: JointBias
    ) -> Tensor:
        """`biases` has an entry for each cond in the network's batch."""
        parts, in_joint = {}, {}
        for place, bias in enumerate(biases):
            start, stop = place * self.clips, (place + 1) * self.clips
            if clips := range(max(start, call.clips.start), min(stop, call.clips.stop)):
                parts[clips] = bias
                if bias:
                    self.blocks_biased += 1
                    bias.grid.check(len(clips), call.q.shape[2])
                    if bias.grid.text_start is not None and not call.takes_masks:
                        in_joint[clips] = bias.among_all_keys(call, bias.grid.text_start)
        if in_joint:
            return joint.attend(call, in_joint)
        outputs = [
            bias.attend(call.of(clips)) if bias else call.of(clips).as_stock()
            for clips, bias in parts.items()
        ]
        return torch.cat(outputs) if len(outputs) > 1 else outputs[0]
