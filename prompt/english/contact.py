"""Which things touch, carry or hold one another."""

from collections.abc import Iterator
from itertools import pairwise, product

from ..reading import Contact, Relation, Word
from . import verb_classes as verbs
from .cast import Thing
from .clauses import Action, Clauses
from .phrases import Phrase, low_of, tag_of
from .tags import VERB, Tag, pairset, wordset

_PREPOSITIONS: dict[str, Contact] = {
    **dict.fromkeys(("in", "inside", "into", "aboard", "within"), "in"),
    **dict.fromkeys(("on", "onto", "upon", "atop", "astride", "off"), "on"),
    **dict.fromkeys(("against", "through"), "touches"),
}
_VERBS: dict[str, Contact] = {
    **dict.fromkeys(("drive", "pilot", "steer", "board", "enter", "exit", "sail", "row"), "in"),
    **dict.fromkeys(("ride", "mount", "straddle", "climb"), "on"),
}
_JOINED = wordset("hand-in-hand arm-in-arm hand-to-hand linked interlocked intertwined entwined")
_ABOARD = wordset("""
    steering dashboard cockpit windshield seat seatbelt handlebars driver pilot rider passenger
    cyclist motorcyclist biker throttle helm backseat
""")
_BODILY = wordset("""
    embrace hug kiss handshake cuddle high-five duel fight fistfight combat brawl scuffle punch blow
    tackle waltz tango piggyback leash
""")
"""Nouns for what two do in touch."""
_MEETING = wordset("touch clash meet press intertwine interlock entwine clasp lock")
_GRASPING = pairset("pick up, scoop up, lift up, hold up, knock down, knock over, cling to")
_BEARING = wordset("arm lap shoulder back hand palm")
_REACH = 10


def find_contacts(clauses: Clauses) -> Iterator[Relation]:
    """A verb is taken to touch its object, unless it is known to work from afar."""
    for action in clauses.actions:
        if not action.attributive and action.at not in clauses.denied:
            for thing, kind, other in _of_action(action, clauses):
                yield _contact(thing, kind, other, action.verb.word)
    items = clauses.items
    yield from _implied(clauses)
    for at, things in clauses.named.items():  # "a cat on a horse"
        place = _place_after(at, clauses)
        if place and low_of(items[at + 1]) != "through":
            yield from (_contact(t, place[0], o) for t in things for o in place[1])
    yield from _borne(clauses)
    yield from _mutual(clauses)


def _borne(clauses: Clauses) -> Iterator[Relation]:
    """The baby of "she smiles at a baby in her arms" is with whoever acted last."""
    for action in clauses.actions:
        for at in range(action.at + 1, min(action.at + 4, len(clauses.items) - 2)):
            part = clauses.items[at + 2]
            is_borne = isinstance(part, Phrase) and part.lemma in _BEARING and part.is_owned
            if is_borne and low_of(clauses.items[at + 1]) in ("in", "on"):
                pairs = product(clauses.named.get(at, []), action.doers[:1])
                yield from (_contact(t, "in", o) for t, o in pairs if t.is_animate and t is not o)


def _mutual(clauses: Clauses) -> Iterator[Relation]:
    """Where a touch is named and not who takes part, it is between the first two in the scene."""
    items = clauses.items
    nouns = (
        isinstance(item, Phrase)
        and item.lemma in _BODILY
        and at not in clauses.denied
        and low_of(items[at + 1]) != "of"
        and not low_of(items[at - 1]).startswith("blow")
        for at, item in enumerate(items)
    )
    parts = (  # "their foreheads touching"
        action.verb.entry.verb in _MEETING
        and isinstance(part := items[clauses.before(action.at)], Phrase)
        and part.determiner == "their"
        and part.lemma not in ("eye", "gaze")
        and not isinstance(items[action.at + 1], Phrase)
        for action in clauses.actions
    )
    present = [t for t in clauses.cast.things if t.is_animate and not t.is_offstage]
    if present and (any(nouns) or any(parts)):
        first = present[0]
        if first.phrase.is_plural:
            yield Relation(first.noun, "touches", first.noun)
        elif len(present) > 1:
            yield Relation(first.noun, "touches", present[1].noun)


def _contact(thing: Thing, kind: Contact, other: Thing, verb: Word | None = None) -> Relation:
    # A rider's box without its mount's would leave the two free to part.
    other.is_placed |= (
        kind != "touches" and thing.is_animate and other.is_agent and not other.is_person
    )
    return Relation(thing.noun, kind, other.noun, verb)


def _implied(clauses: Clauses) -> Iterator[Relation]:
    """Someone at a steering wheel is in "the car", and two who go hand in hand touch."""
    tokens = (
        t for item in clauses.items for t in (item.tokens if isinstance(item, Phrase) else [item])
    )
    words = {token.low for token in tokens}
    things = clauses.cast.things
    if not (first := next((thing for thing in things if thing.is_animate), None)):
        return
    if words & _JOINED and (first.partners or first.phrase.is_plural):
        yield Relation(first.noun, "touches", (first.partners or [first])[-1].noun)
    vehicles = (t for t in things if t.is_agent and not t.is_animate and not t.is_landmark)
    is_inside = ("inside", ",") in pairwise(map(low_of, clauses.items))
    for vehicle in vehicles if is_inside or words & _ABOARD else ():
        if vehicle.phrase.determiner not in ("a", "an", "another") or vehicle.noun < first.noun:
            yield _contact(first, "in", vehicle)


def _place_after(at: int, clauses: Clauses) -> tuple[Contact, list[Thing]] | None:
    items = clauses.items
    if at + 2 >= len(items) or not (kind := _PREPOSITIONS.get(low_of(items[at + 1]))):
        return None
    if low_of(items[at + 2]) in ("top", "back") and low_of(items[at + 3]) == "of":
        return "on", clauses.named.get(at + 4, [])
    return kind, clauses.reached(at + 2)


def _of_action(action: Action, clauses: Clauses) -> Iterator[tuple[Thing, Contact, Thing]]:
    items, lemma, doers = clauses.items, action.verb.entry.verb, action.doers
    is_mutual = lemma in verbs.RECIPROCAL or (lemma == "dance" and len(doers) == 2)
    found: list[tuple[Contact, list[Thing]]] = []
    for at in range(action.at, min(action.at + _REACH, len(items) - 1)):
        following, low = items[at + 1], low_of(items[at])
        if tag_of(following) in (Tag.STOP, Tag.WHILE, Tag.COMMA) or tag_of(following) in VERB:
            break
        if isinstance(following, Phrase) and following.head.role == "subject":
            break
        word = low_of(following)
        is_mutual |= word in _JOINED or (low, word) in (("in", "hand"), ("in", "arm"))
        is_mutual |= low in ("against", "into", "on") and word in ("other", "another")
        if at == action.at and action.verb.tag is Tag.BE:
            continue
        if at == action.at and isinstance(following, Phrase):
            if word in ("other", "another") or (word == "hands" and lemma in ("hold", "shake")):
                is_mutual = lemma not in verbs.FROM_AFAR
            elif lemma not in verbs.FROM_AFAR and lemma not in verbs.STATES - verbs.HANDLING:
                is_mutual = False
                found.append((_VERBS.get(lemma, "touches"), clauses.reached(at + 1)))
        elif (
            (low == "with" and (is_mutual or lemma in ("dance", "play")))
            or (low == "by" and action.passive and lemma not in verbs.FROM_AFAR | verbs.STATES)
            or (lemma, low) in _GRASPING
            or (low == "around" and low_of(items[at - 1]) in ("arm", "arms"))
        ):
            found.append(("touches", clauses.reached(at + 1)))
        elif lemma not in verbs.FROM_AFAR and (place := _place_after(at - 1, clauses)):
            by_part = any(t.is_part for t in clauses.named.get(at - 1, ()))  # "her head on his arm"
            found.append(("touches", place[1]) if by_part or lemma in verbs.STRIKING else place)
    for kind, others in found:
        yield from (
            (thing, kind, other) for thing in doers for other in others if other is not thing
        )
    if is_mutual and len(doers) == 1 and doers[0].phrase.is_plural:
        yield doers[0], "touches", doers[0]
    elif is_mutual:
        yield from ((thing, "touches", other) for thing, other in pairwise(doers))
