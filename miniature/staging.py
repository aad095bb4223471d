"""Where the subjects and the camera go in a clip."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .world import GROWN_RADIUS, RADII, VERBS, Array, Group, World, displacement

LEGS = (2.5, 5.0)
PANS = (2.0, 5.0)
GROWING_SHARE = 0.08
TOUCHING_SHARE = 0.1
TOP_SPEED = 16.0


@dataclass(frozen=True)
class Disc:
    """One subject, by latent frame."""

    noun: str
    radius: Array
    path: Array
    """[frame, xy] on the screen, in cells."""
    velocity: Array
    """[frame, xy] over the ground, in cells a clip."""
    swing: Array
    """Where its part is, from -1 at the left to 1 at the right."""


def still_disc(noun: str, radius: float | Array, path: Array) -> Disc:
    """A subject as a picture shows it, or as a cut-out that slides along a path."""
    rest = np.zeros(len(path))
    return Disc(noun, rest + radius, path, np.zeros_like(path), rest)


def route(verbs: Sequence[str], distances: Sequence[float], cuts: Array, times: Array) -> Array:
    """Offsets [time, xy] of actions in turn, each from its cut to the next."""
    legs = zip(verbs, distances, cuts[:-1], np.diff(cuts), strict=True)
    return np.asarray(
        sum(
            displacement(VERBS[verb], distance, ((times - start) / span).clip(0, 1))
            for verb, distance, start, span in legs
        )
    )


def random_motion(group: Group, rng: np.random.Generator, world: World) -> tuple[Array, Array]:
    """Offsets and velocities. A lone action is mostly short, which is the static bias."""
    distances = []
    for verb in (VERBS[name] for name in group.verbs):
        sign = group.heading or verb.sign or rng.choice((-1, 1))
        lone = world.longest_path * rng.random() ** world.static_bias
        distances.append(sign * verb.pace * (rng.uniform(*LEGS) if group.then else lone))
    cuts = np.linspace(0, 1, len(distances) + 1)
    cuts[1:-1] += rng.uniform(-1, 1, len(group.then)) * world.uneven_actions / len(distances)
    half = 1.5 / (world.length - 1)
    behind, offsets, ahead = (
        route(group.verbs, distances, cuts, world.times + dt) for dt in (-half, 0, half)
    )
    return offsets, ((ahead - behind) / (2 * half)).clip(-TOP_SPEED, TOP_SPEED)


def random_pan(stated: int | None, rng: np.random.Generator, world: World) -> float:
    """Cells that the camera goes to the right in the clip."""
    if stated is not None:
        return stated * rng.uniform(*PANS)
    return rng.uniform(-PANS[1], PANS[1]) if rng.random() < world.stray_pan_share else 0.0


def place(
    group: Group, others: Sequence[Disc], pan: float, rng: np.random.Generator, world: World
) -> Disc | None:
    """A path that stays in frame and seldom touches another, if a few tries find one."""
    offsets, velocity = random_motion(group, rng, world)
    offsets[:, 0] -= pan * world.times
    radius = np.full(world.frames, rng.uniform(*RADII))
    if rng.random() < GROWING_SHARE:
        radius += (GROWN_RADIUS - radius) * world.times
    low, high = (radius[:, None] - offsets).max(0), world.size - (radius[:, None] + offsets).max(0)
    if (low > high).any():
        return None
    paths = rng.uniform(low, high, (24, 2))[:, None] + offsets
    may_touch = rng.random() < TOUCHING_SHARE
    for other in others:
        alike = other.noun == group.noun
        gaps = np.linalg.norm(paths - other.path, axis=-1) - radius - other.radius
        watched = gaps[:, [0, -1]] if may_touch and not alike else gaps
        paths = paths[watched.min(1) > (1.5 if alike else 0.3)]
    if not len(paths):
        return None
    # The part goes to and fro every four latent frames, for as long as the subject moves.
    swing = rng.uniform(0.4, 1) * np.sin(np.pi / 2 * np.arange(world.frames))
    moves = velocity.any(1) if group.then else VERBS[group.verb].axis is not None
    return Disc(group.noun, radius, paths[0], velocity, swing * moves)


def stage(
    groups: Sequence[Group], pan: float, rng: np.random.Generator, world: World
) -> list[Disc]:
    cast = [group for group in groups for _ in range(group.count)]
    discs: list[Disc] = []
    while len(discs) < len(cast):
        disc = place(cast[len(discs)], discs, pan, rng, world)
        discs = [*discs, disc] if disc else []
    return discs
