"""Attention with a backward pass, for devices that have no fused kernel.

Torch's fallback would hold every logit at once, and a chunked forward pass under plain autograd
would save them all. This holds one strip of one head, and computes it again for the gradient.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from .key_bias import logits

LOGITS_AT_ONCE = 2**26


def strips(q: Tensor, k: Tensor, mask: Tensor | None) -> Iterator[tuple[int, slice, Tensor]]:
    """(head, queries, their probabilities [batch, query, key])"""
    step = max(LOGITS_AT_ONCE // (len(k) * k.shape[2]), 1)
    if mask is not None:
        mask = mask.expand(*q.shape[:3], k.shape[2])
    for head in range(q.shape[1]):
        keys = k[:, head].float()
        for start in range(0, q.shape[2], step):
            queries = slice(start, start + step)
            strip = logits(q[:, head, queries], keys)
            if mask is not None:
                strip += mask[:, head, queries]
            strip = strip.softmax(-1)
            yield head, queries, strip


class ChunkedAttention(torch.autograd.Function):
    """Softmax attention whose backward pass saves only q, k and v."""

    @staticmethod
    def forward(ctx: Any, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None) -> Tensor:
        ctx.save_for_backward(q, k, v, mask)
        output = v.new_empty(*q.shape[:3], v.shape[3])
        for head, queries, p in strips(q, k, mask):
            output[:, head, queries] = p @ v[:, head].float()
        return output

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        q, k, v, mask = ctx.saved_tensors
        dq, dk, dv = (torch.zeros_like(x, dtype=torch.float32) for x in (q, k, v))
        for head, queries, p in strips(q, k, mask):
            slope = gradient[:, head, queries].float()
            dv[:, head] += p.mT @ slope
            on_logits = (slope @ v[:, head].float().mT).mul_(p)
            on_logits.addcmul_(p, on_logits.sum(-1, keepdim=True), value=-1)
            dq[:, head, queries] = on_logits @ k[:, head].float()
            dk[:, head] += on_logits.mT @ q[:, head, queries].float()
        scale = q.shape[3] ** -0.5
        return dq.mul_(scale).to(q), dk.mul_(scale).to(k), dv.to(v), None


def chunked_attention(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None) -> Tensor:
    """As `scaled_dot_product_attention`, with a mask that is added to the logits."""
    return ChunkedAttention.apply(q, k, v, mask)
