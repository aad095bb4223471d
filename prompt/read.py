"""Reading a prompt: its words, who does what and when, and the words to perturb."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, Literal

from .chinese.read import read_chinese
from .cleaning import Cleaned, clean
from .english.read import read_english
from .events.timing import with_timings
from .markup import blank_markup
from .overrides.apply import apply_override
from .reading import Reading, Word
from .scene.draft import Draft
from .scene.read import Scene, scene_of
from .scene.shot import shot_of
from .words import HAN, split

MAX_CHARACTERS = 20_000
"""About nine times what Wan's 512 tokens hold."""

_HAS_CHINESE = re.compile(f"[{HAN}]")
_OTHER_STRETCH = re.compile(f"[^{HAN}]+")
_PUNCTUATION = re.compile(r"[。、,;:!?\n]|\.(?!\d)")


def read_prompt(
    text: str,
    target: Literal["motion", "count"] = "motion",
    words: str = "",
    camera: bool = True,
    revise: Callable[[Reading], Reading] | None = None,
) -> Reading:
    """`words` corrects the result (see `WORDS_HELP`). `camera=False` leaves camera moves out.

    `revise` may correct the grammar's reading of the clean text, as a language model does.
    """
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"The prompt has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. "
            "Shorten it: video models read only a few hundred words."
        )
    cleaned = clean(text)
    scene = scene_of(cleaned.text)
    reading = _read_scene(scene, cleaned.text)
    reading = with_timings(revise(reading) if revise else reading, scene.text, scene.stamps)
    if cleaned.text != text:
        reading = replace(_in_prompt(reading, cleaned), text=text)
    return apply_override(reading if camera else _without_camera(reading), target, words)


def _read_scene(scene: Scene, text: str) -> Reading:
    has_chinese = _HAS_CHINESE.search(scene.text)
    reading = _read_mixed(scene.text) if has_chinese else read_english(scene.text)
    # What the grammars pass over has tokens too, and the user may pick it.
    rest = Draft(blank_markup(text))
    for word in reading.words:
        rest.blank(word.start, word.end)
    others = [word for word, is_word in split(rest.text) if is_word and word.text != "s"]
    for word in others:
        rest.blank(word.start, word.end)
    if _HAS_CHINESE.search(rest.text):
        others += read_chinese(rest.text).words
    return replace(
        reading,
        text=text,
        words=tuple(sorted((*reading.words, *others))),
        shot=shot_of(scene.labelled, bool(reading.camera_words)),
        notices=scene.notices,
    )


def _in_prompt(value: Any, cleaned: Cleaned) -> Any:
    """The value with every word in it at its place in the prompt as typed."""
    if isinstance(value, Word):
        return cleaned.in_prompt(value)
    if is_dataclass(value) and not isinstance(value, type):
        moved = {f.name: _in_prompt(getattr(value, f.name), cleaned) for f in fields(value)}
        return replace(value, **moved)
    return tuple(_in_prompt(item, cleaned) for item in value) if type(value) is tuple else value


def _read_mixed(text: str) -> Reading:
    """Each reader sees the other's stretches as blanks of the same length, so spans hold."""
    english, chinese = [" "] * len(text), list(text)
    for start, end in _english_spans(text):
        english[start:end] = text[start:end]
        chinese[start:end] = " " * (end - start)
        if end < len(text):
            english[end] = ","
    halves = read_english("".join(english)), read_chinese("".join(chinese))
    merged = {
        field.name: getattr(halves[0], field.name) + getattr(halves[1], field.name)
        for field in fields(Reading)
        if isinstance(getattr(halves[0], field.name), tuple)
    }
    for name in ("words", "motion_words", "counts", "camera_words"):
        merged[name] = tuple(sorted(merged[name]))
    merged["subjects"] = tuple(sorted(merged["subjects"], key=lambda subject: subject.noun))
    return Reading(text, **merged)


def _english_spans(text: str) -> list[tuple[int, int]]:
    """A lone word or number inside a Chinese clause, as in "3只猫", stays with the Chinese."""
    spans = []
    for stretch in _OTHER_STRETCH.finditer(text):
        start, end = stretch.span()
        marks = list(_PUNCTUATION.finditer(text, start, end))
        first, last = (marks[0].end(), marks[-1].end()) if marks else (end, start)
        if start > 0 and _count_words(text[start:first]) < 2:
            start = first
        if end < len(text) and _count_words(text[last:end]) < 2:
            end = last
        if _count_words(text[start:end]):
            spans.append((start, end))
    return spans


def _count_words(text: str) -> int:
    return sum(is_word and not word.text[0].isdigit() for word, is_word in split(text))


def _without_camera(reading: Reading) -> Reading:
    """The camera's moves go. A dog that runs towards it still comes nearer."""
    cameras = {subject.noun: subject for subject in reading.subjects if subject.kind == "camera"}
    moves = {*reading.camera_words, *(verb for camera in cameras.values() for verb in camera.verbs)}
    relations = (
        replace(relation, other=None) if relation.other in cameras else relation
        for relation in reading.relations
        if relation.noun not in cameras
        and (relation.other not in cameras or relation.kind in ("towards", "away"))
    )
    return replace(
        reading,
        motion_words=tuple(word for word in reading.motion_words if word not in moves),
        subjects=tuple(subject for subject in reading.subjects if subject.noun not in cameras),
        relations=tuple(relations),
    )
