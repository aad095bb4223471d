"""How a clip looks as a latent.

Each noun, the velocity, each ground, the ground's texture, the subjects' parts and the camera's
speed own some of 16 orthogonal channel signatures, so a generated latent can be read back exactly.
A plane is the amount of one signature in each cell.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.linalg import hadamard

from . import world as toy
from .staging import Disc
from .world import Array, World

SIGNATURES = torch.tensor(hadamard(16), dtype=torch.float32) / 4
NOUNS = slice(0, 6)
VELOCITY = slice(6, 8)
GROUNDS = slice(8, 11)
TEXTURE = slice(11, 14)
PART = 14
CAMERA = 15
MOTION = [6, 7, CAMERA]

NOUN_GAIN = 5.0
PART_GAIN = 4.0
CAMERA_GAIN = 0.15
PART_WIDTH = 0.8
# Two coarse planes and a fine one: their wavelengths in cells, and their strengths.
WAVELENGTHS = np.array([[9.0, 20.0], [9.0, 20.0], [4.5, 7.0]])
STRENGTHS = np.array([1.0, 1.0, 0.6])
WAVES = 8


def distances(path: Array, height: int, width: int) -> Array:
    """From each cell [frame, y, x] to a path's point in that frame."""
    x, y = path.T[..., None, None]
    return np.asarray(np.hypot(np.arange(width) + 0.5 - x, np.arange(height)[:, None] + 0.5 - y))


def coverage(path: Array, radius: Array, height: int, width: int) -> Array:
    """How much of each cell [frame, y, x] a disc on this path covers."""
    return (radius[:, None, None] + 0.5 - distances(path, height, width)).clip(0, 1)


def texture(rng: np.random.Generator, pan: float, world: World) -> Array:
    """A random field [plane, frame, y, x] that is fixed to the ground, as the camera sees it."""
    shape = (len(WAVELENGTHS), WAVES)
    numbers = 2 * np.pi / rng.uniform(WAVELENGTHS[:, :1], WAVELENGTHS[:, 1:], shape)
    angles, phases = rng.uniform(0, 2 * np.pi, (2, *shape))
    x = np.arange(world.width) + pan * world.times[:, None]
    across = np.exp(1j * np.multiply.outer(numbers * np.cos(angles), x))
    down = np.multiply.outer(numbers * np.sin(angles), np.arange(world.height))
    field = np.einsum("pwtx,pwy->ptyx", across, np.exp(1j * (down + phases[..., None]))).real
    return np.asarray(field * STRENGTHS[:, None, None, None] * (2 / WAVES) ** 0.5)


def render(
    discs: Sequence[Disc], ground: str, pan: float, rng: np.random.Generator, world: World
) -> torch.Tensor:
    """The latent [16, frame, y, x], in the model's own scale. `rng` draws the texture."""
    planes = np.zeros((16, world.frames, world.height, world.width))
    planes[GROUNDS][toy.GROUNDS.index(ground)] = world.ground_gain
    planes[TEXTURE] = world.texture_gain * texture(rng, pan, world)
    planes[CAMERA] = CAMERA_GAIN * pan
    for disc in discs:
        cover = coverage(disc.path, disc.radius, world.height, world.width)
        planes[NOUNS][toy.NOUNS.index(disc.noun)] += NOUN_GAIN * cover
        planes[VELOCITY] += world.velocity_gain * disc.velocity.T[:, :, None, None] * cover
        planes[TEXTURE] *= 1 - cover
        part = disc.path + np.outer(disc.swing, (1, 0))
        spot = np.exp(-0.5 * (distances(part, world.height, world.width) / PART_WIDTH) ** 2)
        planes[PART] += PART_GAIN * spot * cover
    # As in Wan, the first latent frame holds one picture, and a picture shows no speed.
    planes[MOTION, 0] = 0
    return write_planes(torch.from_numpy(planes).float())


def write_planes(planes: torch.Tensor) -> torch.Tensor:
    return torch.einsum("sc,...sthw->...cthw", SIGNATURES, planes)


def read_planes(latents: torch.Tensor) -> torch.Tensor:
    """[..., signature, frame, y, x] of latents in the model's scale."""
    return torch.einsum("sc,...cthw->...sthw", SIGNATURES, latents.float().cpu())


def as_pictures(latents: torch.Tensor) -> torch.Tensor:
    """Each frame as a still picture of it would be encoded."""
    planes = read_planes(latents)
    planes[..., MOTION, :, :, :] = 0
    return write_planes(planes)
