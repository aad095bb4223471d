"""Pictures, clips and sounds, and what the vision and audio encoders would make of them."""

from fractions import Fraction
from typing import Any

import comfy.clip_vision
import torch
from comfy_api.latest import InputImpl, Types
from torch import Tensor

from .jobs import SIZES
from .models import VISION_WIDTH, first_match
from .vaes import SAMPLE_RATE

# A clip has one frame a second, since templates cut several seconds out of theirs.
FRAMES = SECONDS = SIZES["length"]
# The layers that an audio encoder returns, and their width.
AUDIO_ENCODERS = {"whisper": (33, 1280), "base": (13, 768), "wav2vec2": (25, 1024)}


def noise(*shape: int) -> Tensor:
    return torch.rand(shape, generator=torch.Generator().manual_seed(0))


def pictures(name: str) -> Tensor:
    return noise(1 if name.startswith("LoadImage") else FRAMES, SIZES["height"], SIZES["width"], 3)


def mask(name: str) -> Tensor:
    shape = torch.zeros_like(pictures(name)[..., 0])
    shape[..., : SIZES["width"] // 2] = 1
    return shape


def sound(_: str) -> dict[str, Any]:
    return {"waveform": noise(1, 2, SECONDS * SAMPLE_RATE) - 0.5, "sample_rate": SAMPLE_RATE}


def video(name: str) -> Any:
    parts = Types.VideoComponents(images=pictures(name), audio=sound(name), frame_rate=Fraction(1))
    return InputImpl.VideoFromComponents(parts)


def seen(_: str) -> Any:
    """Wan reads the first of these, and HunyuanVideo 1.5 the second."""
    output = comfy.clip_vision.Output()
    output.penultimate_hidden_states = noise(1, 257, 1280)
    output.last_hidden_state = noise(1, 4, VISION_WIDTH)
    return output


def heard(name: str) -> dict[str, Any]:
    layers, width = first_match(AUDIO_ENCODERS, name)
    return {
        "encoded_audio_all_layers": list(noise(layers, 1, 100, width)),
        "audio_samples": 2 * SAMPLE_RATE,
    }
