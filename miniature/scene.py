"""A test scene: a prompt, what it asks for, boxes, and a clip that does all of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ..layout.model import Box, Keyframe, Layout, Track
from .planes import as_pictures, render
from .staging import Disc
from .world import FIRST, Array, Group, World

START_BOX_MARGIN = 0.4


def box_at(centre: Array, side: float, world: World) -> Box:
    """A square given in cells, as fractions of the frame."""
    return Box(*((centre - side / 2) / world.size).tolist(), *(side / world.size).tolist())


@dataclass(frozen=True, eq=False)
class Scene:
    """What to ask of a miniature, from text or from a picture, and what to score it against."""

    prompt: str
    groups: Sequence[Group]
    discs: Sequence[Disc]
    """One way to do what is asked. Its first and last frames are the scene's pictures."""
    layout: Layout = ()
    world: World = FIRST
    ground: str = "grass"
    kind: str = ""
    seed: int = 0
    pan: float = 0.0
    cuts: tuple[float, ...] = ()
    """When each action of a sequence starts, and when the last ends, from 0 to 1."""

    def clip(self, discs: Sequence[Disc] | None = None, pan: float | None = None) -> torch.Tensor:
        """The latent [16, frame, y, x] of the scene, or of other subjects on its ground."""
        discs, pan = self.discs if discs is None else discs, self.pan if pan is None else pan
        return render(discs, self.ground, pan, np.random.default_rng(self.seed), self.world)

    def picture(self, frame: int = 0) -> torch.Tensor:
        """The latent [16, 1, y, x] of the start picture, or with -1 of the last."""
        return as_pictures(self.clip()[:, [frame]])

    @property
    def start_boxes(self) -> Layout:
        """A box round each subject of the start picture, with no path."""
        sides = (2 * (disc.radius[0] + START_BOX_MARGIN) for disc in self.discs)
        return tuple(
            Track(disc.noun, (Keyframe(0, box_at(disc.path[0], side, self.world)),))
            for disc, side in zip(self.discs, sides, strict=True)
        )

    @property
    def segments(self) -> list[tuple[str, float, float]]:
        """Each verb of the sequence, with the times at which it should start and end."""
        verbs = [verb for group in self.groups if group.then for verb in group.verbs]
        return list(zip(verbs, self.cuts[:-1], self.cuts[1:], strict=True))
