"""How far a "not", a "no" or a "without" reaches."""

from .noun_classes import BODY, CLOTHES
from .phrases import Item, Phrase, low_of, tag_of
from .tagger import Token
from .tags import FINITE, NEGATIONS, VERB, Tag, pairset, wordset
from .verb_classes import CAMERA_MOVES

_DENYING_VERBS = wordset("avoid refuse fail refrain")
_DENYING_PAIRS = pairset("instead of, rather than, unable to, free of, free from, devoid of")
_NOBODY = wordset("nothing nobody none neither")
_PERSISTING = wordset("stop cease help quit")
"""To deny these is to affirm the next verb: "never stops running"."""
_HINDERING = wordset("keep prevent stop restrain")
_ALSO = ("only", "just")
_LEADING = wordset("let make allow have show see want get keep start begin")
"""To deny these is to deny the next verb too: "do not let it run"."""
_REACH = 24


def denied(items: list[Item]) -> set[int]:
    """The places of the verbs and phrases that the prompt says are not so."""
    found: set[int] = set()
    for at, item in enumerate(items):
        low, before = low_of(item), low_of(items[at - 1])
        if isinstance(item, Phrase):
            if item.opening in ("no", "zero", "neither") or low in _NOBODY:
                found.update((at, *_scope(items, at)))
            continue
        denies = low in NEGATIONS or item.entry.verb in _DENYING_VERBS
        denies |= low == "from" and _is_hindered(items, at)
        if (denies or (before, low) in _DENYING_PAIRS) and low_of(items[at + 1]) not in _ALSO:
            found.update((at, at - 1) if before in ("do", "does", "did") else (at,))
            found.update(_scope(items, at))
    return found


def _is_hindered(items: list[Item], at: int) -> bool:
    """As in "keep the flag from moving"."""
    verbs = (item.entry.verb for item in items[max(at - 3, 0) : at] if isinstance(item, Token))
    return low_of(items[at + 1]).endswith("ing") and not _HINDERING.isdisjoint(verbs)


def _scope(items: list[Item], start: int) -> list[int]:
    """What comes first after the denial, and whatever is listed with that."""
    found: list[int] = []
    last, is_open = items[start], True
    for at in range(start + 1, min(start + _REACH, len(items))):
        item, tag, before = items[at], tag_of(items[at]), items[at - 1]
        if isinstance(item, Phrase):
            is_own = is_open and (isinstance(before, Token) and before.tag not in VERB)
            if is_own and (at == start + 1 or tag_of(before) is not Tag.PREPOSITION):
                found.append(at)
                last = item
            elif item.head.role == "subject" and not is_open:
                break
        elif tag in VERB:
            assert isinstance(item, Token)
            if not is_open or _is_anothers(item, last, before):
                break
            found.append(at)
            if item.entry.verb in _PERSISTING and low_of(items[at + 1]).endswith("ing"):
                break
            last, is_open = item, item.entry.verb in _LEADING or tag_of(items[at + 1]) is Tag.TO
        elif tag in (Tag.AND, Tag.COMMA):
            if not _goes_on(items, at, last, low_of(items[start])):
                break
            is_open = True
        elif tag in (Tag.STOP, Tag.WHILE, Tag.WHICH):
            break
        elif isinstance(last, Phrase) and last.head.role != "object":
            continue  # "Nothing else in the scene moves"
        elif tag in (Tag.PREPOSITION, Tag.ADJECTIVE) and low_of(item) not in ("of", "from"):
            is_open = is_open and tag is Tag.ADJECTIVE and tag_of(items[at + 1]) in VERB
    return found


def _is_anothers(verb: Token, denied: Item, before: Item) -> bool:
    """It is the man's in "a man with no hat runs", and the cars' in "with no cars passing"."""
    if not isinstance(denied, Phrase) or denied.head.role != "object" or denied is not before:
        return False
    is_finite = verb.tag in FINITE and verb.low not in CAMERA_MOVES
    return is_finite or denied.lemma in CLOTHES or denied.lemma in BODY


def _goes_on(items: list[Item], at: int, last: Item, denial: str) -> bool:
    """Whether this comma or conjunction is inside a denied list: "walking, talking or turning"."""
    length, form = 0, tag_of(last)
    ends_in_ing = low_of(last).endswith("ing")
    for place in range(at, min(at + _REACH, len(items) - 1)):
        low, tag, following = low_of(items[place]), tag_of(items[place]), items[place + 1]
        if low in ("or", "nor"):
            return True
        if tag is Tag.AND:
            in_series = ends_in_ing and low_of(following).endswith("ing")
            return in_series and low == "and" and denial not in ("not", "never")
        # "No warping, flickering, melting" needs no "or".
        is_alone = tag_of(items[min(place + 2, len(items) - 1)]) in (Tag.COMMA, Tag.STOP, Tag.AND)
        is_next = tag is Tag.COMMA and items[place - 1] is last
        if is_next and ends_in_ing and low_of(following).endswith("ing") and is_alone:
            return True
        length = 0 if tag is Tag.COMMA else length + 1
        is_clause = isinstance(following, Phrase) and following.opening in (
            "the",
            "he",
            "she",
            "it",
        )
        if tag in (Tag.STOP, Tag.WHILE, Tag.BE) or length > 3 or (tag is Tag.COMMA and is_clause):
            break
        if tag is Tag.RUNS and form is not Tag.RUNS:
            break
    return False
