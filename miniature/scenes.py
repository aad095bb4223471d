"""Seeded test scenes, by kind."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

from . import boxed_scenes, free_scenes
from .scene import Scene
from .world import FIRST, GROUNDS, World

KINDS: dict[str, Callable[[Random, World], Scene]] = {
    "free": free_scenes.free,
    "free3": partial(free_scenes.free, subjects=3),
    "mixed": free_scenes.mixed,
    "headed": free_scenes.headed,
    "counted": free_scenes.counted,
    "long": free_scenes.long,
    "panned": free_scenes.panned,
    "sequence2": free_scenes.sequence,
    "sequence3": partial(free_scenes.sequence, actions=3),
    "sequence_beside": partial(free_scenes.sequence, subjects=2),
    "tight": boxed_scenes.tight,
    "tight3": partial(boxed_scenes.tight, subjects=3),
    "halves": boxed_scenes.halves,
    "loose": boxed_scenes.loose,
    "bystander": boxed_scenes.bystander,
    "crossing": boxed_scenes.crossing,
    "contrary": boxed_scenes.contrary,
    "growing": boxed_scenes.growing,
}


def scene(kind: str, seed: int, world: World = FIRST) -> Scene:
    rng = Random(f"{kind} {seed}")
    return replace(KINDS[kind](rng, world), ground=rng.choice(GROUNDS), kind=kind, seed=seed)
