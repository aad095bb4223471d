"""Which attention kernel may stand in for the one that the host chose.

On Apple and many AMD cards the host avoids PyTorch's attention, which would hold every logit there.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ...guidance.chunked_attention import chunked_attention
from ...guidance.key_bias import by_head
from ..compat import host
from ..gradient.differentiable import as_one_operation, holds_traced

Backend = Callable[..., Tensor]
UNFUSED = ("attention_basic", "attention_split", "attention_sub_quad")
# These take a mask at little cost, and tell no log-sum-exp.
MASK_KERNELS = (*UNFUSED, "attention_xformers")


def is_fused(backend: Backend) -> bool:
    """Whether a host that chose `backend` trusts PyTorch's attention on this device."""
    return backend.__name__ not in UNFUSED and host.pytorch_attention_enabled()


def preferred_by(layer: torch.nn.Module) -> Callable[..., Tensor] | None:
    """The kernel that a checkpoint names for a layer, as an override.

    Newer hosts use it only where there is no override, so ours would turn it off.
    """
    kernel = getattr(getattr(layer, "comfy_attention", None), "function", None)
    return (lambda _, *args, **kwargs: kernel(*args, **kwargs)) if kernel else None


def takes_masks(backend: Backend) -> bool:
    return backend.__name__ in MASK_KERNELS


def with_masks(backend: Backend) -> Backend:
    """`backend`, or a stand-in where it takes no mask, as Sage and flash do not."""
    if takes_masks(backend):
        return backend
    if is_fused(backend):
        return host.attention_pytorch
    return host.attention_sub_quad


def with_backward(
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
    """An override of the host's attention whose backward pass is not tokens x tokens."""
    if is_fused(backend) or not holds_traced((q, k, v)):
        kernel = host.attention_pytorch if is_fused(backend) else with_masks(backend)
        layout = {"skip_reshape": skip_reshape, "skip_output_reshape": skip_output_reshape}
        return kernel(q, k, v, heads, mask=mask, **layout, **more)
    if not skip_reshape:
        q, k, v = (by_head(x, heads) for x in (q, k, v))
    if mask is not None:
        mask = mask[:, None] if mask.ndim == 3 else mask
        mask = torch.where(mask, 0, -torch.inf) if mask.dtype == torch.bool else mask
    output = as_one_operation(chunked_attention)(q, k, v, mask)
    return output if skip_output_reshape else output.transpose(1, 2).flatten(2)
