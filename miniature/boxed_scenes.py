"""Scenes with boxes. In their pictures, each subject starts in the middle of its box."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np

from ..layout.model import Box, Keyframe, Track
from .captions import caption
from .free_scenes import MOVING, STILL, free_cast
from .scene import Scene, box_at
from .scripts import random_groups
from .staging import still_disc
from .world import GROWN_RADIUS, RADII, VERBS, Array, Group, World, displacement

TIGHT_BOX = 5.0
LOOSE_BOX = 8.0
TIGHT_PATHS = (4.0, 7.0)

Paths = Sequence[Array]
"""Each subject's centre [video frame, xy], in cells."""


def video_times(world: World) -> Array:
    return np.linspace(0, 1, world.length)


def verb_offsets(group: Group, rng: Random, world: World) -> Array:
    verb = VERBS[group.verb]
    distance = (verb.sign or rng.choice((-1, 1))) * verb.pace * rng.uniform(*TIGHT_PATHS)
    return displacement(verb, distance, video_times(world))


def in_frame(offsets: Array, rng: Random, world: World, side: float = TIGHT_BOX) -> Array:
    room = zip(side / 2 - offsets.min(0), world.size - side / 2 - offsets.max(0), strict=True)
    return offsets + np.array([rng.uniform(*ends) for ends in room])


def apart(paths: Paths) -> bool:
    return all(np.abs(a - b).max(1).min() >= TIGHT_BOX for a, b in combinations(paths, 2))


def along(
    groups: Sequence[Group], paths: Paths, rng: Random, world: World, side: float = TIGHT_BOX
) -> Scene:
    times = video_times(world)
    discs, layout = [], []
    for group, path in zip(groups, paths, strict=True):
        centres = np.stack([np.interp(world.times, times, axis) for axis in path.T], 1)
        discs.append(still_disc(group.noun, rng.uniform(*RADII), centres))
        boxes = (box_at(centre, side, world) for centre in path)
        layout.append(Track(group.noun, tuple(map(Keyframe, times.tolist(), boxes))))
    return Scene(caption(groups), groups, discs, tuple(layout), world)


def first_that(
    fits: Callable[[Paths], bool],
    cast: Callable[[], list[Group]],
    rng: Random,
    world: World,
    side: float = TIGHT_BOX,
) -> Scene:
    """Draws casts and paths for their verbs until the paths fit."""
    while True:
        groups = cast()
        paths = [in_frame(verb_offsets(group, rng, world), rng, world, side) for group in groups]
        if fits(paths):
            return along(groups, paths, rng, world, side)


def tight(rng: Random, world: World, subjects: int = 2) -> Scene:
    """Boxes of 5 cells, around discs of 3.2 to 4.8, that travel 4 to 7 cells and never overlap."""
    return first_that(apart, lambda: free_cast(rng, subjects), rng, world)


def loose(rng: Random, world: World) -> Scene:
    """Boxes of 8 cells, which hold more ground than subject."""
    return first_that(apart, lambda: free_cast(rng), rng, world, LOOSE_BOX)


def bystander(rng: Random, world: World) -> Scene:
    """Only the first subject has a box."""
    drawn = first_that(apart, lambda: random_groups(rng, (1, 1), MOVING), rng, world)
    return replace(drawn, layout=drawn.layout[:1])


def crossing(rng: Random, world: World) -> Scene:
    """Two subjects that start and end apart, and overlap on the way."""

    def cross(paths: Paths) -> bool:
        meet = np.linalg.norm(paths[0] - paths[1], axis=1).min() < 2
        return bool(meet) and apart([path[[0, -1]] for path in paths])

    return first_that(cross, lambda: random_groups(rng, (1, 1), MOVING), rng, world)


def contrary(rng: Random, world: World) -> Scene:
    """The first subject's path is at least 45 degrees off any way that its verb suggests."""
    while True:
        groups = [*random_groups(rng, (1, 1), tuple(VERBS))]
        groups[1] = replace(groups[1], verb=rng.choice(STILL))
        verb, angle = VERBS[groups[0].verb], rng.uniform(0, 2 * np.pi)
        way = np.array([np.cos(angle), np.sin(angle)])
        agreement = 0 if verb.axis is None else way[verb.axis] * (verb.sign or np.sign(way[0]))
        offsets = np.outer(video_times(world), rng.uniform(*TIGHT_PATHS) * way)
        paths = [in_frame(each, rng, world) for each in (offsets, 0 * offsets)]
        if agreement < 0.5**0.5 and apart(paths):
            return along(groups, paths, rng, world)


def growing(rng: Random, world: World) -> Scene:
    """One subject, whose box grows from 3.6 cells to 6.1 as it goes."""
    groups = random_groups(rng, (1,), MOVING)
    times, ends = video_times(world), (RADII[0], GROWN_RADIUS)
    sides = 2 * np.interp(times, (0, 1), ends) + 0.4
    path = in_frame(verb_offsets(groups[0], rng, world), rng, world, sides[-1])
    drawn = along(groups, [path], rng, world)
    boxes = (box_at(centre, side, world) for centre, side in zip(path, sides, strict=True))
    return replace(
        drawn,
        discs=[replace(drawn.discs[0], radius=np.interp(world.times, (0, 1), ends))],
        layout=(Track(groups[0].noun, tuple(map(Keyframe, times.tolist(), boxes))),),
    )


def halves(rng: Random, world: World) -> Scene:
    """Two large static boxes, split along the axis on which both subjects may move."""
    first = rng.choice(MOVING)
    axis = VERBS[first].axis
    verbs = tuple(name for name, verb in VERBS.items() if verb.axis in (axis, None))
    groups = random_groups(rng, (1, 1), verbs)
    groups[0] = replace(groups[0], verb=first)
    rng.shuffle(groups)
    paths, layout = [], []
    for group, at in zip(groups, (0, 0.5), strict=True):
        path = in_frame(verb_offsets(group, rng, world), rng, world)
        across = 1 if axis == 0 else 0
        path[:, across] = (at + 0.25) * world.size[across]
        paths.append(path)
        box = Box(0, at, 1, 0.5) if axis == 0 else Box(at, 0, 0.5, 1)
        layout.append(Track(group.noun, (Keyframe(0, box),)))
    return replace(along(groups, paths, rng, world), layout=tuple(layout))
