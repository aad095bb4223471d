"""The words of a prompt and their rows, as they travel on a conditioning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

import torch
from torch import Tensor

from ...guidance.perturbation import noise_scale
from ...prompt.reading import Reading, Word
from .cache import cached
from .connector import Connector, connectors_run_by
from .encoders import encoder_of
from .tokens import token_indices_of

Conditioning = list[list[Any]]
Cond = dict[str, Any]
KEY = "motion_guidance_prompt"


@dataclass(frozen=True, eq=False)
class MarkedPrompt:
    """A prompt's reading, and where each of its words is in the embedding."""

    reading: Reading
    token_indices: dict[Word, tuple[int, ...]]
    fingerprint: Tensor
    """The embedding up to its last word. Nodes copy our mark onto tensors that they change."""
    noise_scale: float = 1.0
    """What a `noise_strength` of 1 is in this encoder's units."""
    connector: Connector | None = None

    def describes(self, embedding: Tensor) -> bool:
        return torch.equal(embedding[:, : self.fingerprint.shape[1]].cpu(), self.fingerprint)

    def require_tokens(self, words: Iterable[Word]) -> None:
        if lost := [word.text for word in words if not self.token_indices[word]]:
            raise ValueError(
                f"The text encoder has no tokens for {', '.join(map(repr, lost))}, so it cannot "
                "be guided. Write the prompt in a language that this model reads."
            )


def encode(clip: Any, reading: Reading) -> Conditioning:
    """Encode as CLIP Text Encode does, and mark the result."""
    tokens = clip.tokenize(reading.text)
    encoder = encoder_of(tokens)
    targets = [word for word, _ in reading.targets]
    words = [*reading.words, *targets]
    conditioning = []
    # The patches and the layer are in the question for nodes that change a CLIP in place.
    question = (reading.text, clip.patcher.patches_uuid, clip.layer_idx)
    encoded, connectors = cached(clip, question, partial(_run, clip, tokens), "text encoder")
    for (embedding, extras), connector in zip_longest(encoded, connectors):
        source = connector.source if connector else embedding
        is_unmixed = connector or extras.get("unprocessed_ltxav_embeds")
        if encoder.key == "gemma3_12b" and not is_unmixed:
            raise ValueError(
                "This text encoder hides its output from before LTX-2's connector, which mixes the "
                "words. Load it with Load LTXV Audio Text Encoder."
            )
        rows = token_indices_of(clip, tokens, reading.text, words, source.shape[1])
        real = sorted({row for found in rows.values() for row in found})
        # At least one row, or the mark of an empty prompt would fit every embedding.
        fingerprint = embedding[:, : 1 + max(real, default=0)].to("cpu", copy=True)
        scale = 1.0 if encoder.is_t5 or not real else noise_scale(source[:, real])
        mark = MarkedPrompt(reading, rows, fingerprint, scale, connector)
        mark.require_tokens(targets)
        conditioning.append([embedding, {**extras, KEY: mark}])
    return conditioning


def _run(clip: Any, tokens: dict[str, Any]) -> tuple[Conditioning, list[Connector]]:
    with connectors_run_by(clip) as connectors:
        return clip.encode_from_tokens_scheduled(tokens), connectors


def marks_of(conds: Sequence[Cond], where: str) -> list[MarkedPrompt | None]:
    """Each of a sampler's conds' marks. At least one has a mark, and no mark is stale."""
    marks: list[MarkedPrompt | None] = [cond.get(KEY) for cond in conds]
    if not any(marks):
        raise ValueError(
            f"{where} does not come from Motion Token Extract, so its words are unknown. Use that "
            "node in place of the positive CLIP Text Encode, and check that positive and "
            "negative are not swapped."
        )
    for mark, cond in zip(marks, conds, strict=True):
        if mark and not mark.describes(cond["cross_attn"]):
            raise ValueError(
                f"{where} was changed after Motion Token Extract (by Conditioning Zero Out, "
                "Average or the like), so it no longer holds the prompt's words. Connect "
                "the unchanged conditioning, or join prompts with Conditioning Combine."
            )
    return marks


def marks_in(conditioning: Conditioning, where: str) -> list[MarkedPrompt | None]:
    """`marks_of` for a conditioning as it is on a wire."""
    return marks_of([{**extras, "cross_attn": tensor} for tensor, extras in conditioning], where)
