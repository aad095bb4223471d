"""Count the operations and the live memory of code that runs on the meta device."""

import weakref
from collections import Counter
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.flop_counter import flop_registry

aten = torch.ops.aten


def fused_attention(q: Tensor, k: Tensor, v: Tensor, **_: Any) -> Tensor:
    """The kernel that a GPU picks. The meta device would build the whole matrix of logits."""
    # A fused kernel reads the mask in place, so leaving it out changes no count.
    return aten._scaled_dot_product_flash_attention(q, k, v)[0]


def storages(values: Any) -> dict[int, Tensor]:
    return {t.untyped_storage()._cdata: t for t in tree_leaves(values) if isinstance(t, Tensor)}


class Meter(TorchDispatchMode):
    """Counts products and attention, and the tensors made inside it, by device."""

    def __init__(self) -> None:
        super().__init__()
        self.operations = 0
        self.largest = 0
        """The most elements in one tensor."""
        self.live: Counter[str] = Counter()
        self.peak: Counter[str] = Counter()

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        # Inference mode hands over composite operations, whose temporaries would go uncounted.
        with self:
            result = func.decompose(*args, **kwargs)
        if result is not NotImplemented:
            return result
        if func is aten._local_scalar_dense.default and args[0].is_meta:
            return True  # The gradient pass asks whether its results are finite and not zero.
        if func is aten._to_copy.default and kwargs.get("device") == torch.device("cpu"):
            result = torch.empty_like(args[0], **kwargs)
        else:
            result = func(*args, **kwargs)
        if formula := flop_registry.get(func.overloadpacket):
            self.operations += formula(*args, **kwargs, out_val=result)
        given = storages((args, kwargs))
        for address, tensor in storages(result).items():
            if address not in given:
                self.hold(tensor)
        if "attention_backward" in func.__name__:
            # The kernel sums the queries' gradient in an fp32 workspace.
            self.hold(torch.empty_like(args[1], dtype=torch.float32))
        return result

    def hold(self, tensor: Tensor) -> None:
        storage, device = tensor.untyped_storage(), tensor.device.type
        self.largest = max(self.largest, tensor.numel())
        self.live[device] += storage.nbytes()
        self.peak[device] = max(self.peak[device], self.live[device])
        weakref.finalize(storage, self.live.subtract, {device: storage.nbytes()})
