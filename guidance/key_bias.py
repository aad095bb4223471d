"""A bias for each query on a few keys, added to an attention whose kernel takes no such bias.

Softmax attention splits over its keys. With Z the sum of exp(logit) over the other keys, and o
their output, the whole is a softmax over (log Z, the few keys' biased logits) of (o, their values).
So the kernel attends to the other keys as usual, and the few are mixed in afterwards. Subtracting
them from the stock output would be as cheap, but cancels where they hold most of the attention.

q, k and v are [batch, head, token, dim], an output is [batch, token, head * dim], and a mask is
[batch, 1, 1, key]. Nothing here is tokens x tokens.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from einops import rearrange
from torch import Tensor

Attention = Callable[[Tensor, Tensor, Tensor, Tensor | None], Tensor]
"""(q, k, v, mask) to the output."""
QUERIES_AT_ONCE = 1024
HEAD_GROUPS = 8


@dataclass(frozen=True)
class KeyBias:
    """Adds `values` [query, term] @ `shares` [term, n] to the logits of the n `keys`."""

    keys: Tensor
    shares: Tensor
    values: Tensor
    spare: int
    """A key that is neither biased nor masked."""

    def on(self, queries: slice) -> Tensor:
        return self.values[queries] @ self.shares


def by_head(x: Tensor, heads: int) -> Tensor:
    return rearrange(x, "b token (head d) -> b head token d", head=heads)


def query_chunks(q: Tensor) -> list[slice]:
    return [slice(i, i + QUERIES_AT_ONCE) for i in range(0, q.shape[2], QUERIES_AT_ONCE)]


def logits(q: Tensor, k: Tensor) -> Tensor:
    """In fp32, as fused kernels hold them."""
    return q.float() @ (k.float().mT * q.shape[-1] ** -0.5)


def own_bias(mask: Tensor | None, bias: KeyBias) -> Tensor:
    """What the model's mask adds to the biased keys."""
    return torch.zeros_like(bias.shares[0]) if mask is None else mask[..., bias.keys].float()


@contextmanager
def without_keys(k: Tensor, v: Tensor, bias: KeyBias) -> Iterator[None]:
    """Hide the biased keys in place, as copies of the spare key that have no value.

    Cutting them out would copy k and v, and move the tokens that a sparse kernel finds by place.
    """
    keys, values = k[:, :, bias.keys], v[:, :, bias.keys]
    k[:, :, bias.keys] = k[:, :, bias.spare, None].clone()
    v.index_fill_(2, bias.keys, 0)
    try:
        yield
    finally:
        k[:, :, bias.keys], v[:, :, bias.keys] = keys, values


def hidden_logits(q: Tensor, k: Tensor, mask: Tensor | None, bias: KeyBias) -> tuple[Tensor, ...]:
    """The spare key's logit, and the log-sum-exp of its copies under `without_keys`."""
    spare = logits(q, k[:, :, bias.spare, None])
    return spare, spare + own_bias(mask, bias).logsumexp(-1, keepdim=True)


def measured_log_sums(
    attention: Attention, q: Tensor, k: Tensor, mask: Tensor | None, bias: KeyBias
) -> Tensor:
    """The log-sum-exp [batch, head, query] under `without_keys`, from a kernel that keeps it.

    It costs a second attention, whose values say whether a key is biased. That gives the share of
    each kind, and the biased keys' own sum is known.
    """
    sums = []
    for qs, ks in zip(q.chunk(HEAD_GROUPS, 1), k.chunk(HEAD_GROUPS, 1), strict=True):
        kinds = torch.zeros_like(ks)
        kinds[..., 0].index_fill_(2, bias.keys, 1)
        kinds[..., 1] = 1 - kinds[..., 0]
        shares = by_head(attention(qs, ks, kinds, mask), qs.shape[1])[..., :2].float()
        few, others = shares.clamp(min=torch.finfo(torch.float32).tiny).log().split(1, -1)
        known = (logits(qs, ks[:, :, bias.keys]) + own_bias(mask, bias)).logsumexp(-1, True)
        sums.append(torch.logaddexp(known + others - few, hidden_logits(qs, ks, mask, bias)[1]))
    return torch.cat(sums, 1)[..., 0]


def mix_in(
    output: Tensor,
    log_sums: Tensor,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    bias: KeyBias,
) -> None:
    """Turn an `output` and its `log_sums` under `without_keys` into biased attention, in place."""
    keys, values, own = k[:, :, bias.keys], v[:, :, bias.keys], own_bias(mask, bias)
    for queries in query_chunks(q):
        chunk, seen = q[:, :, queries].float(), log_sums[:, :, queries, None]
        spare, copies = hidden_logits(chunk, k, mask, bias)
        # The spare key itself is among the others, which bounds what rounding can take away.
        others = torch.maximum(seen + (-(copies - seen).clamp(max=0).expm1()).log(), spare)
        few = logits(chunk, keys) + own + bias.on(queries)
        total = torch.logaddexp(others, few.logsumexp(-1, keepdim=True))
        mixed = by_head(output[:, queries], q.shape[1])
        mixed.mul_((seen - total).exp()).add_((few - total).exp().to(values) @ values)


def masked_in_chunks(
    attention: Attention, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, bias: KeyBias
) -> Tensor:
    """Biased attention by a kernel that takes a mask, of which only a strip exists at a time."""
    output = q.new_empty(len(q), q.shape[2], q.shape[1] * q.shape[3])
    for queries in query_chunks(q):
        chunk = q[:, :, queries]
        strip = q.new_zeros(1, 1, chunk.shape[2], k.shape[2])
        strip[0, 0, :, bias.keys] = bias.on(queries).to(strip)
        output[:, queries] = attention(chunk, k, v, strip if mask is None else strip + mask)
    return output
