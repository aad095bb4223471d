"""Read the camera's path from the ground's texture, and compare one ground with another."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .world import Array

Cells = NDArray[np.bool_]


def seen_from(field: Array, camera: Array) -> Array:
    """Planes [plane, y, x] as a camera sees them after it has moved by (x, y) cells."""
    shift = -camera[::-1]
    return np.stack([ndimage.shift(plane, shift, mode="nearest") for plane in field])


def still_visible(cells: Cells, camera: Array) -> Cells:
    """Where those cells are after the camera's move. Beyond the frame, there are none."""
    moved = ndimage.shift(cells.astype(float), -camera[::-1], order=1, mode="grid-constant")
    return np.asarray(moved > 0.9)


def camera_step(before: Array, after: Array, bare: Cells) -> Array:
    """The move between two frames, by Lucas and Kanade's method on the cells of bare ground."""
    step = np.zeros(2)
    inner = ndimage.binary_erosion(bare)
    for _ in range(4):
        moved = seen_from(before, step)
        down, across = np.asarray(np.gradient((moved + after) / 2, axis=(1, 2)))
        slopes = np.stack([across[:, inner].ravel(), down[:, inner].ravel()], 1)
        change = (after - moved)[:, inner].ravel()
        # The added 1 keeps a ground without texture from reading as a fast camera.
        step += np.linalg.solve(slopes.T @ slopes + np.eye(2), slopes.T @ change)
    return step


def camera_path(texture: Array, bare: Cells) -> Array:
    """[frame, xy] in cells, from the texture [plane, frame, y, x]."""
    steps = [
        camera_step(texture[:, frame - 1], texture[:, frame], bare[frame - 1] & bare[frame])
        for frame in range(1, len(bare))
    ]
    return np.cumsum([np.zeros(2), *steps], axis=0)


def ground_error(texture: Array, bare: Cells, camera: Array, truth: Array, where: Cells) -> float:
    """The RMS error over the truth's RMS, on those cells of the truth that the frames show bare."""
    errors = [
        (texture[:, frame] - seen_from(truth, at))[
            :, bare[frame] & still_visible(where, at)
        ].ravel()
        for frame, at in enumerate(camera)
    ]
    error = np.concatenate(errors)
    return float(np.sqrt(np.mean(error**2) / np.mean(truth**2))) if len(error) else np.nan
