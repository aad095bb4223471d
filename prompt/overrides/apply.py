"""Applying the user's `words` to an automatic reading."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

from ..reading import Reading, Subject, Timing, Word
from ..words import find
from .names import matches
from .syntax import Entry, Name, parse_entries

WORDS_HELP = (
    "Empty: the words are found automatically. 'runs, jumps' replaces them; '+waves' adds a word "
    "and '-pans' removes one; 'runs#2' is its second occurrence only; 'dog>runs' says who does "
    "it; 'runs:1.5' sets its strength (0 is none, below 0 calms it); 'jumps@0.5-1' sets its time; "
    "'+runs?' may be absent from the prompt. They combine: '+dog>runs#2:1.5'. "
    "A click on a word below edits this for you."
)
Pair = tuple[Word, Word]
Target = Literal["motion", "count"]


def apply_override(reading: Reading, target: Target, words: str) -> Reading:
    """The reading with `targets` filled and the user's corrections made."""
    entries = parse_entries(words)
    counting = target == "count"
    automatic = [number for number, _ in reading.counts] if counting else reading.motion_words
    # A pair names a verb, so it leaves a list of numbers alone.
    replaces = any(
        not (entry.sign or entry.only_times or (counting and entry.subject)) for entry in entries
    )
    strengths = {} if replaces else dict.fromkeys(automatic, 1.0)
    removed: set[Word] = set()
    pairs: list[Pair] = []
    timings, notices = list(reading.timings), list(reading.notices)
    for entry in dict.fromkeys(entries):
        # What the editor wrote for a word must not fail a run once that word is deleted.
        is_moot = entry.sign == "-" or entry.only_times or entry.word.context
        if (entry.word.optional or is_moot) and not all(matches(reading, n) for n in entry.names):
            if not entry.word.optional:
                notices.append(
                    f"`words` names {str(entry.word)!r}, which is not in the prompt, so that "
                    "entry does nothing."
                )
            continue
        found = _require(reading, entry.word)
        if entry.subject:
            pair = _pick_pair(reading, _require(reading, entry.subject), found)
            found = [pair[1]]
            pairs.append(pair)
        if entry.time:
            timings += [Timing(word, *entry.time) for word in found]
        if entry.sign == "-":
            removed.update(found)
        elif not (entry.only_times or (counting and entry.subject)):
            _set_strengths(strengths, found, entry)

    targets = tuple(sorted((w, s) for w, s in strengths.items() if s and w not in removed))
    motion = reading.motion_words if counting else [word for word, _ in targets]
    reading = replace(
        reading,
        targets=targets,
        timings=tuple(timings),
        notices=tuple(notices),
        motion_words=tuple(word for word in motion if word not in removed),
        counts=tuple(count for count in reading.counts if count[0] not in removed),
        subjects=_repair(reading.subjects, [p for p in pairs if p[1] not in removed], removed),
    )
    return _with_typed_words(reading) if entries else reading


def _set_strengths(strengths: dict[Word, float], found: list[Word], entry: Entry) -> None:
    for word in found:
        if entry.strength is None:
            strengths.setdefault(word, 1.0)
        else:
            strengths[word] = entry.strength


def _require(reading: Reading, name: Name) -> list[Word]:
    if found := matches(reading, name):
        return found
    if count := len(find(reading, name.text)):
        raise ValueError(
            f"`words` asks for {name}, but the prompt has {count} of {name.text!r}. Count from "
            "#1, or leave the number out to take them all."
        )
    raise ValueError(_absent(reading, name.text))


def _absent(reading: Reading, typed: str) -> str:
    from rapidfuzz import fuzz, process

    known = sorted({word.text.lower() for word in reading.words})
    near = process.extract(typed.lower(), known, scorer=fuzz.ratio, score_cutoff=50, limit=3)
    hint = f" Did you mean {' or '.join(repr(word) for word, _, _ in near)}?" if near else ""
    return (
        f"`words` names {typed!r}, which is not in the prompt.{hint} Spell it as the prompt "
        "does, or clear `words` to find them automatically."
    )


def _pick_pair(reading: Reading, nouns: list[Word], verbs: list[Word]) -> Pair:
    """Among repeated words: a pair already found, or else the verb soonest after the noun."""
    named, wanted = set(nouns), set(verbs)
    for subject in reading.subjects:
        if named.intersection((subject.noun, *subject.mentions)):
            for verb in subject.verbs:
                if verb in wanted:
                    return subject.noun, verb
    neighbours = pairwise(sorted(named | wanted))
    forwards = [(a, b) for a, b in neighbours if a in named and b in wanted]
    return min(forwards, key=lambda p: p[1].start - p[0].start, default=(nouns[0], verbs[-1]))


def _repair(
    subjects: tuple[Subject, ...], pairs: list[Pair], removed: set[Word]
) -> tuple[Subject, ...]:
    """Give each paired verb to its named subjects alone, and take removed verbs from all."""
    taken = removed | {verb for _, verb in pairs}
    idle = {subject.noun for subject in subjects if not subject.verbs}
    result = [replace(s, verbs=tuple(v for v in s.verbs if v not in taken)) for s in subjects]
    for noun, verb in pairs:
        at = next((i for i, s in enumerate(result) if s.is_called(noun)), len(result))
        if at == len(result):
            result.append(Subject(noun))
        subject = result[at]
        # What passed for background only because it seemed to do nothing now acts.
        if subject.kind == "scenery" and subject.noun in idle:
            subject = replace(subject, kind="actor")
        if subject.kind == "actor":
            subject = replace(subject, body=subject.body or "object")
        result[at] = replace(subject, verbs=tuple(sorted({*subject.verbs, verb})))
    return tuple(sorted(result, key=lambda subject: subject.noun))


def _with_typed_words(reading: Reading) -> Reading:
    """List the typed words that cut the text otherwise than we did, so that they get tokens."""
    used = {word for word, _ in reading.targets}
    used.update(word for pair in reading.pairs for word in pair)
    return replace(reading, words=tuple(sorted({*reading.words, *used})))
