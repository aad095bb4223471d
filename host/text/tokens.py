"""Which tokens of a conditioning each word of the prompt became, by the CLIP's own tokenizer."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ...prompt.reading import Word
from ...prompt.token_indices import align
from .encoders import TURN_ENDS, encoder_of


def token_indices_of(
    clip: Any, tokens: dict[str, Any], text: str, words: Sequence[Word], length: int | None = None
) -> dict[Word, tuple[int, ...]]:
    """A word that the vocabulary cannot spell gets none.

    `length` is the conditioning's. Encoders crop only in front: a template, or left padding.
    """
    encoder = encoder_of(tokens)
    tokenizer = encoder.tokenizer_of(clip)
    # A loaded `embedding:` is a tensor in place of an id.
    pieces = [
        tokenizer.inv_vocab.get(token, "") if isinstance(token, int) else ""
        for chunk in tokens[encoder.key]
        for token, *_ in chunk
    ]
    kept = takewhile(lambda piece: piece not in TURN_ENDS, pieces[-length:] if length else pieces)
    reads_embeddings = encoder.reads_embeddings and tokenizer.embedding_directory is not None
    spellings = [encoder.spelling(piece) for piece in kept]
    return align(text, words, spellings, encoder.reads_weights, reads_embeddings)
