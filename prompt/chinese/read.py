"""Reading a Chinese prompt."""

from ..reading import Reading, Subject, Word
from .clauses import Clause
from .cutting import CLAUSE, Class
from .discourse import Discourse
from .phrases import group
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
