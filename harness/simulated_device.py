"""A second device without a GPU, so that a tensor on the wrong one fails as it would on CUDA.

Each tensor on it wraps one on the CPU, which does the arithmetic. Like a GPU it refuses operands
on the CPU and runs backward passes in a thread of its own, and like Apple's it has no float64
and no solver. Registering a device cannot be undone, so this needs a process of its own.
"""

import sys
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

NAME = "simulated"
MEMORY = 24 * 2**30
COPIES = ("copy_", "_to_copy")
# As on CUDA, the indices into a tensor on the device may be on the CPU.
INDEXING = ("index", "index_put", "index_put_", "_index_put_impl_")
SOLVERS = ("_linalg_solve_ex", "linalg_inv_ex")
COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd

_setup_privateuseone_for_python_backend(NAME)
DEVICE = torch.device(NAME, 0)
# Torch's checkpoints ask for this.
getattr(torch, NAME).get_amp_supported_dtype = lambda: [torch.float16, torch.bfloat16]


class Simulated(Tensor):
    """A tensor that says it is on the device, and keeps its values on the CPU."""

    values_on_cpu: Tensor
    __torch_function__: Any = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls: Any, values: Tensor) -> Any:
        if values.dtype == torch.float64:
            raise TypeError(f"The {NAME} device has no float64.")
        tensor = Tensor._make_wrapper_subclass(
            cls, values.shape, values.stride(), values.storage_offset(), None, values.dtype,
            device=DEVICE,
        )  # fmt: skip
        tensor.values_on_cpu = values
        return tensor

    @classmethod
    def __torch_dispatch__(  # type: ignore[override]
        cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return on_device(func, *args, **kwargs or {})

    def tolist(self) -> Any:
        return self.values_on_cpu.tolist()


def require_one_device(func: Any, args: Any, kwargs: Any) -> None:
    name = func.overloadpacket.__name__
    operands = [args[0], *args[2:]] if name in INDEXING else tree_leaves((args, kwargs))
    strays = [x for x in operands if torch.is_tensor(x) and not isinstance(x, Simulated) and x.ndim]
    if strays and name not in COPIES:
        message = f"Expected all tensors of {func} on {DEVICE}, but one is on the CPU."
        # In a backward pass torch aborts on this device's errors, without showing them.
        print(message, file=sys.stderr)
        raise RuntimeError(message)


def on_device(func: Any, *args: Any, **kwargs: Any) -> Any:
    """Run an operation that has an operand on the device, or is to make a tensor there."""
    if func.has_kernel_for_dispatch_key(COMPOSITE):
        return func.decompose(*args, **kwargs)
    if func.overloadpacket.__name__ in SOLVERS:
        raise NotImplementedError(f"The {NAME} device has no solver.")
    require_one_device(func, args, kwargs)
    stays = (kwargs.get("device") or DEVICE).type == NAME
    inner, options = tree_map_only(Simulated, lambda x: x.values_on_cpu, (args, kwargs))
    if "device" in options:
        options["device"] = torch.device("cpu")
    # Autograd and inference mode keep their books on the wrapper alone.
    with torch.inference_mode(False), torch.no_grad():
        result = func(*inner, **options)
    if func._schema.is_mutable:
        target = kwargs.get("out", args[0])
        # `arange` resizes the empty tensor that it is given.
        if torch.Tag.inplace_view in func.tags or ("out" in kwargs and not target.numel()):
            with torch._C._DisableTorchDispatch():
                target.data = Simulated(result)
        return target if func._schema.returns else None
    # A view is an inference tensor only if its base is one.
    is_inference = args[0].is_inference() if func.is_view else torch.is_inference_mode_enabled()
    with torch.inference_mode(is_inference):
        return tree_map_only(Tensor, Simulated, result) if stays else result


# What torch makes on the device from nothing has no operand to intercept it.
FACTORIES = torch.library.Library("_", "IMPL")
FACTORIES.fallback(on_device, "PrivateUse1")
# `torch.tensor` fills its result without asking the subclass.
FILLS = torch.library.Library("aten", "IMPL")
FILLS.impl("copy_", lambda *args: on_device(torch.ops.aten.copy_.default, *args), "PrivateUse1")


def give_to_host() -> None:
    """Make it the device that ComfyUI loads models onto."""
    import comfy.model_management as manager

    def memory(_: Any = None, torch_free_too: bool = False) -> Any:
        return (MEMORY, 0) if torch_free_too else MEMORY

    manager.get_torch_device = lambda: DEVICE
    manager.get_free_memory = manager.get_total_memory = memory
    manager.supports_fp64 = lambda device=None: device != DEVICE
