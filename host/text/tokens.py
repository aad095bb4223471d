"""What each token of an embedding spells, by the CLIP's own tokenizer."""

from typing import Any

from .encoders import TURN_ENDS, Encoder


def pieces_of(encoder: Encoder, tokenizer: Any, chunks: list[Any], length: int) -> list[bytes]:
    """The prompt's share of each of an embedding's `length` tokens, up to the last that has one.

    Encoders crop templates and padding in front, and a picture there grows to many tokens, so the
    tokenizer's output is matched to the embedding from the end.
    """
    tokens = [token for chunk in chunks for token, *_ in chunk]
    # A loaded `embedding:` is a tensor in place of an id, and a picture is a dict.
    names = [tokenizer.inv_vocab.get(t, "") if isinstance(t, int) else "" for t in tokens]
    pictures = [at for at, token in enumerate(tokens) if isinstance(token, dict)]
    *earlier_ends, end = [at for at, name in enumerate(names) if name in TURN_ENDS] or [len(names)]
    start = 1 + max([*pictures, *earlier_ends], default=-1)

    kept = min(end + 1, len(names)) if encoder.crops_tail else len(names)
    shift = length - kept if pictures else min(length - kept, 0)
    first = max(start, -shift)
    pieces = [b""] * (first + shift) + [encoder.spelling(name) for name in names[first:end]]
    while pieces and not pieces[-1]:
        pieces.pop()
    return pieces
