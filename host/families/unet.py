"""SD1.5 and SDXL: cross-attention at several resolutions."""

import math
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ...guidance.token_grid import TokenGrid
from ..compat import host
from ..sampling.animatediff import require_whole_clip
from ..text.marked_prompt import Cond
from .family import Block, Family

RESAMPLING = {"Downsample": 2, "Upsample": 0.5}
# AnimateDiff puts these into the U-Net while it samples.
MOTION_MODULE = "VanillaTemporalModule"
# This estimate counts feature maps of the first stage's size, and one transformer's peak.
KEPT_FEATURE_MAPS = 150
RESIZED = (
    "A layer of the U-Net has another size than its latent implies, so the boxes cannot be placed. "
    "Remove nodes that resize inside the model, such as Deep Shrink."
)


def text_blocks(part: torch.nn.Module) -> list[Any]:
    # Motion modules have transformers too, but not of this class.
    return [module for module in part.modules() if isinstance(module, host.BasicTransformerBlock)]


@dataclass(frozen=True)
class UNetGrid(TokenGrid):
    """The lowest resolution. With several frames, they are the batch."""

    def check(self, batch: int, tokens: int) -> None:
        if self.frames not in (1, batch):
            raise RuntimeError(
                f"The model sees {batch} of the clip's {self.frames} frames at a time, so the "
                "boxes cannot be placed. Remove AnimateDiff's context options, or shorten the clip."
            )

    def unflatten(self, values: Tensor) -> Tensor:
        if values.shape[-1] != math.prod(self.shape[1:]):
            raise RuntimeError(RESIZED)
        maps = values.unflatten(-1, (1, *self.shape[1:]))
        return maps.transpose(-5, -3) if self.frames > 1 else maps

    def flatten(self, values: Tensor, tokens: int) -> Tensor:
        """[frame, ..., token], at the resolution of the layer that has so many tokens."""
        sizes = [
            (math.ceil(self.height * 2**i), math.ceil(self.width * 2**i)) for i in (0, 1, 2, -1)
        ]
        size = next((size for size in sizes if math.prod(size) == tokens), None)
        if size is None:
            raise RuntimeError(RESIZED)
        return F.interpolate(values.transpose(0, 1), size, mode="bilinear").flatten(-2)


class UNet(Family):
    """Finds the text attention at every resolution, and AnimateDiff's frames in the batch."""

    name = "SD1.5 and SDXL"
    patch = 4
    frame_stride = 1
    frame_rate = 8
    works_in_place = True

    @classmethod
    def recognises(cls, model: Any) -> bool:
        return isinstance(model.model_config, host.SD15 | host.SDXL)

    def blocks_of(self, network: Any) -> list[Block]:
        """Only the paper's layers have a depth: the lowest resolution, going down and going up."""
        papers, shrink = [], 1.0
        for stage in (*network.input_blocks, *network.output_blocks):
            papers += text_blocks(stage) if shrink == self.patch else []
            shrink *= math.prod(RESAMPLING.get(type(layer).__name__, 1) for layer in stage)
        depths = {module: depth for depth, module in enumerate(papers)}
        return [Block(m, m.attn2, 1, depths.get(m)) for m in text_blocks(network)]

    def check_patches(self, options: dict[str, Any]) -> None:
        require_whole_clip(options)
        if options["transformer_options"].get("patches_replace", {}).get("attn2"):
            raise ValueError(
                "Another node, such as IPAdapter, replaces this U-Net's attention to the text. "
                "Remove that node, or use Motion Amount alone."
            )

    def latent_spans(self, latent_shape: torch.Size, cond: Cond) -> tuple[int, ...]:
        """Its latent has no axis of frames."""
        return (1,)

    def grid(self, latent_shape: torch.Size, cond: Cond) -> TokenGrid:
        batch, _, height, width = latent_shape
        modules = self.model.diffusion_model.modules()
        is_animated = any(type(module).__name__ == MOTION_MODULE for module in modules)
        return UNetGrid(
            batch if is_animated else 1, height / self.patch, width / self.patch, self.frame_stride
        )

    def backward_elements(self, latent_shape: torch.Size) -> int:
        """The convolutions are not checkpointed, so they keep their inputs and their weights."""
        network = self.model.diffusion_model
        maps = (
            KEPT_FEATURE_MAPS * network.model_channels * math.prod(latent_shape) // latent_shape[1]
        )
        weights = sum(m.weight.numel() for m in network.modules() if isinstance(m, torch.nn.Conv2d))
        return int(super().backward_elements(latent_shape) + maps + weights)
