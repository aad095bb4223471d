"""A marked prompt and a short run for each tiny family."""

from functools import cache

import pytest
import torch

from motion_guidance.harness import sampling
from motion_guidance.harness.random_families import TEXT_WIDTH, TINY, random_model
from motion_guidance.harness.small_wan_files import is_old_host
from motion_guidance.host.text.encoded_prompt import EncodedPrompt, fingerprint_of
from motion_guidance.host.text.marked_prompt import KEY
from motion_guidance.host.text.word_choice import WordChoice
from motion_guidance.prompt.read import read_prompt

READING = read_prompt("a dog runs and a cat jumps")
PIECES = (b"", *(word.text.encode() for word in READING.words))
ROW = {piece.decode(): index for index, piece in enumerate(PIECES) if piece}
REAL_ROWS, ALL_ROWS = 9, 20
MASKED = ("LTX-Video", "Mochi")
ZERO_PADDED = ("Cosmos 1", "Cosmos Predict2")
NEW_FAMILIES = ("CogVideoX", "CogVideoX 1.5", "LTX-2", "Kandinsky 5", "MiniMax H3")


@cache
@torch.inference_mode()
def model_of(name, dtype=torch.float32):
    if is_old_host() and name in NEW_FAMILIES:
        pytest.skip(f"Needs ComfyUI 0.30: this one has no {name}.")
    return random_model(name, dtype)


def prompts(name, words="", **more):
    """A positive and a negative, padded as the family's encoder pads."""
    positive, negative = torch.randn(
        2, 1, ALL_ROWS, TEXT_WIDTH, generator=torch.Generator().manual_seed(1)
    )
    extras = {**TINY[name].extras, **more}
    if name in MASKED:
        extras["attention_mask"] = (torch.arange(ALL_ROWS) < REAL_ROWS).long()[None]
    if name in ZERO_PADDED:
        positive[:, REAL_ROWS:] = 0
    mark = EncodedPrompt(
        READING.text, WordChoice(words=words), PIECES, fingerprint_of(positive, REAL_ROWS)
    )
    return [[positive, {**extras, KEY: mark}]], [[negative, extras]]


def sampled(name, model, conditionings=None, steps=2, latent=None, **options):
    """The video part of the result."""
    latent = TINY[name].latent() if latent is None else latent
    result = sampling.sample(model, *conditionings or prompts(name), latent, steps=steps, **options)
    return result.unbind()[0] if result.is_nested else result
