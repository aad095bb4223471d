"""Exact measurements of the miniature's clips, read from their latents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage

from ..layout.model import Layout
from . import world

# A smaller blob is a speck, and a larger one is oversized.
AREAS = (0.5 * np.pi * world.RADII[0] ** 2, 1.5 * np.pi * world.RADII[1] ** 2)
MOVED = 1.0


@dataclass(frozen=True)
class Blob:
    centre: NDArray[np.float64]
    area: float


def blobs(plane: NDArray[np.float64]) -> list[Blob]:
    """The subjects in one noun's plane of one frame, the largest first."""
    labels, count = ndimage.label(plane > 0.5)
    found = []
    for label in range(1, count + 1):
        weights = plane.clip(0, 1) * ndimage.binary_dilation(labels == label)
        if weights.sum() >= AREAS[0]:
            y, x = ndimage.center_of_mass(weights)
            found.append(Blob(np.array([x, y]) + 0.5, float(weights.sum())))
    return sorted(found, key=lambda blob: -blob.area)


def is_inside(blob: Blob, box: Sequence[float]) -> bool:
    offset = blob.centre / world.SIZE - box[:2]
    return bool((offset >= 0).all() and (offset <= box[2:]).all())


def measure(
    latent: torch.Tensor, groups: Sequence[world.Group], layout: Layout = ()
) -> dict[str, float]:
    """One clip's scores. A score that does not apply to the scene is NaN.

    exact: every frame has the named subjects, no others, and none oversized.
    travel: cells covered along the verb's axis by the single subjects that should move; 0 if lost.
    wrong: the share of single subjects that move as their verb does not say.
    heading: the share of stated directions that are followed for at least a cell.
    inside: the share of boxes and frames that hold the centre of their subject.
    distortion: RMS distance from clean discs at the same places, in the nouns' planes.
    """
    planes = world.read_planes(latent[None])[0, world.NOUN_CHANNELS].numpy() / world.NOUN_GAIN
    seen = {
        noun: [blobs(p) for p in frames] for noun, frames in zip(world.NOUNS, planes, strict=True)
    }
    wanted = {group.noun: group.count for group in groups}
    exact = all(
        len(frame) == wanted.get(noun, 0) and all(blob.area <= AREAS[1] for blob in frame)
        for noun, frames in seen.items()
        for frame in frames
    )

    scores: dict[str, list[float]] = {"travel": [], "wrong": [], "heading": [], "inside": []}
    for group in (group for group in groups if group.count == 1):
        path = follow(seen[group.noun])
        span, axis = np.ptp(path, axis=0), world.VERBS[group.verb].axis
        scores["wrong"].append(span.max() > MOVED and span.argmax() != axis)
        if axis is not None:
            scores["travel"].append(span[axis])
        if group.heading:
            scores["heading"].append((path[-1, 0] - path[0, 0]) * group.heading > MOVED)
    for track in layout:
        frames = next(frames for noun, frames in seen.items() if noun in track.name)
        for time, frame in zip(world.TIMES, frames, strict=True):
            if box := track.at(time):
                scores["inside"].append(any(is_inside(blob, box) for blob in frame))

    means = {name: float(np.mean(values)) if values else np.nan for name, values in scores.items()}
    return {"exact": float(exact), **means, "distortion": distortion(planes, seen)}


def follow(frames: Sequence[list[Blob]]) -> NDArray[np.float64]:
    """One subject's path [frame, xy], by the nearest blob so that a double is no leap."""
    if not all(frames):
        return np.zeros((1, 2))
    path = [frames[0][0].centre]
    for frame in frames[1:]:
        centres = np.array([blob.centre for blob in frame])
        path.append(centres[np.linalg.norm(centres - path[-1], axis=1).argmin()])
    return np.array(path)


def distortion(planes: NDArray[np.float64], seen: dict[str, list[list[Blob]]]) -> float:
    error = planes.copy()
    for noun, frames in enumerate(seen.values()):
        for time, frame in enumerate(frames):
            for blob in frame:
                radius = np.clip(np.sqrt(blob.area / np.pi), *world.RADII)
                error[noun, time] -= world.coverage(blob.centre[None], radius)[0]
    return float(np.sqrt(np.square(error).sum(0).mean()))


def mean_and_error(values: Sequence[float] | NDArray[np.float64]) -> tuple[float, float]:
    """The mean of the scores that apply, and its standard error."""
    kept = np.array([value for value in values if not np.isnan(value)])
    if len(kept) < 2:
        return np.nan, np.nan
    return float(kept.mean()), float(kept.std(ddof=1) / np.sqrt(len(kept)))
