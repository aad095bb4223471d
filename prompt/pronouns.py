"""Which nouns a pronoun can stand for, where the prompt does not say."""

from collections.abc import Iterable

from .chinese import lexicon as chinese
from .chinese.phrases import is_person
from .english import noun_classes as nouns
from .word_forms import CHINESE, forms

_STANDS_FOR = {
    **dict.fromkeys(("she", "her", "她", "她们"), "female"),
    **dict.fromkeys(("he", "him", "他"), "male"),
    **dict.fromkeys(("they", "them", "both", "他们", "两人", "二人"), "person"),
    **dict.fromkeys(("it", "它", "它们"), "thing"),
}


def is_pronoun(word: str) -> bool:
    return word.lower() in _STANDS_FOR


def is_plural(pronoun: str) -> bool:
    return pronoun.lower() in ("they", "them", "both") or pronoun[-1] in "们人"


def fit(pronoun: str, candidates: Iterable[str]) -> int:
    """How well the pronoun suits the best of these nouns. 0 means not at all."""
    wanted = _STANDS_FOR[pronoun.lower()]

    def score(noun: str) -> int:
        kind = _kind(noun)
        if kind == wanted or (wanted == "person" and kind in ("female", "male")):
            return 3
        if wanted == "thing" or kind in ("female", "male"):
            return 0
        return 2 if kind == "person" else 1  # A pet may be "she", and so may a name.

    return max(map(score, candidates), default=0)


def _kind(noun: str) -> str:
    if CHINESE.match(noun):
        if not is_person(noun):
            return "thing"
        return "male" if "男" in noun else "person" if chinese.FEMALE.isdisjoint(noun) else "female"
    classes = {"female": nouns.FEMALE, "male": nouns.MALE, "person": nouns.PEOPLE}
    return next((kind for kind, lemmas in classes.items() if forms(noun) & lemmas), "thing")
