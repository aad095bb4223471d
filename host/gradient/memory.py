"""What the gradient pass needs on the GPU, as the host's memory manager must hear it."""

from collections.abc import Sequence
from typing import Any

import torch

from ..compat import host
from ..families import family_of
from ..families.family import Family
from ..sampling.run import SamplerRun
from ..scoped import replaced

# This leaves room for the allocator's fragmentation and the kernels' workspaces.
MARGIN = 1.1
GIB = 2**30


def is_out_of_memory(error: Exception) -> bool:
    """As the host judges it. Newer ones also count, and clear, a driver's own report."""
    is_oom = host.is_oom
    return bool(is_oom(error)) if is_oom else isinstance(error, torch.OutOfMemoryError)


def element_size(family: Family) -> int:
    return int((family.model.manual_cast_dtype or family.model.get_dtype()).itemsize)


def backward_bytes(family: Family, latent_shape: torch.Size) -> float:
    return MARGIN * family.backward_elements(latent_shape) * element_size(family)


def require_memory(run: SamplerRun, family: Family) -> None:
    """Refuse a backward pass that would not fit even with every movable weight off the device.

    Windows would raise no error, but spill into system memory and crawl.
    """
    device = run.noise.device
    movable = sum(
        model.loaded_size()
        for model in host.loaded_models()
        if model and model.load_device == device != model.offload_device
    )
    room = min(host.get_free_memory(device) + movable, host.get_total_memory(device))
    if (needed := backward_bytes(family, run.noise.shape) / MARGIN) > room:
        raise ValueError(
            f"Gradients on this clip need {needed / GIB:.1f} GiB beside the weights, and the "
            f"device has room for {room / GIB:.1f} GiB. Set method to `bias`, which needs no more "
            "than plain sampling, or lower the size, length or batch."
        )


def is_short_of_memory(run: SamplerRun, family: Family, depths: Sequence[int]) -> bool:
    """Whether the checkpoints would not fit beside the backward pass of one block."""
    blocks = sum(block.depth is None or block.depth < depths[-1] for block in family.blocks())
    checkpoints = blocks * family.state_elements(run.noise.shape) * element_size(family)
    patcher = run.guider.model_patcher
    # Weights that are not on the device yet have the better claim to it.
    waiting = patcher.model_size() - patcher.loaded_size()
    free = host.get_free_memory(run.noise.device) - waiting
    return bool(free < backward_bytes(family, run.noise.shape) + MARGIN * checkpoints)


def reserve_memory(model: Any, key: str) -> None:
    """Have the host leave room for the backward pass when it loads the weights."""

    def prepare(
        executor: Any, patcher: Any, latent_shape: torch.Size, *args: Any, **kwargs: Any
    ) -> Any:
        needed = backward_bytes(family_of(patcher.model), latent_shape)
        estimate = patcher.model.memory_required
        # Sampling and the gradient pass take turns, so the larger of the two is enough.
        with replaced(
            patcher.model, memory_required=lambda *a, **k: max(estimate(*a, **k), needed)
        ):
            return executor(patcher, latent_shape, *args, **kwargs)

    model.add_wrapper_with_key(host.PREPARE_SAMPLING, key, prepare)
