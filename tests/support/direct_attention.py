"""Attention as the host's kernel receives it, and the maps computed from it in the plainest way."""

from contextlib import contextmanager
from unittest.mock import patch

import torch
import torch.nn.functional as F


@contextmanager
def attention_in(module):
    """Collects the probabilities [batch, head, query, key] of each attention inside `module`."""
    seen, inside, kernel = [], [], F.scaled_dot_product_attention

    def watching(q, k, v, attn_mask=None, *args, scale=None, **kwargs):
        if inside:
            logits = q @ k.mT * (scale or q.shape[-1] ** -0.5)
            seen.append((logits if attn_mask is None else logits + attn_mask).softmax(-1))
        return kernel(q, k, v, attn_mask, *args, scale=scale, **kwargs)

    with (
        module.register_forward_pre_hook(lambda *_: inside.append(True)),
        module.register_forward_hook(lambda *_: inside.clear()),
        patch.object(torch.nn.functional, "scaled_dot_product_attention", watching),
    ):
        yield seen
