"""Find the subjects in a clip's planes, and follow them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from .planes import coverage, distances
from .world import GROWN_RADIUS, NOUNS, RADII, Array

# A smaller blob is a speck, and a larger one is oversized.
AREAS = (0.5 * np.pi * RADII[0] ** 2, 1.5 * np.pi * RADII[1] ** 2)


@dataclass(frozen=True)
class Blob:
    """A subject as it is seen in one frame."""

    centre: Array
    area: float


Sightings = dict[str, list[list[Blob]]]
"""The blobs of each noun in each frame."""


def blobs(plane: Array) -> list[Blob]:
    """The subjects in one noun's plane of one frame, the largest first."""
    labels, count = ndimage.label(plane > 0.5)
    found = []
    for label in range(1, count + 1):
        weights = plane.clip(0, 1) * ndimage.binary_dilation(labels == label)
        if weights.sum() >= AREAS[0]:
            y, x = ndimage.center_of_mass(weights)
            found.append(Blob(np.array([x, y]) + 0.5, float(weights.sum())))
    return sorted(found, key=lambda blob: -blob.area)


def sightings(nouns: Array) -> Sightings:
    return {noun: list(map(blobs, frames)) for noun, frames in zip(NOUNS, nouns, strict=True)}


def follow(frames: Sequence[list[Blob]]) -> Array | None:
    """One subject's path [frame, xy], by the nearest blob so that a double is no leap.

    While it is not seen, it stays where it was. If it is never seen, there is no path.
    """
    if not any(frames):
        return None
    path = [next(filter(None, frames))[0].centre]
    for frame in frames:
        centres = np.array([blob.centre for blob in frame] or path[-1:])
        path.append(centres[np.linalg.norm(centres - path[-1], axis=1).argmin()])
    return np.array(path[1:])


def distortion(nouns: Array, seen: Sightings) -> float:
    error = nouns.copy()
    for noun, frames in enumerate(seen.values()):
        for time, frame in enumerate(frames):
            for blob in frame:
                radius = np.clip(np.sqrt([blob.area / np.pi]), RADII[0], GROWN_RADIUS)
                error[noun, time] -= coverage(blob.centre[None], radius, *nouns.shape[2:])[0]
    return float(np.sqrt(np.square(error).sum(0).mean()))


def ghost(nouns: Array, seen: Sightings, wanted: dict[str, int]) -> float:
    """The strongest 2 x 2 cells of any noun, away from the subjects that should be there."""
    rest = nouns.copy()
    for place, (noun, frames) in enumerate(seen.items()):
        for time, frame in enumerate(frames):
            for blob in frame[: wanted.get(noun, 0)]:
                reach = min(np.sqrt(blob.area / np.pi), GROWN_RADIUS) + 1
                rest[place, time] *= distances(blob.centre[None], *nouns.shape[2:])[0] > reach
    return float(ndimage.uniform_filter(rest, (1, 1, 2, 2), mode="constant").max())


def swing(part: Array, cover: Array, path: Array) -> float:
    """How far a subject's part goes to and fro across it: a standard deviation, in cells."""
    weights = (part.clip(0) * (cover > 0.5)) ** 2 * (distances(path, *part.shape[1:]) < 3) + 1e-9
    across = weights.sum(1) @ (np.arange(part.shape[2]) + 0.5) / weights.sum((1, 2))
    return float(np.std((across - path[:, 0]).clip(-2, 2)))
