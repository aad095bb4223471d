"""What the pack needs to know about a model family."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median
from typing import Any, ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor

from ...guidance.token_grid import TokenGrid
from ..compat import host
from ..text.marked_prompt import Cond


@dataclass(frozen=True)
class Block:
    """One of a network's transformer blocks, and where in it the text is attended to."""

    module: torch.nn.Module
    text_attention: torch.nn.Module
    calls: int
    """How often `text_attention` calls the host's attention. The last call is on the text."""
    depth: int | None
    """Its place in the main stack; None in a side branch, such as VACE's."""


def is_a(value: object, *class_names: str) -> bool:
    """By name, so that no class need be imported that a host may lack."""
    return any(kind.__name__ in class_names for kind in type(value).__mro__)


def in_order(modules: Iterable[Any], attention: str = "") -> list[Block]:
    """A plain stack, in each of whose blocks the submodule `attention` attends once."""
    return [Block(m, m.get_submodule(attention), 1, depth) for depth, m in enumerate(modules)]


def packed_shapes(cond: Cond) -> list[torch.Size]:
    """The shapes of the video and the audio, where the sampler's latent packs both."""
    shapes = cond["model_conds"].get("latent_shapes")
    return list(shapes.cond) if shapes and len(shapes.cond) > 1 else []


def length_of(cond: Cond, name: str) -> int:
    """The tokens in one of the model's inputs, which may be absent."""
    return cond["model_conds"][name].cond.shape[1] if name in cond["model_conds"] else 0


class Family(ABC):
    """Tells the methods where one kind of network keeps its blocks, its text and its video."""

    name: ClassVar[str]
    host_classes: ClassVar[tuple[str, ...]]
    """In `comfy.model_base`, by name, because an older host lacks some."""
    delay: ClassVar[float] = 0.0
    """The share of steps before MotionCFG starts, unless a schedule sets its own."""
    patch: ClassVar[int] = 2
    """Latent cells to a token, along each side."""
    frame_stride: ClassVar[int] = 4
    frame_rate: ClassVar[float] = 24
    """Video frames a second that the model was made for."""
    folds_padding: ClassVar[bool] = False
    """Whether identical text tokens stay identical keys, so that one can stand for all."""
    works_in_place: ClassVar[bool] = False
    """Whether blocks overwrite their inputs, or values that a backward pass needs."""
    follows_windows: ClassVar[bool] = False
    """Whether a context window's tokens are its latent frames, after a fixed prefix."""
    no_gradient: ClassVar[str | None] = None
    """Why there is no backward pass, if there is none."""

    def __init__(self, model: Any) -> None:
        self.model = model

    @property
    def wrapper(self) -> str:
        """The innermost kind of wrapper that the host runs around this network."""
        return str(host.DIFFUSION_MODEL)

    @classmethod
    def recognises(cls, model: Any) -> bool:
        return is_a(model, *cls.host_classes)

    def changed_text(self, cond: Cond, change: Callable[[Tensor], Tensor]) -> dict[str, Any]:
        """The model's inputs that differ once `change` is made to the encoder's output."""
        text = cond["model_conds"]["c_crossattn"]
        return {"c_crossattn": text._copy_with(change(text.cond))}

    @abstractmethod
    def blocks_of(self, network: Any) -> list[Block]:
        """`network` is the model's, or its copy on another GPU.

        Raises ValueError for a variant whose attention cannot be guided.
        """

    def blocks(self) -> list[Block]:
        return self.blocks_of(self.model.diffusion_model)

    def check_patches(self, options: dict[str, Any]) -> None:
        """Raises ValueError if a patch in the model's options takes text attention away."""
        return

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        *frames, height, width = (packed_shapes(cond) or [latent_shape])[0][2:]
        return TokenGrid(
            math.prod(frames), height / self.patch, width / self.patch, self.frame_stride
        )

    def latent_spans(self, latent_shape: torch.Size, cond: Cond) -> tuple[int, ...]:
        """The video frames in each frame of the sampler's latent; 0 in guides and references."""
        spans = self.grid(latent_shape, cond).spans
        return (*spans, *[0] * (Family.grid(self, latent_shape, cond).frames - len(spans)))

    def native_frame_rate(self) -> float:
        return self.frame_rate

    def seconds(self, grid: TokenGrid, cond: Cond) -> float:
        """The clip's length, at the cond's frame rate or else at the model's own."""
        return sum(grid.spans) / float(cond.get("frame_rate") or self.native_frame_rate())

    def video(self, latent: Tensor, cond: Cond) -> Tensor:
        """The video in a sampler's latent or mask."""
        shapes = packed_shapes(cond)
        return host.unpack_latents(latent, shapes)[0] if shapes else latent

    def without_audio(self, latent: Tensor, cond: Cond) -> Tensor:
        """A sampler's latent with 0 for any audio."""
        if not packed_shapes(cond):
            return latent
        video = self.video(latent, cond).flatten(1)[:, None]
        return F.pad(video, (0, latent.shape[-1] - video.shape[-1]))

    def flow_level(self, sigma: float) -> float:
        """The share of noise, from 0 to 1, at which a flow model has this ratio to the signal."""
        return sigma if isinstance(self.model.model_sampling, host.CONST) else sigma / (1 + sigma)

    def sigma_at(self, flow_level: Tensor) -> Tensor:
        sampling = self.model.model_sampling
        if isinstance(sampling, host.CONST):
            return flow_level
        return (flow_level / (1 - flow_level)).clamp(max=float(sampling.sigma_max))

    def token_count(self, latent_shape: torch.Size) -> int:
        return math.prod(latent_shape) // (self.model.latent_format.latent_channels * self.patch**2)

    def linear_layers(self) -> list[Any]:
        """Those of the first block with a depth."""
        block = next(block for block in self.blocks() if block.depth is not None)
        return [layer for layer in block.module.modules() if hasattr(layer, "out_features")]

    def backward_elements(self, latent_shape: torch.Size) -> int:
        """How many activations the backward pass through one block holds at its peak."""
        layers = self.linear_layers()
        # This is estimated from Wan, which holds under three values for each linear output.
        held = 3 * self.token_count(latent_shape) * sum(layer.out_features for layer in layers)
        return int(held + sum(layer.in_features * layer.out_features for layer in layers))

    def state_elements(self, latent_shape: torch.Size) -> int:
        """How many activations pass from one block to the next."""
        width = median(layer.in_features for layer in self.linear_layers())
        return int(self.token_count(latent_shape) * width)

    def depths(self, first: float, last: float) -> range:
        """The blocks between two shares of the main stack's depth, and at least one."""
        if not 0 <= first <= last <= 1:
            raise ValueError(
                f"The blocks run from {first:g} to {last:g} of the model's depth. Give two shares "
                "between 0 and 1, the smaller one first."
            )
        count = sum(block.depth is not None for block in self.blocks())
        start = min(round(first * count), count - 1)
        return range(start, max(round(last * count), start + 1))
