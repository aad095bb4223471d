"""Which things are known to be physical and to take part in the scene."""

from ..reading import Body
from . import noun_classes as nouns
from .cast import Thing
from .dictionary import lemmas
from .lexicon import look_up
from .members import without_doubles
from .objects import OBJECTS, SETTINGS
from .tags import wordset
from .verb_classes import CALLS, CAMERA_MOVES

_ALSO_STYLES = wordset("male female human alien giant royal hero model character adult")
_LISTED = (nouns.ANIMATE | nouns.VEHICLES | OBJECTS) - _ALSO_STYLES


def bodies_of(things: list[Thing], has_agents: bool) -> list[Body | None]:
    present = without_doubles([thing for thing in things if _is_present(thing, has_agents)])
    first = next((t for t in things if not t.is_abstract and not t.is_camera), None)
    # The prompt is about its first physical subject, and those that "and" joins to it.
    lead = next((thing for thing in present if _may_lead(thing, first, has_agents)), None)
    leads = (lead.partners or [lead]) if lead else []
    found = {thing: _body(thing, leads, has_agents) for thing in present}
    return [found.get(thing) for thing in things]


def _is_present(thing: Thing, has_agents: bool) -> bool:
    phrase = thing.phrase
    if thing.is_offstage or thing.is_container or thing.lemma in nouns.ONLOOKERS:
        return False
    if thing.has_twin and not thing.is_described and not thing.is_placed:
        return False
    if _is_only_heard(thing) or (thing.lemma == "logo" and has_agents and not thing.moves):
        return False
    if not thing.verbs:
        is_tag = not (phrase.determiner or phrase.owner or thing.lemma in _LISTED)  # "minimalist"
        if is_tag or thing.is_owner_only:
            return False
    return thing.kind(has_agents) == "actor"


def _is_only_heard(thing: Thing) -> bool:
    """As are the birds of a later "Birds chirp in the trees"."""
    if not thing.sentence or not thing.verbs or thing.mentions or thing.is_placed:
        return False
    is_vague = not thing.is_person and (not thing.phrase.determiner or not thing.phrase.modifiers)
    return is_vague and all(look_up(verb.text.lower()).verb in CALLS for verb in thing.verbs)


def _is_extra(thing: Thing) -> bool:
    """A crowd, or an unnumbered plural that only fills the scene: "other players"."""
    phrase = thing.phrase
    if phrase.numeral or not (phrase.is_plural or thing.lemma in nouns.CROWDS):
        return False
    is_rest = any(token.low in ("other", "fellow", "various") for token in phrase.modifiers)
    return is_rest or thing.lemma == "crowd" or not (thing.was_subject or thing.prominent)


def _may_lead(thing: Thing, first: Thing | None, has_agents: bool) -> bool:
    is_bare = not thing.phrase.determiner
    if thing.is_animate:
        is_listed_last = (
            is_bare and thing.phrase.is_plural and not thing.verbs and thing is not first
        )
        return (thing.was_subject or not thing.sentence) and not is_listed_last
    if thing.is_vehicle:
        return thing.was_subject or (thing.prominent and not has_agents)
    if thing.lemma not in OBJECTS or not (thing.was_subject or thing.prominent):
        return False
    if thing.lemma in CAMERA_MOVES and thing is not first:
        return False
    if thing is first:
        return thing.lemma not in SETTINGS or _is_new(thing) or thing.moves
    return (
        not is_bare
        and thing.lemma not in SETTINGS
        and (thing.moves or not has_agents)
        and thing.was_subject
    )


def _is_new(thing: Thing) -> bool:
    return thing.phrase.determiner in ("a", "an", "another") or bool(thing.phrase.numeral)


def _body(thing: Thing, leads: list[Thing], has_agents: bool) -> Body | None:
    phrase, is_new = thing.phrase, _is_new(thing)
    if phrase.is_pronoun:
        return "person" if phrase.head.low in ("he", "she", "he's", "she's") else None
    is_marker = any(other.is_agent or other in leads for other in thing.anchors)
    is_marker &= thing.is_agent or (is_new and thing.lemma not in SETTINGS)
    is_featured = thing in leads or thing.is_placed or is_marker
    if not is_featured and _is_extra(thing):
        return None
    acts = is_new and bool(thing.verbs) and not thing.is_shown
    if thing.is_animate:
        is_object = thing.prominent and not thing.was_subject and bool(phrase.determiner)
        takes_part = is_featured or thing.verbs or ((is_new or is_object) and not thing.is_shown)
        return ("person" if thing.is_person else "animal") if takes_part else None
    if thing.is_vehicle:  # "The bike" that has not been met is most often someone's own.
        return "vehicle" if is_featured or acts else None
    if thing.lemma in OBJECTS:  # Beside a person, a thing that stays put is a prop.
        moves = acts and (thing.travels or (thing.moves and not has_agents))
        is_counted = bool(phrase.numeral) and thing.was_subject
        return "object" if is_featured or moves or is_counted else None
    if thing.lemma in nouns.BODY:  # "A hand enters from the left"
        return "object" if is_new and thing.is_placed and thing.was_subject else None
    return _unlisted_body(thing, has_agents) if thing.is_unclassified else None


def _unlisted_body(thing: Thing, has_agents: bool) -> Body | None:
    """A noun in no class has a body only if the prompt treats it as having one."""
    phrase, classes = thing.phrase, lemmas(thing.lemma)
    is_name = thing.noun.text.istitle() and not phrase.determiner and not phrase.is_plural
    is_one = _is_new(thing) and "VERB" not in classes  # Not so "a hush" or "a smile".
    if (
        thing.lives
        and thing.was_subject
        and (is_one or not classes or (is_name and thing.mentions))
    ):
        return "person" if is_name else "animal"
    if thing.is_placed and (_is_new(thing) or (is_name and not classes)):
        return "object"
    is_counted = bool(phrase.numeral) and thing.moves and not has_agents
    goes = _is_new(thing) and thing.travels and not classes
    return "object" if thing.was_subject and (is_counted or goes) else None
