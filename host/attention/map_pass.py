"""A forward pass on one positive cond that stops as soon as it has the attention maps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...guidance.joint_attention import among_keys, joint_word_attention
from ...guidance.maps import word_attention
from ..compat import host
from ..families.family import Block, Family
from ..gradient.differentiable import (
    as_one_operation,
    checkpointed,
    differentiable_kernels,
    on_copies,
    recording,
    saving_copies,
)
from ..sampling.animatediff import wrappers_for_gradient
from ..scoped import replaced
from ..text.marked_prompt import Cond
from .guided_prompt import GuidedPrompt
from .intercept import OVERRIDE, TextAttention, intercepted
from .kernels import is_fused, with_backward

Loss = Callable[[Tensor], Tensor]
# The backward pass is scaled so that the largest gradient on a logit has this size. The first
# keeps fp16 from underflowing at real sizes; the others are for when it overflows.
PEAK_LOGIT_GRADIENTS = (32.0, 1 / 8, 1 / 2048)


class MapsComplete(Exception):
    """Ends the forward pass."""


@contextmanager
def stopping_early() -> Iterator[None]:
    """Around a forward pass that ends in `MapsComplete`."""
    # Newer hosts plan a pass's memory, in which nothing may outlive its block, as saved values do.
    with host.replacing("malloc_graph_enabled", lambda _: False), suppress(MapsComplete):
        yield
    # A block that the host fetched ahead would stay pinned on the GPU.
    if host.cleanup_prefetch_queues:
        host.cleanup_prefetch_queues()


def plain_options(options: dict[str, Any]) -> dict[str, Any]:
    """Without caches, compilation, extra devices, or attention kernels that have no backward."""
    kept = dict(options["transformer_options"])
    kept["wrappers"] = wrappers_for_gradient(kept.get("wrappers", {}))
    kept[OVERRIDE] = with_backward
    return {"transformer_options": kept}


def patched_attention(block: Block) -> list[torch.nn.Module]:
    """The block's other attention layers, where a node has given them a `forward` of its own."""
    return [
        module
        for module in block.module.modules()
        if "Attention" in type(module).__name__
        and "forward" in vars(module)
        and module not in (block.module, block.text_attention)
    ]


def through_host(forward: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that bypasses the host's attention would drop out of the gradient unnoticed."""

    def checked(*args: Any, transformer_options: dict[str, Any], **kwargs: Any) -> Any:
        was_called = False

        def override(*args: Any, **kwargs: Any) -> Any:
            nonlocal was_called
            was_called = True
            return transformer_options[OVERRIDE](*args, **kwargs)

        result = forward(
            *args, transformer_options={**transformer_options, OVERRIDE: override}, **kwargs
        )
        if not was_called:
            raise RuntimeError(
                "Another node, such as the memory-efficient sage patch, runs self-attention in a "
                "kernel of its own, which has no backward pass. Remove it, or use method `bias`."
            )
        return result

    return checked


@dataclass
class MapPass:
    """Takes a prompt's attention maps from the blocks at `depths`, or a gradient through them."""

    family: Family
    prompt: GuidedPrompt
    depths: Sequence[int]
    off_device: bool = False
    """Keep checkpoints in system memory."""
    heads: int = field(default=0, init=False)
    taken: list[Tensor] = field(default_factory=list, init=False)
    room: Tensor | None = field(default=None, init=False)
    """For the maps, made before the pass where the grid tells the length of the sequence."""

    def maps(self, x: Tensor, timestep: Tensor, options: dict[str, Any]) -> Tensor:
        """[block, clip, word, frame, y, x]"""
        words, tokens = self.prompt.selector.shape[1], self.prompt.grid.tokens
        room = x.new_empty(len(self.depths), len(x), words, tokens) if tokens else None
        with self.intercepting(x), replaced(self, room=room):
            return self.forward(x, timestep, options)

    def gradient(
        self, x: Tensor, timestep: Tensor, options: dict[str, Any], loss_of: Loss
    ) -> tuple[Tensor, Tensor]:
        """Each clip's loss on the maps, averaged over the blocks, and its gradient."""
        for peak in PEAK_LOGIT_GRADIENTS:
            with self.differentiable(x), torch.inference_mode(False), torch.enable_grad():
                z = x.detach().clone().requires_grad_()
                # A ControlNet adds to a U-Net's skip connections in place, between the blocks.
                with recording(), saving_copies() if self.family.works_in_place else nullcontext():
                    maps = self.forward(z, timestep, options)
                # The loss's boxes were made in inference mode, like every other constant.
                with recording():
                    loss = loss_of(maps.mean(0))
                if not loss.isfinite().all():
                    break
                if not loss.any():
                    return loss.detach(), torch.zeros_like(x)
                gradient = scaled_gradient(loss, maps, z, peak * self.heads)
            if gradient.isfinite().all():
                return loss.detach(), gradient
        raise FloatingPointError(
            "The attention loss or its gradient is not finite, so the model's activations "
            "overflow. Load the model in bf16, lower LoRA strengths, or use method `bias`."
        )

    def forward(self, x: Tensor, timestep: Tensor, options: dict[str, Any]) -> Tensor:
        taken: list[Tensor] = []
        with replaced(self, taken=taken), stopping_early():
            conds = [[self.folded_cond()]]
            host.calc_cond_batch(self.family.model, conds, x, timestep, plain_options(options))
        if len(taken) != len(self.depths):
            raise RuntimeError(
                f"Only {len(taken)} of {len(self.depths)} blocks gave an attention map, so another "
                "node skips or replaces blocks. Remove that node, or use Motion Amount alone."
            )
        return self.prompt.grid.unflatten(torch.stack(taken))

    def folded_cond(self) -> Cond:
        """The cond without the tokens that `attend` would drop, so that no block projects them."""
        cond = self.prompt.cond
        # An earlier call may be on the text too, as in I2V without CLIP vision, and has no bias.
        if any(block.calls > 1 for block in self.family.blocks()):
            return cond
        text = cond["model_conds"]["c_crossattn"]
        folded = text._copy_with(text.cond[:, : len(self.prompt.padding_bias)])
        return {**cond, "model_conds": {**cond["model_conds"], "c_crossattn": folded}}

    def attend(self, batch: int, call: TextAttention) -> Tensor:
        grid, bias, selector = self.prompt.grid, self.prompt.padding_bias, self.prompt.selector
        q, k, v, mask = call.q, call.k, call.v, call.mask
        grid.check(len(q), q.shape[2])
        if grid.text_start is None:
            k, v = k[:, :, : len(bias)], v[:, :, : len(bias)]
            bias = bias if mask is None else bias + mask[:, 0]
            mask = bias.to(q.dtype)[None] if mask is None else mask
            flat = (x.transpose(1, 2).flatten(2) for x in (q, k))
            take = partial(as_one_operation(word_attention), *flat, q.shape[1], bias, selector)
        else:
            selector = among_keys(selector, grid.text_start, k.shape[2])
            maps_of = as_one_operation(joint_word_attention)
            take = partial(maps_of, q, k, mask, selector, is_fused(call.backend))
        if call.block.depth in self.depths:
            self.heads = q.shape[1]
            maps = take() if self.room is None else self.room[len(self.taken)].copy_(take())
            self.taken.append(torch.cat([self.taken.pop(), maps]) if call.clips.start else maps)
            if call.block.depth == self.depths[-1] and call.clips.stop == batch:
                raise MapsComplete
        return call.stock(q, k, v, mask)

    def intercepting(self, x: Tensor) -> AbstractContextManager[None]:
        return intercepted(self.family.blocks(), len(x), partial(self.attend, len(x)))

    @contextmanager
    def differentiable(self, x: Tensor) -> Iterator[None]:
        blocks = self.family.blocks()
        with ExitStack() as stack:
            stack.enter_context(differentiable_kernels(self.family.model.diffusion_model))
            # NAG's text attention works in place.
            in_place = self.family.works_in_place or any(
                "forward" in vars(block.text_attention) for block in blocks
            )
            stack.enter_context(self.intercepting(x))
            for block in blocks:
                for module in patched_attention(block):
                    stack.enter_context(replaced(module, forward=through_host(module.forward)))
                forward = block.module.forward
                if in_place:
                    forward = partial(on_copies, forward)
                # The last block is differentiated first, so a checkpoint would save nothing.
                if block.depth != self.depths[-1]:
                    forward = partial(self.run_checkpointed, forward)
                stack.enter_context(replaced(block.module, forward=forward))
            yield

    def run_checkpointed(self, forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        def with_its_maps(*args: Any, **kwargs: Any) -> tuple[Any, list[Tensor]]:
            with replaced(self, taken=[]):
                return forward(*args, **kwargs), self.taken

        host.throw_exception_if_processing_interrupted()
        output, maps = checkpointed(with_its_maps, self.off_device, *args, **kwargs)
        self.taken += maps
        return output


def scaled_gradient(loss: Tensor, maps: Tensor, z: Tensor, peak: float) -> Tensor:
    """dloss/dz, computed at a scale where each clip's largest dloss/dlog(maps) is `peak`."""
    (slope,) = torch.autograd.grad(loss.sum(), maps)
    largest = (slope * maps.detach()).abs().transpose(0, 1).flatten(1).amax(1)
    scale = torch.where(largest > 0, peak / largest, 1)
    (gradient,) = torch.autograd.grad(maps, z, slope * scale.view(-1, 1, 1, 1, 1))
    return gradient / scale.view(-1, *[1] * (z.ndim - 1))
