"""Deciding which verbs show motion, which only a posture, and which neither."""

from typing import Literal

from . import noun_classes as nouns
from . import verb_classes as verbs
from .clauses import Action, Clauses
from .false_verbs import is_false
from .phrases import Phrase, low_of, tag_of
from .tags import Tag, pairset, wordset

Meaning = Literal["motion", "posture", "none"]

_IDIOMS = pairset("""
    stand out, look like, take place, take center, draw attention, catch light,
    leave trail, steal show, catch wind, catch eye, catch glow, break silence, give impression,
    get ready, take on, go about
""")
_MOVING_SENSES = pairset("""
    stand up, sit down, sit up, lie down, lean forward, lean in, lean back, look around,
    look back, light up, set off, set down, hold up, hold out, fill up, cast off, hang up,
    come alive, well up, look over, sit back, lie back, lean closer, lean down, lean over,
    gain speed, gain momentum, gain altitude
""")
_ACTIONS_OF_AGENTS = wordset("""
    cast fill serve balance light measure blend decorate cover give offer set prepare help tend
    present hide
""")
"""States when light or a room is the subject, and actions when a person is."""
_BEGINS = wordset("begins begin starts start")
_FILLING = nouns.SUBSTANCES - wordset("light sunlight moonlight energy grass traffic")
_PATHS = wordset("off into onto through toward towards away")


def meaning_of(action: Action, clauses: Clauses) -> Meaning:
    verb, lemma, items = action.verb, action.verb.entry.verb, clauses.items
    is_denied = action.at in clauses.denied or verb.low.startswith("non-")
    if is_denied or verb.tag in (Tag.BE, Tag.MODAL):
        return "none"
    if isinstance(phrase := items[action.at], Phrase):
        return _attributive(action, phrase)
    following = items[action.at + 1]
    if (lemma, low_of(following)) in _IDIOMS:
        return "none"
    # Where the other verbs are in the present, "her hair combed back" is no past tense.
    in_series = tag_of(items[action.at - 1]) is Tag.AND
    if action.passive or (verb.tag is Tag.RAN and clauses.is_in_present and not in_series):
        return _passive(action, clauses)
    if (lemma, low_of(following)) in _MOVING_SENSES:
        return "motion"
    if lemma in verbs.POSTURES:
        is_begun = low_of(items[action.at - 1]) == "to" and low_of(items[action.at - 2]) in _BEGINS
        return "motion" if is_begun and lemma in ("stand", "sit") else "posture"
    by_agent = any(thing.is_animate or thing.lives for thing in action.doers)
    if lemma == "make" and isinstance(following, Phrase):
        causative = tag_of(items[action.at + 2]) in (Tag.RUN, Tag.ADJECTIVE)
        return "motion" if by_agent and not causative and following.lemma != "contact" else "none"
    if lemma in verbs.STATES:
        concrete = any(not thing.is_abstract for thing in clauses.named.get(action.at + 1, []))
        progressive = tag_of(items[clauses.before(action.at)]) is Tag.BE
        acts = (concrete or progressive) if lemma in _ACTIONS_OF_AGENTS else False
        acts |= progressive and lemma == "use"
        if by_agent:
            return (
                "motion"
                if acts or (lemma == "bathe" and not isinstance(following, Phrase))
                else "none"
            )
        subjects = {thing.lemma for thing in action.doers}
        spreads = lemma in ("fill", "envelop") and subjects & _FILLING
        return "motion" if spreads or (lemma == "set" and "sun" in subjects) else "none"
    return "none" if is_false(action, clauses) else "motion"


def _attributive(action: Action, phrase: Phrase) -> Meaning:
    lemma = action.verb.entry.verb
    modified = phrase.tokens[phrase.tokens.index(action.verb) + 1].entry.noun
    if any(thing.is_abstract for thing in action.doers):
        return "none"
    if not nouns.EQUIPMENT.isdisjoint((modified, phrase.lemma)):
        return "motion" if lemma in verbs.UNPURPOSED or lemma in verbs.PROCESSES else "none"
    if lemma in verbs.MOVEMENT or lemma in verbs.PROCESSES:
        return "motion"
    costs = action.verb.entry.costs  # Not so "piercing eyes" or "cooking oil".
    if lemma in verbs.PHYSICAL and costs[Tag.ING_ADJECTIVE] >= 1 and costs.get(Tag.NOUN, 9) >= 4.5:
        return "motion"
    if any(thing.is_animate for thing in action.doers) and lemma in verbs.POSTURES:
        return "posture"
    return "none"


def _passive(action: Action, clauses: Clauses) -> Meaning:
    """ "Is thrown" and "is being poured" happen; "is covered" and "pulled back" have happened."""
    lemma, before = action.verb.entry.verb, clauses.items[clauses.before(action.at)]
    if lemma in ("perch", "seat", "park"):
        return "posture"
    if tag_of(before) is not Tag.BE or lemma in verbs.STATES or lemma in verbs.POSTURES:
        return "none"
    if low_of(before) == "being" or low_of(clauses.items[action.at + 1]) in _PATHS:
        return "motion"
    # "Her head is tilted" gives a pose.
    is_pose = any(t.lemma == "hair" or (t.is_part and t.phrase.is_owned) for t in action.doers)
    is_thing = not is_pose and not any(thing.is_abstract for thing in action.doers)
    return "motion" if is_thing and lemma in verbs.MOVEMENT - {"scatter", "spread"} else "none"
