"""The words of a conditioning and their tokens, as the methods use them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from torch import Tensor

from ...guidance.perturbation import noise_scale
from ...prompt.joining import joined, moved, starts_of
from ...prompt.reading import Reading, Word
from .connector import Connector
from .encoded_prompt import EncodedPrompt, fingerprint_of, has_fingerprint, restored
from .marked_tensor import prompts_on
from .queued_texts import queued_texts

Conditioning = list[list[Any]]
Cond = dict[str, Any]
KEY = "motion_guidance_prompt"


@dataclass(frozen=True, eq=False)
class MarkedPrompt:
    """A prompt's reading, and where each of its words is in the embedding."""

    reading: Reading
    token_indices: dict[Word, tuple[int, ...]]
    fingerprint: Tensor
    noise_scale: float = 1.0
    """What a `noise_strength` of 1 is in this encoder's units."""
    connector: Connector | None = None

    def describes(self, embedding: Tensor) -> bool:
        return has_fingerprint(embedding, self.fingerprint)

    def require_tokens(self, words: Iterable[Word]) -> None:
        if lost := [word.text for word in words if not self.token_indices[word]]:
            raise ValueError(
                f"The text encoder has no tokens for {', '.join(map(repr, lost))}, so it cannot "
                "be guided. Write the prompt in a language that this model reads."
            )


def marks_of(conds: Sequence[Cond], where: str) -> list[MarkedPrompt | None]:
    """Each of a sampler's conds' marks. At least one has a mark, and no mark is stale."""
    placed = [_prompts_in(cond, where) for cond in conds]
    prompts = [prompt for parts in placed for _, prompt in parts]
    if not prompts:
        raise ValueError(
            f"{where} does not come from Motion Token Extract or through Motion Words, so its "
            "words are unknown. Put Motion Words on the CLIP wire before the node that encodes "
            "it, and check that positive and negative are not swapped."
        )
    for choice in dict.fromkeys(prompt.choice for prompt in prompts):
        # A word may be meant for another sampler's prompt, as in a long video made in chunks.
        choice.check(chain((p.text for p in prompts if p.choice == choice), queued_texts()))
    return [
        _mark(cond["cross_attn"], parts) if parts else None
        for cond, parts in zip(conds, placed, strict=True)
    ]


def marks_in(conditioning: Conditioning, where: str) -> list[MarkedPrompt | None]:
    """`marks_of` for a conditioning as it is on a wire."""
    return marks_of([{**extras, "cross_attn": tensor} for tensor, extras in conditioning], where)


def _prompts_in(cond: Cond, where: str) -> list[tuple[int, EncodedPrompt]]:
    """Host nodes copy the extras onto tensors that they change, so each prompt is checked."""
    embedding = cond.get("cross_attn", Tensor())
    found = prompts_on(embedding) or ([(0, cond[KEY])] if KEY in cond else [])
    parts = [(start, restored(prompt)) for start, prompt in found]
    if KEY in cond and parts[0][0]:
        parts.insert(0, (0, restored(cond[KEY])))
    for start, prompt in parts:
        if not has_fingerprint(embedding[:, start:], prompt.fingerprint):
            raise ValueError(
                f"{where} was changed after Motion Token Extract or Motion Words marked it (by "
                "Conditioning Zero Out, Average or the like), so it no longer holds the prompt's "
                "words. Connect the unchanged conditioning, or join prompts with Conditioning "
                "Combine or Concat."
            )
        is_alone = not start and len(parts) == 1
        if prompt.is_mixed and not (prompt.connector and is_alone):
            raise ValueError(
                f"{where} was saved or concatenated after LTX-2's connector had mixed its words. "
                "Encode it in this graph, as one prompt."
            )
    return parts


def _mark(embedding: Tensor, parts: list[tuple[int, EncodedPrompt]]) -> MarkedPrompt:
    readings = [prompt.reading for _, prompt in parts]
    token_indices = {
        moved(word, characters): tuple(start + index for index in indices)
        for (start, prompt), characters in zip(parts, starts_of(readings), strict=True)
        for word, indices in prompt.token_indices.items()
    }
    real = sorted({index for indices in token_indices.values() for index in indices})
    first = parts[0][1]
    source = first.connector.source if first.connector else embedding
    mark = MarkedPrompt(
        joined(readings),
        token_indices,
        fingerprint_of(embedding, 1 + max(real, default=0)),
        1.0 if first.is_t5 or not real else noise_scale(source[:, real]),
        first.connector,
    )
    mark.require_tokens(word for word, _ in mark.reading.targets)
    return mark
