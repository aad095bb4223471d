"""How far a "not", a "no" or a "without" reaches."""

from .phrases import Item, Phrase, low_of, tag_of
from .tagger import Token
from .tags import FINITE, NEGATIONS, VERB, Tag, pairset, wordset

_DENYING_VERBS = wordset("avoid refuse fail refrain")
_DENYING_PAIRS = pairset("instead of, rather than, unable to, free of, free from, devoid of")
_NOBODY = wordset("nothing nobody none neither")
_PERSISTING = wordset("stop cease help quit")
"""To deny these is to affirm the next verb: "never stops running"."""
_ALSO = ("only", "just")
_REACH = 24


def denied(items: list[Item]) -> set[int]:
    """The places of the verbs and phrases that the prompt says are not so."""
    found: set[int] = set()
    for at, item in enumerate(items):
        low, before = low_of(item), low_of(items[at - 1])
        if isinstance(item, Phrase):
            if item.opening in ("no", "zero", "neither") or low in _NOBODY:
                found.add(at)
                found.update(_scope(items, at, leads_to_verb=item.head.role != "object"))
            continue
        denies = low in NEGATIONS or item.entry.verb in _DENYING_VERBS
        if (denies or (before, low) in _DENYING_PAIRS) and low_of(items[at + 1]) not in _ALSO:
            found.update((at, at - 1) if before in ("do", "does", "did") else (at,))
            found.update(_scope(items, at, leads_to_verb=True))
    return found


def _scope(items: list[Item], start: int, leads_to_verb: bool) -> list[int]:
    """What comes first after the denial, and whatever is listed with that."""
    found: list[int] = []
    is_open, last_verb = leads_to_verb, None
    takes_phrase = not isinstance(items[start], Phrase)
    for at in range(start + 1, min(start + _REACH, len(items))):
        item, tag = items[at], tag_of(items[at])
        if isinstance(item, Phrase):
            if is_open and takes_phrase:
                found.append(at)
            elif item.head.role == "subject":
                break
            # "Without the camera moving" denies a move, and "without a hat, running" does not.
            is_listed = tag_of(items[at - 1]) in (Tag.AND, Tag.COMMA)
            is_open = is_open and takes_phrase and (is_listed or _has_verb_before(items, start))
        elif tag in VERB:
            if not is_open or (tag in FINITE and low_of(items[start]) == "without" and found):
                break
            found.append(at)
            if item.entry.verb in _PERSISTING:
                break
            last_verb, takes_phrase = item, False
        elif tag in (Tag.AND, Tag.COMMA):
            if not _goes_on(items, at, last_verb, low_of(items[start])):
                break
            is_open, takes_phrase = True, True
        elif tag in (Tag.STOP, Tag.WHILE, Tag.WHICH):
            break
        elif tag is Tag.PREPOSITION and low_of(item) not in ("of", "from"):
            is_open = False
    return found


def _has_verb_before(items: list[Item], at: int) -> bool:
    tags = [tag_of(item) for item in items[max(at - 8, 0) : at]][::-1]
    return not VERB.isdisjoint(tags[: tags.index(Tag.STOP)] if Tag.STOP in tags else tags)


def _goes_on(items: list[Item], at: int, last_verb: Token | None, denial: str) -> bool:
    """Whether this comma or conjunction is inside a denied list: "walking, talking or turning"."""
    length = 0
    for place in range(at, min(at + _REACH, len(items) - 1)):
        low, tag, following = low_of(items[place]), tag_of(items[place]), items[place + 1]
        if low in ("or", "nor"):
            return True
        if tag is Tag.AND:
            in_series = last_verb is not None and last_verb.tag is tag_of(following) is Tag.RUNNING
            return in_series and low == "and" and denial == "without"
        length = 0 if tag is Tag.COMMA else length + 1
        is_clause = isinstance(following, Phrase) and following.opening in (
            "the",
            "he",
            "she",
            "it",
        )
        if tag in (Tag.STOP, Tag.WHILE, Tag.BE) or length > 3 or (tag is Tag.COMMA and is_clause):
            break
        if tag is Tag.RUNS and not (last_verb and last_verb.tag is Tag.RUNS):
            break
    return False
