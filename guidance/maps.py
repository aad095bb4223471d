"""Cross-attention maps of words, computed from a layer's queries and keys."""

import math
from collections.abc import Sequence

import torch
from einops import rearrange
from torch import Tensor
from torch.utils.checkpoint import checkpoint

# Fused attention kernels want a mask whose rows are aligned to this many keys.
KEY_ALIGNMENT = 8


def fold_padding(text: Tensor) -> Tensor:
    """The logit bias with which the first few tokens of `text` [batch, token, width] act as all.

    Identical tokens at the end give identical keys and values, so n of them equal one whose logit
    is raised by log n. The length of the result is the number of tokens to keep.
    """
    tokens = text.shape[1]
    differing = (text != text[:, -1:]).any(-1).any(0).nonzero()
    distinct = int(differing.max()) + 2 if len(differing) else 1
    bias = torch.zeros(min(math.ceil(distinct / KEY_ALIGNMENT) * KEY_ALIGNMENT, tokens))
    bias[-1] = math.log(tokens - len(bias) + 1)
    return bias


def word_selector(token_indices: Sequence[Sequence[int]], tokens: int) -> Tensor:
    """[text token, word], with 1 where the token is a piece of the word."""
    selector = torch.zeros(tokens, len(token_indices))
    for word, pieces in enumerate(token_indices):
        selector[list(pieces), word] = 1
    return selector


def word_attention(q: Tensor, k: Tensor, heads: int, bias: Tensor, selector: Tensor) -> Tensor:
    """Attention [batch, word, token] from `q` and `k` [batch, length, heads * dim], mean of heads.

    One head's logits exist at a time, in the backward pass too, and in the dtype of `selector`.
    """

    def one_head(q: Tensor, k: Tensor) -> Tensor:
        logits = q.to(selector) @ (k.to(selector).mT * q.shape[-1] ** -0.5) + bias
        return logits.softmax(-1) @ selector

    total = selector.new_zeros(())
    for head in zip(q.chunk(heads, -1), k.chunk(heads, -1), strict=True):
        total = total + checkpoint(one_head, *head, use_reentrant=False, preserve_rng_state=False)
    return rearrange(total / heads, "b token word -> b word token")


def over_space(maps: Tensor) -> Tensor:
    """Maps [..., y, x] scaled so that each sums to 1."""
    maps = maps + 1e-12
    return maps / maps.sum((-2, -1), keepdim=True)
