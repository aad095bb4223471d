"""Stand between a model's blocks and their attention to the text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from torch import Tensor

from ...guidance.key_bias import Attention, by_head
from ..families.family import Block
from ..scoped import replaced
from .kernels import Backend, preferred_by, takes_masks, with_masks

OVERRIDE = "optimized_attention_override"


@dataclass(frozen=True)
class TextAttention:
    """One call of a block's attention to the text, in the same layout for every model.

    q, k and v are [batch, head, token, dim], and the model's own mask is [batch, 1, 1, key]. The
    kernels return [batch, token, head * dim].
    """

    block: Block
    clips: range
    """The places in the network's batch that this call is for. NAG attends to each half in turn."""
    q: Tensor
    k: Tensor
    v: Tensor
    mask: Tensor | None
    backend: Backend
    """The kernel that the host chose."""
    override: Callable[..., Tensor] | None
    """What another node has put around it."""
    more: dict[str, Any]
    """The call's other arguments."""

    @property
    def stock(self) -> Attention:
        """What would have run."""
        return on_heads(self.backend, self.override, self.more)

    @property
    def masked(self) -> Attention:
        """The nearest to it that takes a mask."""
        return on_heads(with_masks(self.backend), None, self.more)

    @property
    def takes_masks(self) -> bool:
        return not self.override and takes_masks(self.backend)

    def of(self, clips: range) -> "TextAttention":
        """Views of the part that is for `clips`."""
        part = self.place_of(clips)
        mask = None if self.mask is None else self.mask[part]
        return replace(self, clips=clips, q=self.q[part], k=self.k[part], v=self.v[part], mask=mask)

    def place_of(self, clips: range) -> slice:
        return slice(clips.start - self.clips.start, clips.stop - self.clips.start)

    def as_stock(self) -> Tensor:
        return self.stock(self.q, self.k, self.v, self.mask)


Attend = Callable[[TextAttention], Tensor]


@contextmanager
def intercepted(blocks: Sequence[Block], batch: int, attend: Attend) -> Iterator[None]:
    """Send these blocks' text attention for a batch of clips, and no other, to `attend`."""
    with ExitStack() as stack:
        for block in blocks:
            forward = watched(block, batch, attend)
            stack.enter_context(replaced(block.text_attention, forward=forward))
        yield


@contextmanager
def none_bypassed(blocks: Sequence[Block]) -> Iterator[None]:
    """Fail if a block runs without its joint attention, which a sparse kernel's node can cause."""
    attended: set[Any] = set()

    def after_block(block: Block, *_: object) -> None:
        if block.text_attention not in attended:
            raise foreign_attention("ran without its own attention layer")

    with ExitStack() as stack:
        for block in blocks:
            note = block.text_attention.register_forward_pre_hook(lambda m, _: attended.add(m))
            stack.enter_context(note)
            stack.enter_context(block.module.register_forward_hook(partial(after_block, block)))
        yield


def foreign_attention(symptom: str) -> RuntimeError:
    return RuntimeError(
        f"A block {symptom}, so another node has replaced its cross-attention. Remove that node "
        "(Prompt Relay, regional prompting, sparse attention and the memory-efficient sage patch "
        "are such), or use Motion Amount alone."
    )


def key_mask(mask: Tensor, batch: int) -> Tensor:
    if (
        not mask.is_floating_point()
        or mask.shape[1:].numel() != mask.shape[-1]
        or len(mask) > batch
    ):
        raise RuntimeError(
            "Another node puts its own mask on the attention to the text, as regional prompting "
            "does. Remove that node, or use Motion Amount alone."
        )
    return mask.reshape(len(mask), 1, 1, -1).expand(batch, -1, -1, -1)


def on_heads(
    backend: Backend, override: Callable[..., Tensor] | None, more: dict[str, Any]
) -> Attention:
    """One of the host's attention functions, in the layout of `TextAttention`."""
    kernel = partial(override, backend) if override else backend
    return lambda q, k, v, mask: kernel(q, k, v, q.shape[1], mask=mask, skip_reshape=True, **more)


def watched(block: Block, batch: int, attend: Attend) -> Callable[..., Tensor]:
    forward = block.text_attention.forward

    def watched_forward(*args: Any, transformer_options: dict[str, Any], **kwargs: Any) -> Tensor:
        previous = transformer_options.get(OVERRIDE) or preferred_by(block.text_attention)
        calls, clips = 0, range(0)
        # The queries so far. A strong reference would keep them through the feed-forward layer.
        asked: WeakValueDictionary[int, Tensor] = WeakValueDictionary()

        def override(
            backend: Backend,
            q: Tensor,
            k: Tensor,
            v: Tensor,
            heads: int,
            mask: Tensor | None = None,
            skip_reshape: bool = False,
            skip_output_reshape: bool = False,
            **more: Any,
        ) -> Tensor:
            nonlocal calls, clips
            calls += 1
            # NAG puts the same queries to the prompt, and then to a negative of its own.
            is_on_text = calls >= block.calls and id(q) not in asked
            if is_on_text:
                clips, asked[id(q)] = range(clips.stop, clips.stop + len(q)), q
            if not skip_reshape:
                q, k, v = (by_head(x, heads) for x in (q, k, v))
            if not is_on_text:
                output = on_heads(backend, previous, more)(q, k, v, mask)
            elif clips.stop > batch:
                raise foreign_attention(f"attended with a batch of {clips.stop} instead of {batch}")
            else:
                mask = None if mask is None else key_mask(mask, len(q))
                output = attend(TextAttention(block, clips, q, k, v, mask, backend, previous, more))
            return by_head(output, heads) if skip_output_reshape else output

        options = {**transformer_options, OVERRIDE: override}
        result = forward(*args, transformer_options=options, **kwargs)
        if not clips:
            raise foreign_attention(f"attended to the text {calls} times instead of {block.calls}")
        if clips.stop != batch:
            raise foreign_attention(f"attended with a batch of {clips.stop} instead of {batch}")
        return result

    return watched_forward
