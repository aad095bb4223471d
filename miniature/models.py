"""The four trained miniatures. Tune on the first pair; the second is only for confirming."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .world import WORLDS, World

Start = Literal["text", "picture", "ends"]
"""What a clip is made from besides its prompt: nothing, its first frame, or its first and last."""


@dataclass(frozen=True)
class Miniature:
    """A file of weights, the name of its world, and how it is meant to be sampled."""

    file: str
    world_name: str
    steps: int = 20
    cfg: float = 3.0
    shift: float = 5.0

    @property
    def path(self) -> Path:
        return Path(__file__).parent / self.file

    @property
    def world(self) -> World:
        return WORLDS[self.world_name]


MODELS = {
    "first": Miniature("miniature_wan.safetensors", "first"),
    "first_4step": Miniature("miniature_wan_4step.safetensors", "first", 4, 1.0),
    "second": Miniature("miniature_wan_second.safetensors", "second"),
    "second_4step": Miniature("miniature_wan_second_4step.safetensors", "second", 4, 1.0),
}
