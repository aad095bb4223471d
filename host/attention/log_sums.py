"""Hear the log-sum-exp that a fused attention kernel computes, and that the host throws away."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from ...guidance.key_bias import logits
from ..compat import host

# Torch's fused kernels return it second. Some must be asked to, by their fifth argument.
ALWAYS = ("_scaled_dot_product_flash_attention", "_scaled_dot_product_flash_attention_for_cpu")
ON_REQUEST = ("_scaled_dot_product_cudnn_attention", "_scaled_dot_product_efficient_attention")
# Other libraries' kernels, by the host's name for each, with the argument that asks for it.
LIBRARIES = {"sageattn": "return_lse", "flash_attn_func": "return_attn_probs"}
QUERIES_CHECKED = 8
# Sage's 8-bit logits stay within this, and another base of the logarithm does not.
TOLERANCE = 0.2


class Listener(TorchDispatchMode):
    """Notes the log-sum-exp of each fused kernel that torch runs."""

    def __init__(self, heard: list[Tensor]) -> None:
        super().__init__()
        self.heard = heard

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = func.overloadpacket.__name__, kwargs or {}
        if name == "scaled_dot_product_attention":
            # Inference mode hands it over before torch has picked a kernel.
            with self:
                return func.decompose(*args, **kwargs)
        if name in ON_REQUEST:
            args = (*args[:4], True, *args[5:])
        result = func(*args, **kwargs)
        if name in ALWAYS + ON_REQUEST:
            # Kernels differ in a last axis of one, and in padding after the last query.
            self.heard.append(result[1].flatten(2)[..., : args[0].shape[2]])
        return result


def asking(kernel: Callable[..., Any], flag: str, heard: list[Tensor]) -> Callable[..., Tensor]:
    def asked(*args: Any, **kwargs: Any) -> Tensor:
        output, log_sums, *_ = kernel(*args, **kwargs, **{flag: True})
        heard.append(log_sums)
        return output

    return asked


@contextmanager
def listening() -> Iterator[list[Tensor]]:
    """Yields a list that gets [batch, head, query] from each kernel that tells its log-sum-exp."""
    heard: list[Tensor] = []
    with ExitStack() as stack:
        for name, flag in LIBRARIES.items():
            kernel = getattr(host, name)
            if kernel and flag in inspect.signature(kernel).parameters:
                stack.enter_context(host.replacing(name, asking(kernel, flag, heard)))
        stack.enter_context(Listener(heard))
        yield heard


def are_right(log_sums: Tensor, q: Tensor, k: Tensor, mask: Tensor | None) -> bool:
    """Spot-check them: another node may change a kernel's inputs, and ROCm has used base 2."""
    some = slice(None, None, max(q.shape[2] // QUERIES_CHECKED, 1))
    plain = logits(q[:, -1:, some], k[:, -1:])
    expected = torch.logsumexp(plain if mask is None else plain + mask, -1)
    return bool((log_sums[:, -1:, some] - expected).abs().max() < TOLERANCE)
