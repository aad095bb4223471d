"""Maps where text and video share one attention. Nothing here is tokens x tokens."""

import torch
import torch.nn.functional as F
from torch import Tensor


def among_keys(rows: Tensor, start: int, keys: int) -> Tensor:
    """[row, ...] of the text as [key, ...], with 0 elsewhere and without rows beyond the end."""
    return F.pad(rows, (0, 0, start, keys - start - len(rows)))


def joint_word_attention(q: Tensor, k: Tensor, mask: Tensor | None, selector: Tensor) -> Tensor:
    """Attention [batch, word, token], mean of heads: the output when the values are `selector`."""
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
