"""The reading of an English prompt."""

from ..reading import Reading, Word
from ..words import split
from . import noun_classes as nouns
from . import verb_classes as verbs
from .actions import meaning_of
from .bodies import bodies_of
from .cast import Thing
from .clauses import Clauses
from .contact import find_contacts
from .phrases import Item, Phrase, group, low_of
from .space import find_direction, find_relations
from .tagger import tag_text


def read_english(text: str) -> Reading:
    """All fields but `targets`, for text whose markup is already blanked."""
    clauses = Clauses(group(tag_text(text)))
    motion_words: list[Word] = []
    camera_words: list[Word] = []
    for action in clauses.actions:
        meaning = meaning_of(action, clauses)
        if meaning == "none":
            continue
        word, doers = action.verb.word, action.doers
        if action.verb.entry.verb in verbs.CAMERA_MOVES and action.is_unattached:
            camera_words.append(word)
            action.doers = doers = [thing for thing in doers if thing.is_camera]
        elif doers and all(thing.is_camera or thing.lemma in nouns.PICTURES for thing in doers):
            camera_words.append(word)
        for thing in doers:
            thing.verbs.append(word)
            thing.moves |= meaning == "motion"
        if meaning == "motion":
            motion_words.append(word)
            find_direction(action, clauses)

    named_moves = _camera_moves_as_nouns(clauses.items, clauses.denied)
    motion_words += named_moves
    camera_words += named_moves
    relations = find_relations(clauses)
    relations += find_contacts(clauses)
    things = [thing for thing in clauses.cast.things if _is_worth_naming(thing)]
    has_agents = any(thing.is_agent and not thing.is_offstage for thing in things)
    _feature_something(things, has_agents)
    bodies = bodies_of(things, has_agents)
    named = {None, *(thing.noun for thing in things)}
    phrases = (item for item in clauses.items if isinstance(item, Phrase))
    return Reading(
        text=text,
        words=tuple(word for word, is_word in split(text) if is_word),
        motion_words=tuple(sorted(motion_words)),
        subjects=tuple(t.subject(has_agents, b) for t, b in zip(things, bodies, strict=True)),
        counts=tuple((p.numeral.word, p.head.word) for p in phrases if p.numeral),
        relations=tuple(dict.fromkeys(r for r in relations if {r.noun, r.other} <= named)),
        camera_words=tuple(sorted(set(camera_words) & set(motion_words))),
    )


def _camera_moves_as_nouns(items: list[Item], denied: set[int]) -> list[Word]:
    """The camera's moves in "slow zoom" and "a gentle pan left", but not "a pan in the sink"."""
    moves = []
    for at, item in enumerate(items):
        if isinstance(item, Phrase) and item.head.low in verbs.CAMERA_MOVES and at not in denied:
            heading = low_of(items[at + 1]) in verbs.CAMERA_HEADINGS
            paced = any(token.low in ("slow", "fast", "camera") for token in item.modifiers)
            if paced or (heading and not isinstance(items[at + 2], Phrase)):
                moves.append(item.head.word)
    return moves


def _is_worth_naming(thing: Thing) -> bool:
    if thing.verbs or thing.is_landmark:
        return True
    phrase = thing.phrase
    if phrase.is_pronoun or thing.is_abstract or phrase.determiner == "no":
        return False
    return not thing.is_container


def _feature_something(things: list[Thing], has_agents: bool) -> None:
    """In a bare list such as "red apple, wooden table", the first solid thing is the subject."""
    if all(thing.kind(has_agents) != "actor" for thing in things):
        for thing in things:
            if thing.was_subject and thing.lemma not in nouns.SCENERY:
                thing.prominent = True
                return
