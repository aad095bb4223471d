"""A weighted finite-state grammar of captions.

It tracks what a tagger's three-word window cannot: whether the clause has its verb yet, and
whether determiner, noun and verb agree. That is what tells "a kangaroo boxes" from "two toy boxes".
Costs are on the lexicon's scale, where 1 is a mild surprise and 5 is hardly grammatical.
"""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from .tags import DETERMINER, FINITE, MODIFIER, NOMINAL, PHRASE_START, PRONOUN, Tag

Place = Literal[
    "start", "while", "comma", "and", "which", "preposition", "to", "be", "verb", "after",
    "determiner", "modifier", "between modifiers", "noun", "nouns",
]  # fmt: skip
Role = Literal["", "subject", "co-subject", "object"]
Number = Literal["", "one", "many", "either"]
_UNGRAMMATICAL = 9.0


class State(NamedTuple):
    """Where in a clause the grammar is, and what the clause has so far."""

    place: Place = "start"
    role: Role = ""
    """Of the noun phrase that is open, or that has just closed."""
    determiner: Number = ""
    subject: Number = ""
    verb: Literal["", "participle", "finite"] = ""


Moves = Iterator[tuple[State, float]]
IN_PHRASE = ("determiner", "modifier", "between modifiers", "noun", "nouns")


@cache
def moves(state: State, tag: Tag) -> tuple[tuple[State, float, bool], ...]:
    """Each next state, its cost, and whether the tag continues an open noun phrase."""
    if tag is Tag.IGNORED:
        return ((state, 0.0, state.place in IN_PHRASE),)
    found = [(after, cost, True) for after, cost in _continue_phrase(state, tag)]
    for closed, closing in _close_phrase(state):
        found += [(after, closing + cost, False) for after, cost in _between_phrases(closed, tag)]
    return tuple(found)


def _continue_phrase(state: State, tag: Tag) -> Moves:
    if state.place not in IN_PHRASE:
        return
    after_noun = {"noun": 1.0, "nouns": 4.0}.get(state.place, 0.0)
    if tag in NOMINAL:
        place: Place = "noun" if tag is Tag.NOUN else "nouns"
        yield state._replace(place=place), after_noun + 2.5 * (state.place == "between modifiers")
    elif tag in MODIFIER:
        yield state._replace(place="modifier"), after_noun and after_noun + 1.5
    elif tag is Tag.GENITIVE and after_noun:
        yield state._replace(place="determiner", determiner="either"), 0
    elif tag is Tag.ADVERB and not after_noun:
        yield state._replace(place="between modifiers"), 0.7
    elif tag in (Tag.COMMA, Tag.AND) and state.place in ("modifier", "between modifiers"):
        yield state._replace(place="between modifiers"), 0.3 if state.determiner else 1
    elif tag is Tag.MANY and state.place in ("determiner", "modifier"):
        yield state._replace(place="determiner", determiner="many"), 0.5
    elif tag is Tag.A and state.determiner == "either" and not after_noun:
        yield state._replace(determiner="one"), 3


def _close_phrase(state: State) -> Moves:
    if state.place not in IN_PHRASE:
        yield state, 0
        return
    if state.place == "noun":
        cost = {"": 0.6, "many": 3.5}.get(state.determiner, 0.0)
    elif state.place == "nouns":
        cost = 6.0 * (state.determiner == "one")
    else:
        cost = 5.0 if state.place == "modifier" else _UNGRAMMATICAL
    subject = state.subject
    if state.role == "subject":
        subject = "many" if state.place == "nouns" else "one"
    yield state._replace(place="after", determiner="", subject=subject), cost


def _between_phrases(state: State, tag: Tag) -> Moves:
    dangling = 4.0 * (state.place in ("preposition", "to", "which", "while"))
    bare = state._replace(role="")
    if tag in PHRASE_START:
        yield from _open_phrase(state, tag)
    if tag in FINITE or tag in (Tag.BE, Tag.MODAL):
        yield from _finite_verb(state, tag)
    elif tag in (Tag.RUNNING, Tag.THROWN):
        yield from _participle(state, tag)
    elif tag is Tag.ADVERB:
        yield state, 0.3 + 1.5 * (state.place == "preposition")
    elif tag is Tag.ADJECTIVE:  # standing alone: "is bright", "eyes wide", ", cinematic,"
        cost = {"be": 0, "verb": 1.5, "after": 2.5, "preposition": 2.5}.get(state.place, 1.0)
        yield bare._replace(place="after"), cost + dangling
    elif tag is Tag.QUOTATION:
        yield bare._replace(place="after"), 0
    elif tag is Tag.PREPOSITION:
        yield bare._replace(place="preposition"), 1.0 * (state.place in ("preposition", "to"))
    elif tag is Tag.TO:
        yield bare._replace(place="to"), dangling + 0.3
    elif tag is Tag.AND:
        yield state._replace(place="and"), dangling
    elif tag is Tag.COMMA:
        yield state._replace(place="comma"), dangling
    elif tag is Tag.WHICH:
        yield bare._replace(place="which"), 0 if state.place in ("after", "comma") else 2
    elif tag is Tag.WHILE:
        yield State("while"), _ending(state, 1.0)
    elif tag is Tag.STOP:
        yield State(), _ending(state, 2.0) + dangling + 3.0 * (state.place == "and")
    elif tag is Tag.GENITIVE:
        yield state, _UNGRAMMATICAL


def _ending(state: State, verbless: float) -> float:
    """The cost of ending the clause here."""
    if not state.subject or state.verb == "finite":
        return 0
    return 0.3 if state.verb else verbless


def _open_phrase(state: State, tag: Tag) -> Moves:
    for opened, cost in _roles(state, marked=tag in DETERMINER or tag in PRONOUN):
        if tag in PRONOUN:
            if opened.role == "subject":
                opened = opened._replace(subject="many" if tag is Tag.THEY else "one")
            wrong_case = (tag is Tag.HIM) != (opened.role == "object")
            yield opened._replace(place="after"), cost + 3.0 * wrong_case
        elif tag in DETERMINER:
            number: Number = "one" if tag is Tag.A else "many" if tag is Tag.MANY else "either"
            yield opened._replace(place="determiner", determiner=number), cost
        else:
            place: Place = "modifier" if tag in MODIFIER else "noun"
            yield opened._replace(place="nouns" if tag is Tag.NOUNS else place), cost


def _roles(state: State, marked: bool) -> Moves:
    """What a noun phrase can be here. An article or a pronoun marks its start."""
    subject, as_object = State(role="subject"), state._replace(role="object")
    if state.place in ("start", "while"):
        yield subject, 0
    elif state.place in ("preposition", "verb"):
        yield as_object, 0
    elif state.place == "be":
        yield as_object, 0.5
    elif state.place in ("comma", "and"):
        unmarked = 0.5 * (state.place == "and" and not marked)
        yield subject, _ending(state, 0.6 if state.place == "comma" else 2) + 0.3 + unmarked
        yield as_object, 0.8 if state.role == "object" else 2
        if state.place == "and" and state.subject and not state.verb:
            yield state._replace(role="co-subject", subject="many"), 0.9 * (state.role == "object")
    elif state.place == "which":
        yield subject, 1.5
    elif state.place == "to":
        yield as_object, _UNGRAMMATICAL
    else:  # Straight after another phrase: a comma is missing, or it is a second object.
        yield subject, (3 if state.subject else 1) + _ending(state, 1) + 1.5 * (not marked)
        yield as_object, 2.5 if marked else 4.5


def _finite_verb(state: State, tag: Tag) -> Moves:
    place: Place = "be" if tag is Tag.BE else "to" if tag is Tag.MODAL else "verb"
    after = State(place, subject=state.subject, verb="finite")
    wrong_number = {Tag.RUNS: "many", Tag.RUN: "one"}.get(tag) == state.subject
    # Prompts are written in the present, so an -ed form is nearly always a participle.
    cost = 2.0 * (tag is Tag.RAN)
    if state.place == "to":
        if tag in (Tag.RUN, Tag.BE):
            yield after._replace(verb=state.verb or "participle"), 0
    elif state.place == "which":
        yield after._replace(verb=state.verb or "participle"), cost
    elif state.place == "be":
        if tag is Tag.BE:
            yield after, 0
    elif state.place == "preposition":
        return
    elif not state.subject:  # an order, a note or "there is": "zoom in", "turns around"
        yield after, 0 if tag is Tag.BE else cost + 2.5
    elif state.place in ("and", "comma"):
        cost += 0.8 if state.place == "comma" else 0.2 if state.verb else 2
        yield after, cost + 2.0 * wrong_number
    elif state.verb == "finite":
        yield after, cost + 4.5 + 2.0 * (state.place == "verb")
    else:
        # "A pack of wolves howl" and "a man and his dog runs" agree only loosely.
        adjacent = state.role == "subject"
        after = after._replace(subject="either") if wrong_number else after
        cost += 0 if adjacent or state.role == "co-subject" else 0.8 + 0.7 * bool(state.verb)
        yield (
            after,
            cost + wrong_number * (4.5 if adjacent else 2.5) + 1.5 * (state.place == "verb"),
        )


def _participle(state: State, tag: Tag) -> Moves:
    after = State("verb", subject=state.subject, verb=state.verb or "participle")
    costs: dict[Place, float] = {"be": 0, "after": 0.4, "comma": 0.4, "and": 0.4, "while": 0.2}
    costs |= {"start": 1.2, "verb": 1.8, "preposition": 2.0}
    cost = costs.get(state.place, 5.0) + 2.0 * (state.place == "and" and not state.verb)
    if tag is Tag.THROWN:  # A passive takes no object.
        yield after._replace(place="after"), cost + 0.3 + 2.0 * (state.place == "preposition")
    else:
        yield after, cost
