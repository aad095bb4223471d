"""The dictionary forms of a word, for comparing words that are inflected differently."""

import re
import unicodedata
from functools import lru_cache

from .english import dictionary
from .words import HAN

CHINESE = re.compile(f"[{HAN}]+")
_IRREGULAR = {"people": "person", "geese": "goose", "oxen": "ox"}


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=4096)
def forms(word: str) -> frozenset[str]:
    """The word itself and what it may be an inflection of: "Leaves" is leaves, leaf and leave."""
    word = fold(word)
    lemmas = dictionary.lemmas(word)
    found = {word, _IRREGULAR.get(word, word), *lemmas.get("NOUN", ()), *lemmas.get("VERB", ())}
    if not lemmas and word.endswith("s"):
        found |= {word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word)}
    if not lemmas and word.endswith("ing"):
        found |= {word[:-3], word[:-3] + "e"}
    return frozenset(found)


def is_participle(word: str) -> bool:
    return word.endswith(("ing", "ed")) and len(forms(word)) > 1


def is_modifier(word: str) -> bool:
    """Whether the word describes. The lexicon's adjectives include nouns, but those never grade."""
    classes = dictionary.lemmas(word).keys()
    describes = "NOUN" not in classes and bool({"ADJ", "ADV"} & classes)
    return describes or is_participle(word) or word in dictionary.gradable()
