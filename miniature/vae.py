"""The miniature's stand-in for Wan's VAE."""

import numpy as np
import torch
from comfy.latent_formats import Wan21

from .pixels import paint, unpaint
from .planes import read_planes, write_planes
from .world import CELL, World, frame_times


def model_scale(samples: torch.Tensor) -> torch.Tensor:
    """Samplers return latents in the scale of Wan's VAE."""
    return torch.as_tensor(Wan21().process_in(samples))


def vae_scale(latents: torch.Tensor) -> torch.Tensor:
    return torch.as_tensor(Wan21().process_out(latents))


def video_of(latent: torch.Tensor) -> torch.Tensor:
    """The frames [frame, y, x, 3] of one latent in the model's scale, four to a latent frame."""
    planes = read_planes(latent)
    count = planes.shape[1]
    times = np.linspace(0, 1, 4 * count - 3)
    blends = np.array([np.interp(times, frame_times(count), one) for one in np.eye(count)])
    return paint(torch.einsum("sthw,tf->fshw", planes, torch.from_numpy(blends).float()))


class StandInVAE:
    """Answers what the host's Wan nodes, VAE Encode and VAE Decode ask of a VAE."""

    latent_channels = 16

    def __init__(self, world: World) -> None:
        self.world = world

    def spacial_compression_encode(self) -> int:
        return CELL

    def encode(self, pixels: torch.Tensor) -> torch.Tensor:
        """The grey frames with which the host fills a clip give zeros in the model's scale."""
        frames = []
        for end in range(1, len(pixels) + 1, 4):
            group = pixels[max(end - 4, 0) : end]
            shown = group[(group != 0.5).flatten(1).any(1), :, :, :3].float().cpu()
            blank = torch.zeros(16, pixels.shape[1] // CELL, pixels.shape[2] // CELL)
            frames.append(unpaint(shown, self.world.ground_gain).mean(0) if len(shown) else blank)
        return vae_scale(write_planes(torch.stack(frames, 1))[None])

    def decode(self, samples: torch.Tensor) -> torch.Tensor:
        return torch.stack([video_of(latent) for latent in model_scale(samples)])
