"""Stand between a model's blocks and their attention to the text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from einops import rearrange
from torch import Tensor

from ...guidance.joint_attention import by_head
from ..families.family import Block
from ..scoped import replaced

OVERRIDE = "optimized_attention_override"
Attention = Callable[[Tensor, Tensor, Tensor, Tensor | None], Tensor]
Attend = Callable[[Block, Attention, Tensor, Tensor, Tensor, int, Tensor | None], Tensor]
"""(block, the attention that would have run, q, k, v, heads, the model's own mask).

Whatever the model's layout, q, k and v are [batch, token, heads * dim], and the mask is
[batch, 1, 1, key].
"""


@contextmanager
def intercepted(blocks: Sequence[Block], attend: Attend) -> Iterator[None]:
    """Send these blocks' text attention, and no other attention, to `attend`."""
    with ExitStack() as stack:
        for block in blocks:
            stack.enter_context(replaced(block.text_attention, forward=watched(block, attend)))
        yield


def foreign_attention(symptom: str) -> RuntimeError:
    return RuntimeError(
        f"A block {symptom}, so another node has replaced its cross-attention. Remove that node "
        "(NAG, Prompt Relay, regional prompting and the memory-efficient sage patch are such), or "
        "use MotionCFG alone."
    )


def key_mask(mask: Tensor, batch: int) -> Tensor:
    if (
        not mask.is_floating_point()
        or mask.shape[1:].numel() != mask.shape[-1]
        or len(mask) > batch
    ):
        raise RuntimeError(
            "Another node puts its own mask on the attention to the text, as regional prompting "
            "does. Remove that node, or use MotionCFG alone."
        )
    return mask.reshape(len(mask), 1, 1, -1).expand(batch, -1, -1, -1)


def watched(block: Block, attend: Attend) -> Callable[..., Tensor]:
    forward = block.text_attention.forward

    def watched_forward(*args: Any, transformer_options: dict[str, Any], **kwargs: Any) -> Tensor:
        previous = transformer_options.get(OVERRIDE)
        calls = 0

        def override(
            backend: Any,
            q: Tensor,
            k: Tensor,
            v: Tensor,
            heads: int,
            mask: Tensor | None = None,
            skip_reshape: bool = False,
            skip_output_reshape: bool = False,
            **more: Any,
        ) -> Tensor:
            def stock(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None) -> Tensor:
                run = partial(previous, backend) if previous else backend
                return run(q, k, v, heads=heads, **more, **{} if mask is None else {"mask": mask})

            if skip_reshape:
                q, k, v = (rearrange(x, "b head token d -> b token (head d)") for x in (q, k, v))
            if mask is not None:
                mask = key_mask(mask, len(q))
            nonlocal calls
            calls += 1
            if calls == block.calls:
                output = attend(block, stock, q, k, v, heads, mask)
            else:
                output = stock(q, k, v, mask)
            return by_head(output, heads) if skip_output_reshape else output

        options = {**transformer_options, OVERRIDE: override}
        result = forward(*args, transformer_options=options, **kwargs)
        if calls != block.calls:
            raise foreign_attention(f"attended to the text {calls} times instead of {block.calls}")
        return result

    return watched_forward
