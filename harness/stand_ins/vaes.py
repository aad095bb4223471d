"""VAEs that give each family's latent shapes by averaging and a fixed mix of channels."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from .models import first_match

SAMPLE_RATE = 16000


def mix(inputs: int, outputs: int) -> Tensor:
    return torch.randn(inputs, outputs, generator=torch.Generator().manual_seed(0)) / inputs**0.5


@dataclass(frozen=True)
class VideoVAE:
    """Pictures are [frame, y, x, colour], and latents [1, channel, frame, y, x]."""

    latent_channels: int
    space: int
    time: int
    latent_frames: Callable[[int], int] | None = None
    """For a VAE that does not keep the first frame and then one in every `time`."""

    @property
    def downscale_index_formula(self) -> tuple[int, int, int]:
        return self.time, self.space, self.space

    def spacial_compression_encode(self) -> int:
        return self.space

    spacial_compression_decode = spacial_compression_encode

    def temporal_compression_decode(self) -> int:
        return self.time

    def encode(self, pictures: Tensor) -> Tensor:
        count, height, width, _ = pictures.shape
        frames = self.latent_frames(count) if self.latent_frames else (count - 1) // self.time + 1
        channels = (pictures[..., :3] * 2 - 1) @ mix(3, self.latent_channels)
        size = frames, height // self.space, width // self.space
        return interpolate(channels.movedim(-1, 0)[None], size, mode="area")

    def decode(self, latent: Tensor, **_: Any) -> Tensor:
        frames, height, width = latent.shape[2:]
        colours = (latent.movedim(1, -1) @ mix(self.latent_channels, 3)).movedim(-1, 1)
        size = (frames - 1) * self.time + 1, height * self.space, width * self.space
        # Unlike a clamp, this keeps every difference between two latents, however large they are.
        return interpolate(colours / (1 + colours.abs()) / 2 + 0.5, size).movedim(1, -1)

    decode_tiled = decode


@dataclass(frozen=True)
class AudioVAE:
    """Any sound becomes a short latent of `shape`, and any latent a second of faint noise."""

    shape: tuple[int, ...]
    audio_sample_rate = SAMPLE_RATE

    @property
    def latent_channels(self) -> int:
        return self.shape[1]

    @property
    def first_stage_model(self) -> Any:
        return SimpleNamespace(
            latent_frequency_bins=self.shape[-1],
            num_of_latents_from_frames=lambda *_: self.shape[2],
            output_sample_rate=SAMPLE_RATE,
        )

    def encode(self, _: Tensor) -> Tensor:
        return torch.ones(self.shape)

    def decode(self, _: Tensor) -> Tensor:
        return mix(SAMPLE_RATE, 2)[None]


VAES = {
    "minimax.*audio": AudioVAE((1, 32, 2, 4)),
    "audio": AudioVAE((1, 8, 4, 16)),
    "minimax": VideoVAE(24, 16, 4, lambda count: (count - 5) // 17 * 5 + 2 if count > 1 else 1),
    "ltx": VideoVAE(128, 32, 8),
    "hunyuanvideo15": VideoVAE(32, 16, 4),
    r"wan2\.2_vae": VideoVAE(48, 16, 4),
    "wan|hunyuan|cogvideox": VideoVAE(16, 8, 4),
}


def vae_for(name: str) -> Any:
    return first_match(VAES, name)
