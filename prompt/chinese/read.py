"""Reading a Chinese prompt."""

from ..reading import Body, Reading, Subject, Word
from . import lexicon as lex
from .clauses import Clause
from .cutting import CLAUSE, Class
from .discourse import Discourse, Thing
from .phrases import group, is_animate, is_person
from .tagging import tag


def read_chinese(text: str) -> Reading:
    """Everything but `targets`, for the Chinese stretches of the text."""
    told = Discourse()
    words: list[Word] = []
    for clause in CLAUSE.finditer(text):
        tokens = tag(text, *clause.span())
        words += [t.word for t in tokens if t.hint not in ("x", "eng") or t.kind is Class.NUMERAL]
        Clause(told, group(tokens, has_topic=bool(told.topic)), []).read()
    subjects = (
        Subject(
            thing.noun,
            tuple(thing.phrase),
            tuple(thing.mentions),
            tuple(sorted(set(thing.verbs))),
            thing.count,
            thing.direction,
            thing.kind,
            headings=tuple(thing.headings.items()),
            gestures=tuple(verb for verb in thing.verbs if verb.text[0] in lex.ON_THE_SPOT),
            body=_body(thing),
        )
        for thing in sorted(told.things, key=lambda thing: thing.noun)
    )
    filming = (verb for thing in told.things if thing.kind == "camera" for verb in thing.verbs)
    return Reading(
        text,
        tuple(sorted({*words, *(number for number, _ in told.counts)})),
        tuple(sorted(set(told.motion))),
        tuple(subjects),
        tuple(told.counts),
        tuple(dict.fromkeys(told.relations)),
        camera_words=tuple(sorted({*told.camera_moves, *filming} & set(told.motion))),
    )


def _body(thing: Thing) -> Body | None:
    noun = thing.noun.text
    if thing.kind != "actor" or noun in ("它", "它们", "其", "观众", "大家"):
        return None
    if is_animate(noun):
        return "person" if is_person(noun) else "animal"
    if noun[-1] in lex.VEHICLES:
        return "vehicle"
    return (
        "object" if thing.is_counted or (noun.rstrip("子儿") or noun)[-1] in lex.OBJECTS else None
    )
