"""Maps where text and video share one attention. Nothing here is tokens x tokens."""

import torch
import torch.nn.functional as F
from torch import Tensor

from .chunked_attention import chunked_attention


def among_keys(text: Tensor, start: int, keys: int) -> Tensor:
    """[text token, word] as [key, word], with 0 elsewhere and without tokens beyond the end."""
    return F.pad(text, (0, 0, start, keys - start - len(text)))


def joint_word_attention(
    q: Tensor, k: Tensor, mask: Tensor | None, selector: Tensor, is_fused: bool
) -> Tensor:
    """Attention [batch, word, token], mean of heads: the output when the values are `selector`."""
    if not is_fused:
        return chunked_attention(q, k, selector.expand(*k.shape[:3], -1), mask).mean(1).mT
    # One word's share of so many keys, and the gradient on it, do not fit fp16's range.
    dtype = selector.dtype if q.dtype == torch.float16 else q.dtype
    q, k = q.to(dtype), k.to(dtype)
    mask = None if mask is None else mask.to(dtype)
    maps = []
    for words in selector.split(k.shape[-1], dim=1):
        v = F.pad(words, (0, k.shape[-1] - words.shape[1])).to(dtype).expand_as(k)
        shares = F.scaled_dot_product_attention(q, k, v.contiguous(), mask)[..., : words.shape[1]]
        maps.append(shares.to(selector.dtype).mean(1))
    return torch.cat(maps, dim=-1).mT
