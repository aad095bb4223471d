"""Endless training clips, with their text and pictures as the host would hand them to Wan."""

from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from transformers import AutoTokenizer, T5EncoderModel

from .planes import as_pictures, render
from .scripts import Script, random_script, what_happens
from .staging import random_pan, stage
from .text_encoder import REPOSITORY, WIDTH
from .world import GROUNDS, World

ROWS = 88
"""More than the longest caption's tokens. The last row stands for all the padding after it."""
START_SHARE = 0.6
END_SHARE = 0.1
"""The share of all clips that are given their last frame as well as their first."""


@dataclass(frozen=True)
class Batch:
    """Clean latents, their captions' embeddings, and the 20 channels of mask and pictures."""

    clean: torch.Tensor
    text: torch.Tensor
    pictures: torch.Tensor


@torch.no_grad()
def encode(captions: list[str]) -> torch.Tensor:
    """What the host's encoder gives, without the cost of its 512 padded rows."""
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    encoder = T5EncoderModel.from_pretrained(REPOSITORY)
    embeddings = torch.zeros(len(captions), ROWS, WIDTH, dtype=torch.bfloat16)
    by_length = torch.tensor([len(ids) for ids in tokenizer(captions).input_ids]).argsort()
    for indices in by_length.split(64):
        tokens = tokenizer([captions[i] for i in indices], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            rows = encoder(**tokens).last_hidden_state * tokens.attention_mask[..., None]
        embeddings[indices, : rows.shape[1]] = rows.bfloat16()
    return embeddings


def picture_channels(clean: torch.Tensor, start: bool, end: bool) -> torch.Tensor:
    """Four channels of mask, one for each video frame of a latent frame, then the pictures."""
    channels = torch.zeros(20, *clean.shape[1:])
    stills = as_pictures(clean[:, [0, -1]])
    if start:
        channels[:4, 0], channels[4:, 0] = 1, stills[:, 0]
    if end:
        channels[3, -1], channels[4:, -1] = 1, stills[:, 1]
    return channels


class Batches:
    """Draws new clips for a fixed set of captions, which are encoded once."""

    def __init__(self, world: World, seed: int, captions: int) -> None:
        self.world, self.words, self.rng = world, Random(seed), np.random.default_rng(seed)
        self.scripts = [random_script(self.words) for _ in range(captions)]
        embeddings = encode([script.caption for script in self.scripts] + [""])
        self.embeddings, self.empty = embeddings[:-1], embeddings[-1:]

    def clip(self, script: Script) -> torch.Tensor:
        pan = random_pan(script.pan, self.rng, self.world)
        groups = what_happens(script.groups, self.words, self.world)
        ground = script.ground or self.words.choice(GROUNDS)
        return render(stage(groups, pan, self.rng, self.world), ground, pan, self.rng, self.world)

    def draw(self, size: int, uncaptioned: float = 0.0) -> Batch:
        picks = self.rng.integers(len(self.scripts), size=size)
        clips = [self.clip(self.scripts[pick]) for pick in picks]
        pictures = [
            picture_channels(clip, chance < START_SHARE, chance < END_SHARE)
            for clip, chance in zip(clips, self.rng.random(size), strict=True)
        ]
        text = torch.where(torch.rand(size, 1, 1) < uncaptioned, self.empty, self.embeddings[picks])
        return Batch(torch.stack(clips), text, torch.stack(pictures))
