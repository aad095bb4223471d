"""Carry the things of a run's start picture along their boxes."""

import torch
from torch import Tensor

from ...guidance.drag import Drag, pull
from ...layout.model import Layout
from ...layout.regions import moving_paths
from ..families import family_of
from .pictures import pictures_of
from .run import SamplerRun

FADE = 0.25
"""The share of the clip, before a later picture, over which the drag gives way to that picture."""


class PictureDrag:
    """Steers a run's predictions, in the frames that no picture gives."""

    def __init__(self, run: SamplerRun, layout: Layout, strength: float) -> None:
        self.family, self.cond = family_of(run.model), run.positive[0]
        grid, pictures = self.family.grid(run.noise.shape, self.cond), pictures_of(run, self.cond)
        # A clip that continues another starts with several frames, of which the last is carried.
        first = next((frame for frame in range(grid.frames) if frame not in pictures), 0)
        self.frames = slice(first, grid.frames)
        paths = moving_paths(layout, grid, first - 1, run.noise.device) if first else []
        self.names = [track.name for track, _ in paths]
        """The subjects that are dragged. With none, there is nothing to steer."""
        if paths:
            self.drag = Drag(pictures[first - 1], [path for _, path in paths])
            self.pulls = [pull(level, strength) for level in run.flow_levels[1:]]
            later = [frame for frame in pictures if frame > first] or [2 * grid.frames]
            gaps = [min(abs(at - frame) for frame in later) for at in range(first, grid.frames)]
            weights = (torch.tensor(gaps) / (FADE * grid.frames)).clamp(max=1)
            self.weights = weights.to(run.noise.device)[:, None, None]

    def steered(self, denoised: Tensor, step: int) -> Tensor:
        denoised = denoised.clone()
        video = self.family.video(denoised, self.cond)[:, :, self.frames]
        video += self.pulls[step] * self.weights * self.drag.change(video)
        return denoised
