"""The toy world: its nouns and verbs, and the size and habits of its two versions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

NOUNS = ("dog", "cat", "horse", "bird", "fox", "bear")
GROUNDS = ("grass", "sand", "snow")
RADII = (1.6, 2.4)
GROWN_RADIUS = 2.85
CELL = 8
"""Pixels across one cell of the latent."""


def frame_times(frames: int) -> Array:
    """The mean time, from 0 to 1, of the video frames that Wan packs into each latent frame."""
    return (4 * np.arange(frames) - 1.5).clip(0) / max(4 * (frames - 1), 1)


@dataclass(frozen=True)
class World:
    """The size of a clip, in latent cells and frames, and the habits of what happens in it."""

    width: int = 16
    height: int = 16
    frames: int = 7
    longest_path: float = 9.0
    static_bias: float = 2.5
    """A path is `longest_path` times a uniform number to this power."""
    swapped_share: float = 0.2
    """Of the captions with several groups, the share in which two groups swap their verbs."""
    shuffled_share: float = 0.7
    """Of the sequences, the share that happen in any order, whatever their caption says."""
    stray_pan_share: float = 0.25
    """Of the captions that say nothing of the camera, the share in which it pans."""
    velocity_gain: float = 0.6
    ground_gain: float = 1.0
    texture_gain: float = 0.8
    uneven_actions: float = 0.3
    """How much earlier or later an action may start than at equal shares, in such shares."""

    @property
    def length(self) -> int:
        """Video frames."""
        return 4 * self.frames - 3

    @property
    def times(self) -> Array:
        return frame_times(self.frames)

    @property
    def size(self) -> Array:
        return np.array([self.width, self.height], dtype=float)

    @property
    def video(self) -> dict[str, int]:
        """The size as the host's nodes take it."""
        return {"width": CELL * self.width, "height": CELL * self.height, "length": self.length}


FIRST = World()
SECOND = World(24, 16, 10, 10.5, 3.5, 0.1, 0.6, 0.3, 0.35, 2.0, 0.9)
WORLDS = {"first": FIRST, "second": SECOND}


@dataclass(frozen=True)
class Verb:
    """How a verb moves its subject: `axis` 0 is x, 1 is y, None is rest; `sign` 0 is either way."""

    present: str
    axis: int | None = None
    sign: int = 0
    pace: float = 1.0
    arcs: bool = False


VERBS = {
    "sitting": Verb("sits"),
    "standing": Verb("stands"),
    "running": Verb("runs", axis=0),
    "walking": Verb("walks", axis=0, pace=0.7),
    "jumping": Verb("jumps", axis=1, sign=-1, pace=0.7, arcs=True),
    "falling": Verb("falls", axis=1, sign=1),
    "climbing": Verb("climbs", axis=1, sign=-1),
}
HELD_OUT = {("cat", "falling"), ("horse", "jumping"), ("bird", "walking"), ("bear", "running")}


@dataclass(frozen=True)
class Group:
    """One noun phrase with its verb; `heading` is a stated direction, -1 left and 1 right."""

    noun: str
    verb: str
    count: int = 1
    heading: int = 0
    then: tuple[str, ...] = ()
    """The verbs that follow the first, in order."""

    @property
    def verbs(self) -> tuple[str, ...]:
        return (self.verb, *self.then)


def displacement(verb: Verb, distance: float, times: Array) -> Array:
    """Offsets [time, xy] from the start, for a signed `distance` along the verb's axis."""
    offsets = np.zeros((len(times), 2))
    if verb.axis is not None:
        offsets[:, verb.axis] = distance * (4 * times * (1 - times) if verb.arcs else times)
    return offsets
