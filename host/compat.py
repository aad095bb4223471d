"""All that the pack takes from ComfyUI beyond its public node API, `comfy_api.latest`.

No other module imports ComfyUI's internals. Each says `host.NAME` where it needs one, and the name
is looked up then. So the nodes load whatever the host has renamed, and only the work that needs a
lost name stops, with a message.
"""

import importlib
import logging
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, reduce, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from .scoped import HostChanged, host_version, replaced

ATTENTION, MEMORY = "comfy.ldm.modules.attention", "comfy.model_management"
WRAPPERS = "comfy.patcher_extension"
# By what needs them, then by module. `host.NAME` is the last part of each.
ASSUMED: dict[str, dict[str, tuple[str, ...]]] = {
    "guided sampling": {
        WRAPPERS: ("WrappersMP.SAMPLER_SAMPLE", "WrappersMP.PREDICT_NOISE", "add_wrapper_with_key"),
        "comfy.model_patcher": (
            "create_model_options_clone",
            "set_model_options_post_cfg_function",
        ),
        "comfy.model_sampling": ("CONST",),
        "comfy.samplers": ("CFGGuider",),
    },
    "more or less motion": {
        WRAPPERS: ("WrappersMP.CALC_COND_BATCH",),
        "comfy.sampler_helpers": ("convert_cond",),
    },
    "boxes and events": {
        WRAPPERS: ("WrappersMP.APPLY_MODEL", "WrappersMP.DIFFUSION_MODEL"),
        ATTENTION: ("attention_pytorch", "attention_sub_quad", "sageattn", "flash_attn_func"),
        MEMORY: ("pytorch_attention_enabled",),
        "comfy_api.torch_helpers.torch_compile": ("COMPILE_KEY",),
    },
    "boxes on a picture": {"comfy.utils": ("common_upscale", "resize_to_batch_size")},
    "passes of its own, as in gradients and Attention Maps": {
        "comfy.model_prefetch": ("cleanup_prefetch_queues", "malloc_graph_enabled"),
        "comfy.sample": ("prepare_noise",),
        "comfy.samplers": ("calc_cond_batch", "KSAMPLER"),
    },
    "gradients": {
        WRAPPERS: ("WrappersMP.PREPARE_SAMPLING",),
        MEMORY: ("in_training", "is_oom", "get_free_memory", "get_total_memory", "loaded_models"),
        "comfy.ops": ("fp8_linear", "disable_weight_init.Linear.forward_comfy_cast_weights"),
        "comfy.quant_ops": ("QuantizedTensor",),
    },
    "models with audio": {"comfy.utils": ("pack_latents", "unpack_latents")},
    "MiniMax H3": {"comfy.ldm.minimax.model": ("FRAME_PER_TOKEN",)},
    "Wan's VACE": {"comfy.latent_formats": ("Wan21",)},
    "SD1.5 and SDXL": {
        ATTENTION: ("BasicTransformerBlock",),
        "comfy.supported_models": ("SD15", "SDXL"),
    },
    "language models and LTX-2's text": {
        MEMORY: ("get_torch_device", "free_memory", "soft_empty_cache")
    },
    "work that shows its progress": {
        MEMORY: ("throw_exception_if_processing_interrupted",),
        "comfy.utils": ("ProgressBar",),
    },
    "Compare Motion": {"comfy_execution.graph_utils": ("ExecutionBlocker",)},
    "Box Prior": {"comfy_execution.graph_utils": ("GraphBuilder",)},
    "the panels, and reading the graph": {
        "comfy_execution.graph_utils": ("is_link",),
        "comfy_execution.progress": ("get_progress_state",),
        "comfy_execution.utils": ("get_executing_context",),
        "folder_paths": ("annotated_filepath", "get_input_directory", "get_temp_directory"),
        "nodes": ("NODE_CLASS_MAPPINGS",),
        "server": ("PromptServer",),
    },
}
# The work goes on without these: they come with another package, or with a newer host.
OPTIONAL = ("sageattn", "flash_attn_func", "is_oom", "malloc_graph_enabled")
# A host before 0.30 has no use for these, but a later one that lacks them has changed.
SINCE_0_30 = ("in_training", "cleanup_prefetch_queues")
BEFORE_0_30 = re.compile(r"0\.[12]?\d\.")
PLACES = {
    path.rpartition(".")[2]: (module, path, purpose)
    for purpose, modules in ASSUMED.items()
    for module, paths in modules.items()
    for path in paths
}
P = ParamSpec("P")
T = TypeVar("T")
PACK = str(Path(__file__).parents[1])


def owner_of(name: str) -> Any:
    """The module or class that holds a name, or None."""
    module, path, _ = PLACES[name]
    try:
        found: Any = sys.modules.get(module) or importlib.import_module(module)
    except ImportError:
        return None
    return reduce(lambda owner, part: getattr(owner, part, None), path.split(".")[:-1], found)


def may_lack(name: str) -> bool:
    return name in OPTIONAL or (name in SINCE_0_30 and bool(BEFORE_0_30.match(host_version())))


class Host:
    """ComfyUI's internals by name. One that the host may lack, and does, is None."""

    def __getattr__(self, name: str) -> Any:
        if name not in PLACES:
            raise AttributeError(f"`{name}` is not among the names in compat.py.")
        if hasattr(owner := owner_of(name), name):
            return getattr(owner, name)
        if may_lack(name):
            return None
        module, path, purpose = PLACES[name]
        raise HostChanged(f"{module}.{path}", purpose)

    def replacing(self, name: str, value: object) -> AbstractContextManager[None]:
        """Change one of the host's globals for a `with` block, if the host has it."""
        if getattr(self, name) is None:
            return nullcontext()
        return replaced(owner_of(name), **{name: value})


host = Host()


@cache
def warn_once(message: str) -> None:
    logging.getLogger("motion_guidance").warning(message)


def spared(default: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """For what guidance can do without, such as a report: log a lost name, and go on."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def sparing(*args: P.args, **kwargs: P.kwargs) -> T:
            try:
                return function(*args, **kwargs)
            except HostChanged as error:
                warn_once(str(error))
                return default

        return sparing

    return decorate


@contextmanager
def naming_host_changes() -> Iterator[None]:
    """Give the same message where our code misses an attribute of a model, guider or CLIP."""
    try:
        yield
    except AttributeError as error:
        kind = type(error.obj)
        frames = traceback.extract_tb(error.__traceback__)
        asker = next(frame for frame in reversed(frames) if frame.name != "__getattr__")
        if kind.__module__.startswith("comfy") and asker.filename.startswith(PACK):
            raise HostChanged(f"{kind.__name__}.{error.name}") from error
        raise
