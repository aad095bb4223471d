"""A prompt with boxes for random models, and a way into the sampler that would guide it."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import torch
from torch import Tensor

from ..harness.sampling import sample
from ..host.methods.method import Sampled, with_method
from ..host.sampling.run import SamplerRun
from ..host.text.encoded_prompt import EncodedPrompt, fingerprint_of
from ..host.text.marked_prompt import KEY, Conditioning
from ..host.text.word_choice import WordChoice
from ..layout.model import Box, Keyframe, Track

T = TypeVar("T")
PROMPT = "a brown dog is running and a cat is jumping on the grass"
LAYOUT = (
    Track("dog", (Keyframe(0, Box(0, 0.6, 0.4, 0.4)), Keyframe(1, Box(0.6, 0.6, 0.4, 0.4)))),
    Track("cat", (Keyframe(0, Box(0.5, 0.1, 0.4, 0.4)), Keyframe(1, Box(0.5, 0, 0.4, 0.4)))),
)
TEXT_ROWS = 512
T5_RMS = 0.15


def random_prompt(
    width: int = 512, text: str = PROMPT, **extras: Any
) -> tuple[Conditioning, Conditioning]:
    """A positive with two random tokens a word, padded as Wan's is, and an empty negative."""
    # A word's first letter is one token, and the rest of it another.
    pieces = tuple(part.encode() for word in text.split() for part in (word[0], word[1:]))
    end = len(pieces)
    embedding = torch.zeros(1, TEXT_ROWS, width)
    embedding[:, : end + 1].normal_(std=T5_RMS, generator=torch.Generator().manual_seed(0))
    mark = EncodedPrompt(text, WordChoice(), pieces, fingerprint_of(embedding, end))
    return [[embedding, {**extras, KEY: mark}]], [[torch.zeros_like(embedding), extras]]


def in_sampler(
    model: Any,
    prompt: tuple[Conditioning, Conditioning],
    latent: Tensor,
    work: Callable[[SamplerRun], T],
    **options: Any,
) -> T:
    """Call `work` in place of the sampler's loop, with the weights loaded and the conds ready."""
    results = []

    class Measurement:
        """A method that does `work` and samples nothing."""

        name: ClassVar[str] = "Measurement"

        def sample(self, run: SamplerRun) -> Sampled:
            results.append(work(run))
            return Sampled(run.noise, "measured")

    sample(with_method(model, Measurement(), lambda _: None), *prompt, latent, **options)
    return results[0]
