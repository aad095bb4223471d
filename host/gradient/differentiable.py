"""Gradients with respect to the latent, through a model that was loaded for inference.

The host's own code stays in inference mode, where it loads, dequantises, patches and offloads
weights as usual. Only operations on tensors that depend on the latent leave it to be recorded.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Parameter
from torch.overrides import TorchFunctionMode, wrap_torch_function
from torch.utils._pytree import tree_flatten, tree_map_only, tree_unflatten

from ..compat import host
from ..families.family import is_a
from ..scoped import replaced

Segment = Callable[..., tuple[Tensor, ...]]
METADATA = {getattr(Tensor, name).__get__ for name in ("shape", "dtype", "device", "ndim")}


def is_traced(value: object) -> bool:
    return isinstance(value, Tensor) and value.requires_grad and not isinstance(value, Parameter)


def holds_traced(value: object) -> bool:
    """This and `owned` run for every operation, where pytree's generality costs too much."""
    return any(map(holds_traced, value)) if isinstance(value, tuple | list) else is_traced(value)


def owned(value: Any) -> Any:
    """Constants as autograd can save them: plain copies, as offloaded weights share buffers."""
    if type(value) in (tuple, list):
        return type(value)(map(owned, value))
    if not isinstance(value, Tensor) or is_traced(value):
        return value
    with torch.no_grad():
        source = value.dequantize() if isinstance(value, host.QuantizedTensor) else value
        copy = torch.empty(source.shape, dtype=source.dtype, device=source.device)
        copy.copy_(source)
    return copy


class RecordTraced(TorchFunctionMode):
    """Leaves inference mode for each operation on a traced tensor, with copies of its constants."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func is torch.zeros:
            # A block may write traced values into it.
            with torch.inference_mode(False):
                return func(*args, **kwargs)
        if func in METADATA or not holds_traced((*args, *kwargs.values())):
            return func(*args, **kwargs)
        # The target of an in-place operation must stay itself.
        kept = int(
            func.__name__ == "__setitem__" or func.__name__.rstrip("_") + "_" == func.__name__
        )
        with torch.inference_mode(False), torch.enable_grad():
            kwargs = {name: owned(value) for name, value in kwargs.items()}
            return func(*args[:kept], *owned(args[kept:]), **kwargs)


@contextmanager
def recording() -> Iterator[None]:
    with torch.inference_mode(), RecordTraced():
        yield


def as_one_operation(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let `function` run under plain autograd when it is called on a traced tensor."""
    return wrap_torch_function(lambda *args: [a for a in args if isinstance(a, Tensor)])(function)


@contextmanager
def differentiable_kernels(network: torch.nn.Module) -> Iterator[None]:
    """Turn off the fused rotary embedding and the fast products, which have no backward pass."""
    with ExitStack() as stack:
        stack.enter_context(host.replacing("in_training", True))
        stack.enter_context(host.replacing("fp8_linear", lambda *_: None))
        # Compiled blocks fail under `recording`. Torch has had this switch since 2.6.
        if hasattr(torch.compiler, "set_stance"):
            stack.enter_context(torch.compiler.set_stance("force_eager"))
        for module in network.modules():
            if getattr(module, "layout_type", None):
                # The host reads this with a default, and not every loader sets it.
                vars(module).setdefault("comfy_force_cast_weights", False)
                stack.enter_context(replaced(module, comfy_force_cast_weights=True))
            if is_a(module, "CublasLinear"):
                stack.enter_context(without_cublas(module))
        yield


def without_cublas(layer: torch.nn.Module) -> AbstractContextManager[None]:
    """Run a layer of `--fast cublas_ops` as an ordinary one, under any LoRA's own `forward`."""
    plain = partial(host.forward_comfy_cast_weights, layer)
    forward = vars(layer).get("forward", plain)
    return replaced(
        layer, forward=forward, comfy_cast_weights=True, forward_comfy_cast_weights=plain
    )


def saving_copies() -> AbstractContextManager[None]:
    """For code that overwrites values which the backward pass needs."""
    return torch.autograd.graph.saved_tensors_hooks(lambda x: x.detach().clone(), lambda x: x)


def on_copies(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call a block that works in place, so that it harms neither its inputs nor saved values."""
    with torch.inference_mode(False):
        args = tree_map_only(Tensor, Tensor.clone, args)
        kwargs = {k: v.clone() if isinstance(v, Tensor) else v for k, v in kwargs.items()}
    with saving_copies():
        return forward(*args, **kwargs)


class Recomputed(torch.autograd.Function):
    """A checkpoint whose first run is plain inference, so that it copies no weight."""

    @staticmethod
    def forward(ctx: Any, segment: Segment, *inputs: Tensor) -> tuple[Tensor, ...]:
        ctx.segment = segment
        ctx.save_for_backward(*inputs)
        with torch.inference_mode():
            outputs = segment(*(tensor.detach() for tensor in inputs))
        return tuple(output.clone() for output in outputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        inputs = [tensor.detach().requires_grad_() for tensor in ctx.saved_tensors]
        with recording():
            outputs = ctx.segment(*inputs)
        return None, *torch.autograd.grad(outputs, inputs, gradients, allow_unused=True)


@as_one_operation
def recomputed(segment: Segment, off_device: bool, *inputs: Tensor) -> tuple[Tensor, ...]:
    with torch.autograd.graph.save_on_cpu() if off_device else nullcontext():
        return tuple(Recomputed.apply(segment, *inputs))


def checkpointed(function: Callable[..., Any], off_device: bool, *args: Any, **kwargs: Any) -> Any:
    """Call `function`, keeping only its traced arguments for the backward pass."""
    # Flattening also copies the containers, so that the second run sees what the first one saw.
    leaves, structure = tree_flatten((args, kwargs))
    traced = {place: leaf for place, leaf in enumerate(leaves) if is_traced(leaf)}
    places = list(traced)
    constants = [None if place in traced else leaf for place, leaf in enumerate(leaves)]
    result_structure: Any = None

    def segment(*inputs: Tensor) -> tuple[Tensor, ...]:
        nonlocal result_structure
        given = dict(zip(places, inputs, strict=True))
        args, kwargs = tree_unflatten(
            [given.get(*item) for item in enumerate(constants)], structure
        )
        outputs, result_structure = tree_flatten(function(*args, **kwargs))
        return tuple(outputs)

    outputs = recomputed(segment, off_device, *traced.values())
    return tree_unflatten(outputs, result_structure)
