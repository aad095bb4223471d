"""Scenes that are only words: the model chooses the paths."""

from dataclasses import replace
from random import Random

import numpy as np

from .captions import caption, embellish
from .scene import Scene
from .scripts import random_groups, random_sequence, with_verbs
from .staging import PANS, stage
from .world import VERBS, Group, World

MOVING = tuple(name for name, verb in VERBS.items() if verb.axis is not None)
STILL = tuple(name for name in VERBS if name not in MOVING)


def staged(groups: list[Group], rng: Random, world: World, pan: float = 0.0) -> Scene:
    """Staged without the static bias, so that the start picture leaves room to move."""
    lively = replace(world, static_bias=0.5)
    discs = stage(groups, pan, np.random.default_rng(rng.getrandbits(32)), lively)
    prompt = caption(groups, pan=int(np.sign(pan)) or None)
    return Scene(prompt, groups, discs, world=world, pan=pan)


def free_cast(rng: Random, subjects: int = 2) -> list[Group]:
    """One subject moves; the others may."""
    groups = random_groups(rng, (1,) * subjects, tuple(VERBS))
    groups[0] = replace(groups[0], verb=rng.choice(MOVING))
    rng.shuffle(groups)
    return groups


def free(rng: Random, world: World, subjects: int = 2) -> Scene:
    return staged(free_cast(rng, subjects), rng, world)


def long(rng: Random, world: World) -> Scene:
    """Some 50 to 70 tokens, most of them about style."""
    drawn = free(rng, world)
    return replace(drawn, prompt=embellish(drawn.prompt, rng, 8))


def panned(rng: Random, world: World) -> Scene:
    return staged(free_cast(rng), rng, world, rng.choice((-1, 1)) * rng.uniform(*PANS))


def mixed(rng: Random, world: World) -> Scene:
    """Two subjects whose verbs differ in axis, so that a swap shows."""
    while True:
        groups = free_cast(rng)
        if len({VERBS[group.verb].axis for group in groups}) == 2:
            return staged(groups, rng, world)


def headed(rng: Random, world: World) -> Scene:
    groups = random_groups(rng, (1, 1), ("running", "walking"))
    return staged([replace(group, heading=rng.choice((-1, 1))) for group in groups], rng, world)


def counted(rng: Random, world: World) -> Scene:
    return staged(random_groups(rng, (rng.choice((2, 3)),), tuple(VERBS)), rng, world)


def sequence(rng: Random, world: World, actions: int = 2, subjects: int = 1) -> Scene:
    """One subject's actions take equal shares of the clip; any other subject has one action."""
    first, *others = random_groups(rng, (1,) * subjects, tuple(VERBS))
    groups = [with_verbs(first, random_sequence(rng, actions)), *others]
    return replace(
        staged(groups, rng, replace(world, uneven_actions=0)),
        prompt=caption(groups, order=rng.randrange(42)),
        world=world,
        cuts=tuple(np.linspace(0, 1, actions + 1).tolist()),
    )
