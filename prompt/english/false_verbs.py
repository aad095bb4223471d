"""Words that parse as actions and are none: figures of speech, and nouns in a list."""

from . import noun_classes as nouns
from . import verb_classes as verbs
from .clauses import Action, Clauses
from .phrases import low_of, tag_of
from .tags import Tag, wordset

_EXTENT = wordset("stretch extend lead wind run curve rise reach spread roll sprawl climb meet")
"""What a road or a mountain does without moving."""
_FIXED = nouns.PLACES | wordset("structure tower pillar ruin architecture peak ridge")
_WATERS = wordset("river stream sea ocean")
_OF_LIGHT = wordset("dim darken flare glitch return change spread switch strobe flood extend")
_LIGHTING = wordset("fall play")
_SCENE_CHANGES = wordset("transition shift cut fade change switch")


def is_false(action: Action, clauses: Clauses) -> bool:
    is_gerund = action.verb.tag is Tag.RUNNING and low_of(clauses.items[action.at - 1]) == "with"
    if is_gerund or _is_listed_noun(action, clauses):
        return True
    if action.verb.entry.verb not in verbs.PHYSICAL and not _acts_all_the_same(action, clauses):
        return True
    return not any(thing.is_animate for thing in action.doers) and _is_figurative(action, clauses)


def _is_figurative(action: Action, clauses: Clauses) -> bool:
    """Roads wind, light carves, voices climb and scenes open, and nothing moves."""
    lemma, doer = action.verb.entry.verb, next(iter(action.doers), None)
    if not doer or doer.is_agent or doer.lives:
        return False
    if doer.lemma in nouns.SOUNDS or lemma in ("read", "display"):
        return True
    if doer.lemma in nouns.PICTURES and lemma in ("open", "close", "unfold"):
        return True
    if lemma in _EXTENT and doer.lemma in _FIXED:
        return doer.lemma not in _WATERS
    if doer.lemma in nouns.LIGHTS and lemma in _LIGHTING:
        return True
    if lemma in verbs.MOVEMENT or lemma in verbs.PROCESSES or lemma in _SCENE_CHANGES:
        return False
    is_aside, has_particle = (
        _is_aside(action, clauses),
        low_of(clauses.items[action.at + 1]) == "out",
    )
    objects = clauses.named.get(action.at + 1 + has_particle, [])
    if (is_aside or lemma == "form") and any(
        thing.is_abstract or thing.lemma in nouns.LIGHTS for thing in objects
    ):
        return True
    if doer.lemma in nouns.LIGHTS:
        return is_aside or lemma not in _OF_LIGHT
    return doer.is_abstract and bool(doer.phrase.determiner or action.at + 1 in clauses.named)


def _is_aside(action: Action, clauses: Clauses) -> bool:
    """A participle after a comma or "and", with which descriptions often end."""
    link = tag_of(clauses.items[clauses.before(action.at)])
    return action.verb.tag is Tag.RUNNING and link in (Tag.COMMA, Tag.AND)


def _is_listed_noun(action: Action, clauses: Clauses) -> bool:
    """With nothing after it and nobody to do it, it is a noun: "then a soft glass clink"."""
    verb, at, items = action.verb, action.at, clauses.items
    if tag_of(items[at + 1]) not in (Tag.STOP, Tag.COMMA, Tag.AND, Tag.WHILE):
        return False
    before = [tag_of(item) for item in items[max(at - 3, 0) : at]]
    if "-" in verb.low:  # "boundary-pushing"
        return clauses.is_in_present and tag_of(items[at - 1]) in (Tag.COMMA, Tag.AND)
    if verb.entry.verb in verbs.MOVEMENT or any(thing.is_agent for thing in action.doers):
        return False
    agrees = at - 1 in clauses.named and any(thing.phrase.is_plural for thing in action.doers)
    is_led = agrees or Tag.RUN in before or before[-1:] == [Tag.TO]
    return verb.tag is Tag.RUN and Tag.NOUN in verb.entry.costs and not is_led


def _acts_all_the_same(action: Action, clauses: Clauses) -> bool:
    """A verb in no class may be a noun, or a figure of speech such as "lending depth"."""
    verb, objects = action.verb, clauses.named.get(action.at + 1, [])
    is_aside = _is_aside(action, clauses)
    if any(thing.is_agent or thing.is_camera or thing.lives for thing in action.doers):
        return not (is_aside and any(thing.is_abstract for thing in objects))
    is_scenery = any(thing.lemma in nouns.PLACES for thing in action.doers)
    if is_aside or is_scenery or any(thing.is_abstract for thing in (*action.doers, *objects)):
        return False
    following, costs = tag_of(clauses.items[action.at + 1]), verb.entry.costs
    if verb.tag is Tag.RUNNING:
        has_auxiliary = tag_of(clauses.items[clauses.before(action.at)]) is Tag.BE
        may_be_noun = following in (Tag.COMMA, Tag.STOP) and costs.get(Tag.NOUN, 9) <= 4
        return has_auxiliary or not may_be_noun
    is_rare = costs.get(verb.tag, 0) >= 3
    return bool(action.doers) and (not is_rare or following in (Tag.ADVERB, Tag.PREPOSITION))
