"""A group and its members are the same individuals, so only one or the other gets boxes."""

from . import noun_classes as nouns
from .cast import Thing
from .tags import wordset

_ANYONE = wordset("people person individual figure character friend adult couple duo pair")
_SOMEONE = _ANYONE | wordset("man woman boy girl lady guy")
_PAIRS = ("couple", "duo", "pair")
_REACH = 24


def without_doubles(things: list[Thing]) -> list[Thing]:
    """The members stay if they make up the whole group or have places, and else the group does."""
    animate = [thing for thing in things if thing.is_animate]
    doubles: set[Thing] = set()
    for at, whole in enumerate(animate):
        later = animate[at + 1 : at + _REACH]
        size = 2 if whole.lemma in _PAIRS else whole.phrase.count
        if not (whole.phrase.is_plural or size > 1):
            if not whole.is_placed and any(_is_said_again(whole, thing) for thing in later):
                doubles.add(whole)
        elif members := [thing for thing in later if _is_member(thing, whole)]:
            is_told_apart = 1 < size <= len(members) or any(thing.is_placed for thing in members)
            doubles.update([whole] if is_told_apart and not whole.is_placed else members)
    return [thing for thing in things if thing not in doubles]


def _is_member(thing: Thing, whole: Thing) -> bool:
    phrase = thing.phrase
    if phrase.is_plural or thing in whole.partners:
        return False
    if thing.lemma == whole.lemma:
        return thing.sentence > whole.sentence or phrase.determiner not in ("a", "an")
    is_counted = whole.phrase.count > 1 or whole.lemma in _PAIRS
    if is_counted and whole.lemma in nouns.PEOPLE and whole.lemma not in nouns.MALE | nouns.FEMALE:
        is_known = phrase.determiner in ("the", "one") or whole.lemma in _ANYONE
        return is_known and thing.lemma in _SOMEONE
    return False


def _is_said_again(first: Thing, thing: Thing) -> bool:
    """As in "A knight waits. In the middle of the image a knight stands"."""
    is_twin = thing.has_twin and thing.lemma == first.lemma and not thing.phrase.is_plural
    return is_twin and thing.is_placed and not thing.is_described
