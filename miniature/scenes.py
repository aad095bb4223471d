"""Seeded test scenes: a prompt, what it asks for, and boxes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

import numpy as np

from ..layout.model import Box, Keyframe, Layout, Track
from . import world

MOVING = tuple(name for name, verb in world.VERBS.items() if verb.axis is not None)
STILL = tuple(name for name in world.VERBS if name not in MOVING)
TIGHT_BOX = 5.0
TIGHT_PATHS = (4.0, 7.0)


@dataclass(frozen=True)
class Scene:
    groups: list[world.Group]
    layout: Layout = ()

    @property
    def prompt(self) -> str:
        return world.caption(self.groups)


def free(rng: Random, subjects: int = 2) -> Scene:
    """The first subject moves; the others may."""
    groups = world.random_groups(rng, (1,) * subjects, tuple(world.VERBS))
    groups[0] = replace(groups[0], verb=rng.choice(MOVING))
    rng.shuffle(groups)
    return Scene(groups)


def tight(rng: Random, subjects: int = 2) -> Scene:
    """Boxes of 5 cells, around discs of 3.2 to 4.8, that travel 4 to 7 cells and never overlap."""
    times = np.linspace(0, 1, world.LENGTH)
    while True:
        groups, paths = free(rng, subjects).groups, []
        for group in groups:
            verb = world.VERBS[group.verb]
            distance = (verb.sign or rng.choice((-1, 1))) * verb.pace * rng.uniform(*TIGHT_PATHS)
            offsets = world.displacement(verb, distance, times)
            room = zip(-offsets.min(0), world.SIZE - TIGHT_BOX - offsets.max(0), strict=True)
            paths.append(offsets + np.array([rng.uniform(*ends) for ends in room]))
        if all(np.abs(a - b).max(1).min() >= TIGHT_BOX for a, b in combinations(paths, 2)):
            break
    size = TIGHT_BOX / world.SIZE
    layout = []
    for group, path in zip(groups, paths, strict=True):
        boxes = (Box(x, y, size, size) for x, y in (path / world.SIZE).tolist())
        layout.append(Track(group.noun, tuple(map(Keyframe, times.tolist(), boxes))))
    return Scene(groups, tuple(layout))


def halves(rng: Random) -> Scene:
    """Two large static boxes, split along the axis on which both subjects may move."""
    first = rng.choice(MOVING)
    axis = world.VERBS[first].axis
    verbs = tuple(name for name, verb in world.VERBS.items() if verb.axis in (axis, None))
    groups = world.random_groups(rng, (1, 1), verbs)
    groups[0] = replace(groups[0], verb=first)
    boxes = [Box(0, at, 1, 0.5) if axis == 0 else Box(at, 0, 0.5, 1) for at in (0, 0.5)]
    rng.shuffle(groups)
    tracks = (Track(g.noun, (Keyframe(0, box),)) for g, box in zip(groups, boxes, strict=True))
    return Scene(groups, tuple(tracks))


def mixed(rng: Random) -> Scene:
    """Two subjects whose verbs differ in axis, so that a swap shows."""
    while True:
        drawn = free(rng)
        if len({world.VERBS[group.verb].axis for group in drawn.groups}) == 2:
            return drawn


def headed(rng: Random) -> Scene:
    groups = world.random_groups(rng, (1, 1), ("running", "walking"))
    return Scene([replace(group, heading=rng.choice((-1, 1))) for group in groups])


def counted(rng: Random) -> Scene:
    return Scene(world.random_groups(rng, (rng.choice((2, 3)),), tuple(world.VERBS)))


KINDS: dict[str, Callable[[Random], Scene]] = {
    "free": free,
    "free3": lambda rng: free(rng, 3),
    "tight": tight,
    "tight3": lambda rng: tight(rng, 3),
    "halves": halves,
    "mixed": mixed,
    "headed": headed,
    "counted": counted,
}


def scene(kind: str, seed: int) -> Scene:
    return KINDS[kind](Random(f"{kind} {seed}"))
