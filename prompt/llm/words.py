"""Checking a language model's words against the prompt, and putting them into its reading."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..english.dictionary import lemmas
from ..english.tags import NUMBERS
from ..reading import Reading, Subject, Word
from ..word_forms import forms
from ..words import HAN, find, split
from .reply import parse_answer, useless

Pair = tuple[Word, Word]
# The lexicon lists open word classes only, so it cannot rule these out.
ARTICLES_AND_LINKS = {"a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "with", "its"}


def may_be_verb(spelling: str) -> bool:
    classes = lemmas(spelling)
    if not classes:
        return spelling.lower() not in ARTICLES_AND_LINKS
    return "VERB" in classes and "AUX" not in classes


def is_number(spelling: str) -> bool:
    return spelling.lower() in NUMBERS or spelling[0].isnumeric() or spelling[0] == "两"


def occurrences(reading: Reading, spelling: str) -> list[Word]:
    """Where the prompt has this word as spelt, or else in another inflection."""
    if re.search(f"[{HAN}]", spelling):
        return find(reading, spelling)
    exact = [word for word in reading.words if word.text.lower() == spelling.lower()]
    wanted = forms(spelling)
    return exact or [word for word in reading.words if wanted & forms(word.text)]


def parts(phrase: str) -> list[str]:
    if re.search(f"[{HAN}]", phrase):
        return [phrase]
    return [word.text for word, is_word in split(phrase) if is_word]


def find_verb(reading: Reading, phrase: str) -> list[Word]:
    """The verb of "is picking up". Where its spelling recurs as a noun, the grammar chooses."""
    verb = next(filter(may_be_verb, parts(phrase)), None)
    found = occurrences(reading, verb) if verb else []
    return [word for word in found if word in reading.motion_words] or found


def find_noun(reading: Reading, phrase: str) -> list[Word]:
    """The last word of "a brown dog"."""
    return [word for noun in parts(phrase)[-1:] for word in occurrences(reading, noun)]


def nearest(candidates: Sequence[Word], anchor: Word) -> Word:
    """The last one before the anchor, or else the first one after it."""
    return max((word for word in candidates if word < anchor), default=candidates[0])


def with_reply(reading: Reading, reply: str) -> tuple[Reading, list[str]]:
    """The reading with the reply's words, and those of them that were left out as wrong."""
    answer = parse_answer(reply)
    # The reply and the grammar both take these for nouns, whatever else the reply says.
    things = {word for noun, _ in answer.pairs or () for word in find_noun(reading, noun)}
    things &= {subject.noun for subject in reading.subjects}
    verbs = {
        phrase: [word for word in find_verb(reading, phrase) if word not in things]
        for phrase in answer.motion_words
    }
    ignored = [phrase for phrase, found in verbs.items() if not found]
    if ignored and len(ignored) == len(verbs):
        raise useless(reply, f"names no verb of this prompt, only {', '.join(ignored)}")
    if not verbs and reading.motion_words:
        missed = ", ".join(word.text for word in reading.motion_words)
        raise useless(reply, f"names no motion word, although the prompt has {missed}")
    motion = {word for found in verbs.values() for word in found}

    pairs: list[Pair] = []
    doers: dict[Word, list[list[Word]]] = defaultdict(list)
    for noun, verb in answer.pairs or ():
        nouns, found = find_noun(reading, noun), find_verb(reading, verb)
        if not (nouns and found):
            ignored.append(f"{noun} → {verb}")
        for word in found if nouns else ():
            doers[word].append(nouns)
    for word, named in doers.items():
        choices = [nearest(nouns, word) for nouns in named]
        # "A dog runs and a cat runs": each occurrence has its own subject.
        repeated = len(find_verb(reading, word.text)) > 1
        chosen = [nearest(sorted(choices), word)] if repeated else choices
        pairs += [(noun, word) for noun in chosen]

    counts: set[Pair] = set()
    for number, noun in answer.counts or ():
        numbers = [word for word in find_noun(reading, number) if is_number(word.text)]
        nouns = find_noun(reading, noun)
        if following := [(n, word) for n in numbers for word in nouns if n < word]:
            counts.add(min(following, key=lambda pair: pair[1].start - pair[0].start))
        else:
            ignored.append(f"{number} {noun}")

    used = {word for pair in (*pairs, *counts) for word in pair}
    return replace(
        reading,
        words=tuple(sorted({*reading.words, *motion, *used})),
        motion_words=tuple(sorted(motion)),
        subjects=reading.subjects if answer.pairs is None else paired(reading.subjects, pairs),
        counts=reading.counts if answer.counts is None else tuple(sorted(counts)),
    ), ignored


def paired(subjects: Sequence[Subject], pairs: Sequence[Pair]) -> tuple[Subject, ...]:
    """The subjects with these verbs alone. Counts and directions remain the grammar's."""
    result = {subject.noun: replace(subject, verbs=()) for subject in subjects}
    for noun, verb in pairs:
        known = (s for s in result.values() if s.is_called(noun))
        subject = next(known, Subject(noun, body=None))
        result[subject.noun] = replace(subject, verbs=tuple(sorted({*subject.verbs, verb})))
    return tuple(result[noun] for noun in sorted(result))
