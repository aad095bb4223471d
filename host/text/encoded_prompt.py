"""What an encoding leaves on its conditioning, so that the words can be found when needed."""

from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from ...prompt.reading import Reading, Word
from ...prompt.token_indices import align
from .connector import Connector
from .word_choice import WordChoice

FINGERPRINT_CHANNELS = 32


def fingerprint_of(embedding: Tensor, tokens: int) -> Tensor:
    """Enough of the first tokens to tell whether a node has changed them."""
    return embedding[:, :tokens, :FINGERPRINT_CHANNELS].to("cpu", copy=True)


def has_fingerprint(embedding: Tensor, fingerprint: Tensor) -> bool:
    return torch.equal(fingerprint_of(embedding, fingerprint.shape[1]), fingerprint)


@dataclass(frozen=True, eq=False)
class EncodedPrompt:
    """A prompt with its tokens. It is read on first use, so an unguided prompt costs nothing."""

    text: str
    choice: WordChoice
    pieces: tuple[bytes, ...]
    """What each token of the embedding spells of the prompt, in UTF-8."""
    fingerprint: Tensor
    is_t5: bool = True
    reads_weights: bool = True
    reads_embeddings: bool = True
    is_mixed: bool = False
    """Whether LTX-2's connector has run, so that `pieces` describes the connector's input."""
    connector: Connector | None = None

    @cached_property
    def reading(self) -> Reading:
        return self.choice.where_present().read(self.text)[0]

    @cached_property
    def token_indices(self) -> dict[Word, tuple[int, ...]]:
        words = [*self.reading.words, *(word for word, _ in self.reading.targets)]
        return align(self.text, words, self.pieces, self.reads_weights, self.reads_embeddings)

    def __deepcopy__(self, _: object) -> "EncodedPrompt":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Save as a plain dict, since a default `torch.load` refuses classes that it does not know.

        The connector is a part of the text encoder, and stays behind.
        """
        saved = {field.name: getattr(self, field.name) for field in fields(self)}
        pieces = [piece.hex() for piece in self.pieces]
        saved.update(choice=asdict(self.choice), pieces=pieces, connector=None)
        return OrderedDict, (), None, None, iter(saved.items())


def restored(prompt: EncodedPrompt | Mapping[str, Any]) -> EncodedPrompt:
    """The prompt itself, whether or not its conditioning has been saved and loaded."""
    if not isinstance(prompt, Mapping):
        return prompt
    pieces = tuple(map(bytes.fromhex, prompt["pieces"]))
    return EncodedPrompt(**{**prompt, "choice": WordChoice(**prompt["choice"]), "pieces": pieces})
