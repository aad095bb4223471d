"""Which subject of a prompt each named box belongs to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from ..prompt.pronouns import fit, is_plural, is_pronoun
from ..prompt.reading import Reading, Subject, Word
from ..prompt.word_forms import CHINESE, fold, forms, is_modifier, is_participle
from ..prompt.words import HAN
from .model import Layout, Track

MAX_COUNT = 8
"""A larger group is a crowd, in one box."""

_TERM = re.compile(rf"[{HAN}]+|\d+|[^\W\d_{HAN}]+")
_POSSESSIVE = re.compile(r"['’]s\b")
_AFTERTHOUGHT = re.compile(
    r"[(,]|\s(?:in|on|at|with|near|behind|under|above|below|beside|by|from|to|that|who|which)\s"
    r"|\s\w+ing\s(?:an?|the)\s"
)
_LABEL = re.compile(r"\d+|[a-z]|is|are|one|two|three|four|five|six|left|right|top|bottom|box|id")
_SIDES = {"left": "^left|左", "right": "^right|右", "centre": "^cent(er|re)|^middle|中间"}
_ARTICLES = frozenset({"a", "an", "the"})


@dataclass(frozen=True)
class Placement:
    """A subject of the prompt with its boxes."""

    subject: Subject
    tracks: tuple[Track, ...]


def assign(layout: Layout, reading: Reading) -> list[Placement]:
    """One placement for each subject that has boxes, in the prompt's order."""
    names = [_Name(track.name) for track in layout]
    options = _options(names, reading)
    for name, subjects in zip(names, options, strict=True):
        if not subjects:
            raise ValueError(_missing(name, reading))
    first_number = 0 if any(name.number == 0 for name in names) else 1
    taken: dict[Subject, list[int]] = {}
    # The surest names choose first, so that "dog" gets the one that "black dog" leaves.
    for index in sorted(range(len(layout)), key=lambda i: (len(options[i]), names[i].number or 0)):
        seats = [s for s in options[index] for _ in range(_seats(s))]
        if (number := names[index].number) is not None:
            seats = seats[number - first_number :][:1] + seats
        free = (s for s in seats if len(taken.get(s, ())) < _seats(s))
        taken.setdefault(next(free, seats[0]), []).append(index)
    return [
        Placement(subject, tuple(layout[index] for index in sorted(taken[subject])))
        for subject in sorted(taken, key=lambda subject: subject.noun)
    ]


def _seats(subject: Subject) -> int:
    """How many boxes it takes before a namesake gets one. A crowd takes one."""
    return subject.count if 1 <= subject.count <= MAX_COUNT else 1


def split_by_name(layout: Layout, reading: Reading) -> tuple[Layout, Layout]:
    """The tracks that the prompt names, by a noun or a pronoun, and those that it does not."""
    options = _options([_Name(track.name) for track in layout], reading)
    found = list(zip(layout, options, strict=True))
    return tuple(t for t, named in found if named), tuple(t for t, named in found if not named)


def check_names(layout: Layout, readings: Sequence[Reading]) -> None:
    """Refuse a name that is in none of the prompts."""
    for reading in readings:
        layout = split_by_name(layout, reading)[1]
    if layout:
        raise ValueError(_missing(_Name(layout[0].name), readings[0]))


def _options(names: Sequence["_Name"], reading: Reading) -> list[list[Subject]]:
    """Each name's subjects. A pronoun with no noun, as in "She turns", takes a name left over."""
    options = [_candidates(name, reading) for name in names]
    taken = {subject for subjects in options for subject in subjects}
    for subject in reading.subjects:
        if subject.kind == "actor" and subject not in taken and is_pronoun(subject.noun.text):
            spare = [at for at, subjects in enumerate(options) if not subjects]
            fits = {at: fit(subject.noun.text, names[at].heads(reading)) for at in spare}
            best = [at for at in spare if fits[at] == max(fits.values()) > 0]
            if len(best) == 1 or is_plural(subject.noun.text):
                for at in best:
                    options[at] = [subject]
    return options


def _terms(text: str) -> list[str]:
    return _TERM.findall(_POSSESSIVE.sub("", fold(text)))


@lru_cache(maxsize=4096)
def _last_term(text: str) -> str:
    """A hyphenated word ends in its head, unless that is a number: "police-car", "F-16"."""
    return next((term for term in reversed(_terms(text)) if not term.isdecimal()), fold(text))


def _same(term: str, word: Word) -> bool:
    """Chinese compounds end in their head too: 小狗 is a 狗."""
    last = _last_term(word.text)
    if CHINESE.match(term):
        return term.endswith(last) or last.endswith(term)
    return not forms(term).isdisjoint(forms(last))


@dataclass(frozen=True)
class _Name:
    """A box's name, read as a noun with labels and descriptions round it."""

    text: str

    @cached_property
    def terms(self) -> list[str]:
        return _terms(self.text)

    @cached_property
    def number(self) -> int | None:
        return int(self.terms[-1]) if self.terms and self.terms[-1].isdecimal() else None

    def heads(self, reading: Reading) -> list[str]:
        """The terms that may be the name's noun, likeliest first: "dog" in "black dog 2"."""
        core = _AFTERTHOUGHT.split(fold(self.text).strip("( "))[0]
        return [head for part in core.split(" of ") for head in _heads(_terms(part), reading)]

    def overlap(self, words: Iterable[Word]) -> int:
        """How many of the words the name repeats. Chinese is compared by character."""
        own = {form for term in self.terms for form in (*forms(term), *_characters(term))}
        pieces = (term for word in words for term in _terms(word.text))
        return sum(not own.isdisjoint({*forms(term), *_characters(term)}) for term in pieces)


def _characters(term: str) -> str:
    return term if CHINESE.match(term) else ""


def _heads(terms: list[str], reading: Reading) -> list[str]:
    """Read from the end, past labels and past words that only describe, up to the noun."""
    nouns = [subject.noun for subject in reading.subjects]
    verbs = [*reading.motion_words, *(verb for _, verb in reading.pairs)]
    for term, following in pairwise(terms):
        if is_participle(following) and any(_same(term, noun) for noun in nouns):
            return [term]
    weak: list[str] = []
    for at, term in reversed(list(enumerate(terms))):
        if any(_same(term, noun) for noun in nouns):
            return [term]
        if at and _LABEL.fullmatch(term):
            continue
        if CHINESE.match(term):
            # No spaces show where the noun ends: 狗在跑.
            ends = (term[:end] for end in range(len(term) - 1, 0, -1))
            return [term, *(e for e in ends if re.match("[正在]", term[len(e) :]))]
        if not (is_modifier(term) or any(_same(term, verb) for verb in verbs)):
            return [term, *weak] if term not in _ARTICLES else weak
        if not weak:
            weak.append(term)
            if any(_same(term, word) for word in reading.words if word not in verbs):
                return weak
    return weak


def _candidates(name: _Name, reading: Reading) -> list[Subject]:
    """The subjects that fit the name best, in the prompt's order."""
    heads = name.heads(reading)
    for head in heads:
        found = [s for s in reading.subjects if _same(head, s.noun)] or [
            s for s in reading.subjects if any(_same(head, word) for word in s.mentions)
        ]
        if found:
            return _best(name, found, reading)
    for head in heads:
        if places := [at for at, word in enumerate(reading.words) if _same(head, word)]:
            # The words before it tell a word's occurrences apart.
            words, reach = reading.words, len(name.terms) - 1
            phrases = [Subject(words[at], words[max(at - reach, 0) : at]) for at in places]
            return [Subject(subject.noun) for subject in _best(name, phrases, reading)]
    return []


def _best(name: _Name, subjects: list[Subject], reading: Reading) -> list[Subject]:
    """Those that the name describes best. "left person" is the one that the prompt puts there."""
    sides = {
        side for term in name.terms for side, words in _SIDES.items() if re.search(words, term)
    }
    placed = {relation.noun for relation in reading.relations if relation.kind in sides}
    scores = [
        (
            s.noun in placed,
            name.overlap((s.noun, *s.phrase, *s.verbs)),
            s.kind == "actor",
            bool(s.body),
        )
        for s in subjects
    ]
    best = max(scores)
    return [subject for subject, score in zip(subjects, scores, strict=True) if score == best]


def _missing(name: _Name, reading: Reading) -> str:
    from rapidfuzz import fuzz, process

    words = [fold(word.text) for word in reading.words]
    head = next(iter(name.heads(reading)), name.text)
    close = process.extractOne(head, words, scorer=fuzz.ratio, score_cutoff=75)
    nouns = list(dict.fromkeys(s.noun.text for s in reading.subjects if s.kind != "camera"))
    known = f" (its subjects: {', '.join(nouns[:8])})" if nouns else ""
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return (
        f"The layout has a box named {name.text!r}, which is not in the prompt{known}. Rename "
        f"the box after a word of the prompt, or add that word to the prompt.{hint}"
    )
