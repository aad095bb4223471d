"""Measures of any video. The networks run on the CPU, since the GPU is the server's."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
import torch
from PIL import Image

from ...harness.workflow import batch_size
from ...media import motion_measures
from ...media.box_preview import as_image
from .jobs import Job, Metric, Scores

Frames = Sequence[Image.Image]
Measure = Callable[[Frames, str], float | None]
"""Of a clip and its prompt."""

FRAMES_SEEN = 8
"""By a network, evenly spaced."""


@lru_cache(maxsize=1)
def read_clips(path: Path, count: int) -> list[Frames]:
    """The host saves a batch as one clip after the other."""
    with av.open(str(path)) as container:
        frames = [frame.to_image() for frame in container.decode(video=0)]
    length = len(frames) // count
    return [frames[index * length : (index + 1) * length] for index in range(count)]


def spaced(frames: Frames) -> list[Image.Image]:
    places = np.linspace(0, len(frames) - 1, min(FRAMES_SEEN, len(frames)))
    return [frames[round(place)] for place in places]


def motion(figure: str) -> Measure:
    """One of Compare Motion's figures."""
    return lambda frames, _: getattr(motion_measures.measure(as_image([*frames])), figure, None)


def dino_change(name: str) -> Measure:
    """The mean cosine distance between the class tokens of one frame and the next."""
    from transformers import AutoImageProcessor, AutoModel

    model, prepare = AutoModel.from_pretrained(name), AutoImageProcessor.from_pretrained(name)

    @torch.inference_mode()
    def measure(frames: Frames, _: str) -> float:
        tokens = model(**prepare(spaced(frames), return_tensors="pt")).last_hidden_state[:, 0]
        return float(1 - torch.cosine_similarity(tokens[:-1], tokens[1:]).mean())

    return measure


def clip_alignment(name: str) -> Measure:
    """The mean cosine between the frames and the prompt."""
    from transformers import CLIPModel, CLIPProcessor

    model, prepare = CLIPModel.from_pretrained(name), CLIPProcessor.from_pretrained(name)
    limit = {"truncation": True, "max_length": model.config.text_config.max_position_embeddings}

    @torch.inference_mode()
    def measure(frames: Frames, prompt: str) -> float:
        found = model(**prepare(text=[prompt], images=spaced(frames), return_tensors="pt", **limit))
        return float(torch.cosine_similarity(found.image_embeds, found.text_embeds).mean())

    return measure


MEASURES: dict[str, Callable[[str], Measure]] = {
    "flow": lambda _: motion("flow"),
    "ssim": lambda _: motion("ssim"),
    "dino": dino_change,
    "clip": clip_alignment,
}


def video_metric(name: str, network: str = "") -> Metric:
    """`network` is a Hugging Face name or a folder. It loads now, before any clip is made."""
    measure = MEASURES[name](network)

    def score(path: Path, job: Job) -> list[Scores]:
        values = (
            measure(clip, job.case.prompt) for clip in read_clips(path, batch_size(job.graph))
        )
        return [{name: math.nan if value is None else value} for value in values]

    return Metric(f"{name} {network}".strip(), "video", score)
