"""An embedding that carries its prompts through Conditioning Concat.

That node keeps the extras of its first input only, so the second prompt must travel on the tensor.
"""

from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

ATTRIBUTE = "motion_guidance_prompts"
COPIES = (Tensor.clone, Tensor.cpu, Tensor.to, Tensor.__deepcopy__)

Placed = list[tuple[int, Any]]
"""Each prompt, after the index of the token at which it starts."""


class MarkedTensor(Tensor):
    """Passes its prompts on to its copies and to concatenations. All else gives a plain tensor."""

    @classmethod
    def __torch_function__(cls, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        plain_args, plain_kwargs = tree_map_only(cls, plain, (args, kwargs or {}))
        result = function(*plain_args, **plain_kwargs)
        if function in COPIES and isinstance(args[0], cls):
            return carrying(result, prompts_on(args[0]))
        if function in (torch.cat, torch.concat) and args:
            return _joined(result, args[0])
        return result

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Save as a plain tensor with an attribute, which a default `torch.load` accepts."""
        saved = plain(self)
        setattr(saved, ATTRIBUTE, prompts_on(self))
        return saved.__reduce_ex__(protocol)


def plain(tensor: Tensor) -> Tensor:
    with torch._C.DisableTorchFunctionSubclass():
        return tensor.as_subclass(Tensor)


def carrying(embedding: Tensor, prompts: Placed) -> Tensor:
    marked = embedding.as_subclass(MarkedTensor)
    setattr(marked, ATTRIBUTE, prompts)
    return marked


def prompts_on(embedding: Tensor) -> Placed:
    return getattr(embedding, ATTRIBUTE, [])


def _joined(result: Tensor, parts: list[Tensor]) -> Tensor:
    if result.ndim != 3 or result.shape[::2] != parts[0].shape[::2] or len(parts) == 1:
        return result
    prompts, offset = [], 0
    for part in parts:
        prompts += [(offset + start, prompt) for start, prompt in prompts_on(part)]
        offset += part.shape[1]
    return carrying(result, prompts)
