"""Who gets a box. A plan holds only known things, and only where the prompt leaves it room."""

import re
from typing import NamedTuple

from ...prompt.reading import Reading, Relation, Subject, Word
from .legs import legs_of
from .vocabulary import SIDES

MAX_SUBJECTS = 6
MAX_RELATIONS = 48
_SENTENCE_END = re.compile(r"[.!?。！？\n]")


class Cast(NamedTuple):
    """The subjects to place with the relations between them, or else why there are none."""

    subjects: tuple[Subject, ...] = ()
    relations: tuple[Relation, ...] = ()
    reason: str = ""


def cast_of(reading: Reading) -> Cast:
    shot = reading.shot
    known = [s for s in reading.subjects if s.kind == "actor" and s.body]
    if not known:
        return Cast(reason="names no person, animal or object that could have a box")
    if shot.has_cuts:
        return Cast(reason="has several shots, and no one layout fits them all")
    # Of too many, those that do something come first.
    chosen = sorted(known, key=lambda subject: not subject.verbs)[:MAX_SUBJECTS]
    subjects = tuple(sorted(chosen, key=lambda subject: subject.noun))
    nouns = {subject.noun for subject in subjects}
    relations = tuple(r for r in reading.relations if r.noun in nouns)[:MAX_RELATIONS]
    if not shot.side and not _says_where(subjects, relations):
        is_lone = len(subjects) == 1 and subjects[0].count == 1
        acting = sum(subject.body == "person" and bool(subject.verbs) for subject in subjects)
        share_frame = acting > 1 or _are_named_together(reading.text, nouns)
        if shot.size == "close" and (is_lone or not share_frame):
            return Cast(reason="asks for a close-up, which fills the frame")
        if shot.moves and is_lone and not (shot.is_tracked or _travels(subjects[0])):
            return Cast(reason="moves the camera, and does not say where its subject is")
    return Cast(subjects, relations)


def _says_where(subjects: tuple[Subject, ...], relations: tuple[Relation, ...]) -> bool:
    headings = (verb not in s.gestures for s in subjects for verb, _ in s.headings)
    nouns = {subject.noun for subject in subjects}
    goes = (r.kind in ("towards", "away") and r.other not in nouns for r in relations)
    return any(headings) or any(goes) or any(r.kind in (*SIDES, "centre") for r in relations)


def _travels(subject: Subject) -> bool:
    return bool(legs_of(subject, dict.fromkeys(subject.verbs, (0.0, 1.0))))


def _are_named_together(text: str, nouns: set[Word]) -> bool:
    return not _SENTENCE_END.search(text, min(nouns).end, max(nouns).start)
