"""Deciding which verbs show motion, which only a posture, and which neither."""

from typing import Literal

from . import noun_classes as nouns
from . import verb_classes as verbs
from .clauses import Action, Clauses
from .phrases import Phrase, low_of, tag_of
from .tags import Tag, pairset, wordset

Meaning = Literal["motion", "posture", "none"]

_IDIOMS = pairset("""
    stand out, look like, take place, take center, draw attention, catch light,
    leave trail, steal show
""")
_MOVING_SENSES = pairset("""
    stand up, sit down, sit up, lie down, lean forward, lean in, lean back, look around,
    look back, light up, set off, set down, hold up, hold out, fill up, cast off, hang up,
    come alive, well up, look over, sit back, lie back, lean closer, lean down, lean over
""")
_ACTIONS_OF_AGENTS = wordset("""
    cast fill serve balance light measure blend decorate cover give offer set prepare help tend
    present hide
""")
"""States when light or a room is the subject, and actions when a person is."""
_EXTENT = wordset("stretch extend lead wind run curve rise reach spread roll sprawl climb meet")
"""What a road or a mountain does without moving."""
_BEGINS = wordset("begins begin starts start")
_FILLING = nouns.SUBSTANCES - wordset("light sunlight moonlight energy grass traffic")
_BUILT = wordset("structure tower wall column pillar ruin architecture peak ridge")
_WATERS = wordset("river stream sea ocean")
_OF_LIGHT = wordset("dim darken flare glitch return change spread switch strobe flood extend")
_PATHS = wordset("off into onto through toward towards away")
_SCENE_CHANGES = wordset("transition shift cut fade change switch")


def meaning_of(action: Action, clauses: Clauses) -> Meaning:
    verb, lemma, items = action.verb, action.verb.entry.verb, clauses.items
    if (
        verb.tag in (Tag.BE, Tag.MODAL)
        or action.at in clauses.denied
        or verb.low.startswith("non-")
    ):
        return "none"
    if isinstance(phrase := items[action.at], Phrase):
        return _attributive(action, phrase)
    following = items[action.at + 1]
    if (lemma, low_of(following)) in _IDIOMS:
        return "none"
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
            return "motion" if acts or lemma == "bathe" else "none"
        subjects = {thing.lemma for thing in action.doers}
        spreads = lemma in ("fill", "envelop") and subjects & _FILLING
        return "motion" if spreads or (lemma == "set" and "sun" in subjects) else "none"
    if _is_listed_noun(action, clauses) or (
        lemma in ("open", "close", "unfold") and _is_picture(action)
    ):
        return "none"
    if lemma not in verbs.PHYSICAL and not _is_action_all_the_same(action, clauses):
        return "none"
    return "none" if not by_agent and _is_figurative(action, clauses) else "motion"


def _is_figurative(action: Action, clauses: Clauses) -> bool:
    """Roads wind, light carves and voices climb, and nothing moves."""
    lemma, doer = action.verb.entry.verb, next(iter(action.doers), None)
    if not doer or doer.is_agent:
        return False
    if doer.lemma in nouns.SOUNDS or lemma in ("read", "display"):
        return True
    if lemma in _EXTENT and doer.lemma in nouns.PLACES | _BUILT:
        return doer.lemma not in _WATERS
    if lemma in verbs.MOVEMENT or lemma in verbs.PROCESSES or lemma in _SCENE_CHANGES:
        return False
    objects = clauses.named.get(action.at + 1 + (low_of(clauses.items[action.at + 1]) == "out"), [])
    if _is_aside(action, clauses) and any(
        t.is_abstract or t.lemma in nouns.LIGHTS for t in objects
    ):
        return True
    if doer.lemma in nouns.LIGHTS:
        return _is_aside(action, clauses) or lemma not in _OF_LIGHT
    return doer.is_abstract and bool(doer.phrase.determiner or action.at + 1 in clauses.named)


def _is_picture(action: Action) -> bool:
    return any(thing.lemma in nouns.PICTURES for thing in action.doers)


def _is_aside(action: Action, clauses: Clauses) -> bool:
    """A participle after a comma or "and", with which descriptions often end."""
    link = tag_of(clauses.items[clauses.before(action.at)])
    return action.verb.tag is Tag.RUNNING and link in (Tag.COMMA, Tag.AND)


def _is_listed_noun(action: Action, clauses: Clauses) -> bool:
    """With nothing after it and nobody to do it, it is a noun: "then a soft glass clink"."""
    verb, costs = action.verb, action.verb.entry.costs
    if tag_of(clauses.items[action.at + 1]) not in (Tag.STOP, Tag.COMMA, Tag.AND, Tag.WHILE):
        return False
    if "-" in verb.low:  # "boundary-pushing"
        return (
            tag_of(clauses.items[action.at - 1]) in (Tag.COMMA, Tag.AND) and clauses.is_in_present
        )
    if verb.entry.verb in verbs.MOVEMENT or any(thing.is_agent for thing in action.doers):
        return False
    is_plural = (
        any(thing.phrase.is_plural for thing in action.doers) and action.at - 1 in clauses.named
    )
    return (
        verb.tag is Tag.RUN
        and Tag.NOUN in costs
        and not is_plural
        and tag_of(clauses.items[action.at - 1]) is not Tag.TO
        and not _follows_verb(action, clauses)
    )


def _follows_verb(action: Action, clauses: Clauses) -> bool:
    return any(tag_of(item) is Tag.RUN for item in clauses.items[max(action.at - 3, 0) : action.at])


def _is_action_all_the_same(action: Action, clauses: Clauses) -> bool:
    """A verb in no class may be a noun, or a figure of speech such as "lending depth"."""
    verb, objects = action.verb, clauses.named.get(action.at + 1, [])
    is_aside = _is_aside(action, clauses)
    if any(thing.is_agent or thing.is_camera or thing.lives for thing in action.doers):
        return not (is_aside and any(thing.is_abstract for thing in objects))
    is_scenery = any(thing.lemma in nouns.PLACES for thing in action.doers)
    if is_aside or is_scenery or any(thing.is_abstract for thing in (*action.doers, *objects)):
        return False
    following = tag_of(clauses.items[action.at + 1])
    if verb.tag is Tag.RUNNING:
        has_auxiliary = tag_of(clauses.items[clauses.before(action.at)]) is Tag.BE
        return (
            has_auxiliary
            or following not in (Tag.COMMA, Tag.STOP)
            or Tag.NOUN not in verb.entry.costs
            or verb.entry.costs[Tag.NOUN] > 4
        )
    is_rare = verb.entry.costs.get(verb.tag, 0) >= 3
    return bool(action.doers) and (not is_rare or following in (Tag.ADVERB, Tag.PREPOSITION))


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
    is_thing = not any(thing.is_abstract or thing.lemma == "hair" for thing in action.doers)
    return "motion" if is_thing and lemma in verbs.MOVEMENT - {"scatter", "spread"} else "none"
