"""The host's context windows, which run the model on a few of the latent's frames at a time."""

from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ...guidance.token_grid import TokenGrid
from ..families import family_of
from .run import SamplerRun

TIME = 2


@dataclass(frozen=True)
class ContextWindows:
    """Tells which frames each of the host's windows holds, and cuts a bias to them."""

    handler: Any
    length: int
    """The frames of the whole latent, those of references included."""

    def frames(self, options: dict[str, Any]) -> tuple[int, ...]:
        """The latent frames that the network is called on now, in its order."""
        # Cut as the host cuts the latent: it may add the frame before, or keep the first ones.
        kept = getattr(self.handler, "latent_retain_index_list", None)
        more = {"retain_index_list": kept} if kept else {}
        indices = torch.arange(self.length).view(1, 1, -1)
        return tuple(options["context_window"].get_tensor(indices, **more).flatten().tolist())

    def cut(
        self, values: Tensor, grid: TokenGrid, frames: tuple[int, ...]
    ) -> tuple[Tensor, TokenGrid]:
        """`values` [..., frame, y, x] and their grid, for one window."""
        references = self.length - grid.frames
        _, height, width = grid.shape
        before = grid.tokens_before - references * height * width
        padded = F.pad(values, (0, 0, 0, 0, references, 0))
        return padded[..., frames, :, :], replace(grid, frames=len(frames), tokens_before=before)


def context_windows_of(run: SamplerRun) -> ContextWindows | None:
    """None where the model sees the whole latent."""
    handler = run.guider.model_options.get("context_handler")
    if handler is None:
        return None
    if not (family := family_of(run.model)).follows_windows:
        raise ValueError(
            f"Boxes cannot follow context windows on {family.name}. Remove the context window "
            "node, or use Motion Amount alone."
        )
    if handler.dim != TIME or run.noise.ndim != 5:
        raise ValueError(
            "Boxes can follow context windows only along the frames of a video latent (dim 2). "
            "Set that dim, remove the context window node, or use Motion Amount alone."
        )
    length = run.noise.shape[TIME]
    return ContextWindows(handler, length) if length > handler.context_length else None
