"""Which tokens each word of a prompt became, found by aligning the letters of both."""

import codecs
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .markup import EMBEDDING, WEIGHT, blank
from .reading import Word


def letters(text: str) -> str:
    """What survives tokenisation: no case, spacing, punctuation or full-width forms."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return "".join(character for character in folded if character.isalnum())


def prompt_letters(
    text: str, reads_weights: bool, reads_embeddings: bool
) -> Iterator[tuple[str, int]]:
    """Each letter that the encoder reads, with its position in the prompt."""
    text = blank(text, *[WEIGHT] * reads_weights, *[EMBEDDING] * reads_embeddings)
    for position, character in enumerate(text):
        for letter in letters(character):
            yield letter, position


def token_letters(pieces: Sequence[bytes]) -> Iterator[tuple[str, range]]:
    """Each letter that the pieces spell, with its tokens: a rare character takes several."""
    utf8 = codecs.getincrementaldecoder("utf-8")(errors="replace")
    first = 0
    for index, piece in enumerate(pieces):
        for character in utf8.decode(piece):
            for letter in letters(character):
                yield letter, range(first, index + 1)
            first = index
        if not utf8.getstate()[0]:
            first = index + 1


def align(
    text: str,
    words: Sequence[Word],
    pieces: Sequence[bytes],
    reads_weights: bool = True,
    reads_embeddings: bool = True,
) -> dict[Word, tuple[int, ...]]:
    """Each word's tokens. `pieces` holds what each token spells of the prompt, in UTF-8."""
    from rapidfuzz.distance import Indel

    typed = list(prompt_letters(text, reads_weights, reads_embeddings))
    spelt = list(token_letters(pieces))
    wanted, found = ("".join(pair[0] for pair in side) for side in (typed, spelt))
    # A label in front, such as "<Audio 1>:", could lend its letters to the prompt's first word.
    if (at := found.rfind(wanted)) >= 0:
        blocks: Iterable[Any] = [(0, at, len(wanted))]
    else:
        blocks = Indel.editops(wanted, found).as_matching_blocks()

    tokens_at: list[set[int]] = [set() for _ in text]
    for start, spelt_start, size in blocks:
        for offset in range(size):
            tokens_at[typed[start + offset][1]].update(spelt[spelt_start + offset][1])
    return {word: tuple(sorted(set().union(*tokens_at[word.start : word.end]))) for word in words}
