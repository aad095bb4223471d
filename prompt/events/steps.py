"""Sorting a passage's actions into steps, which share its time evenly."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..reading import Word
from .cues import Cue, Kind

_SENTENCE_END = re.compile(r"[!?。\n]|\.(?!\d)")
Doers = frozenset[Word]


@dataclass
class Part:
    """A piece of text in which the same subjects act at one time."""

    at: int
    sentence: int
    cue: Kind | None = None
    verbs: list[Word] = field(default_factory=list)
    doers: Doers = frozenset()
    share: tuple[float, float] = (0.0, 1.0)
    """When, in fractions of the passage's time."""

    @property
    def is_step(self) -> bool:
        return self.cue in ("cut", "then", "earlier")


def timed_parts(
    text: str, span: range, cues: Sequence[Cue], doers: Mapping[Word, Doers]
) -> list[Part]:
    """The passage in parts. `cues` and `doers`, whose keys are verbs, are the passage's own."""
    parts = _parts(text, span, cues, doers)
    for sequence in _sequences(parts):
        _share_out(sequence)
    return parts


def _parts(text: str, span: range, cues: Sequence[Cue], doers: Mapping[Word, Doers]) -> list[Part]:
    ends = [end.end() for end in _SENTENCE_END.finditer(text, span.start, span.stop)]
    ordered = {bisect_right(ends, cue.at) for cue in cues if cue.kind == "then"}
    marks: list[tuple[int, Kind | Word | None]] = [(end, None) for end in ends]
    marks += [*cues, *((verb.start, verb) for verb in doers)]
    parts, has_acted = [Part(span.start, 0)], False
    for at, mark in sorted(marks, key=lambda mark: mark[0]):
        last, sentence = parts[-1], bisect_right(ends, at)
        if isinstance(mark, Word):
            if last.verbs and doers[mark] != last.doers:
                parts.append(Part(at, sentence, "while" if last.cue == "while" else None))
            elif last.verbs and sentence in ordered and _is_series(text, last.verbs[-1], mark):
                parts.append(Part(at, sentence, "then"))
            parts[-1].verbs.append(mark)
            parts[-1].doers, has_acted = doers[mark], True
        elif mark is None or has_acted:  # "She finally arrives" has no step before it.
            if last.verbs or not last.is_step or mark is None:
                parts.append(Part(at, sentence, mark))
            elif mark == "cut":
                last.cue = mark
    return parts


def _is_series(text: str, first: Word, second: Word) -> bool:
    """Each verb of "walks in, sits, and then waves" is a step, but not that of "walks, smiling"."""
    alike = first.text.lower().endswith("ing") == second.text.lower().endswith("ing")
    return alike and "," in text[first.end : second.start]


def _sequences(parts: list[Part]) -> list[list[Part]]:
    """The parts that are told in order. Others, such as the weather, last the whole time."""
    if any(part.cue == "cut" for part in parts):
        return [parts]
    acting = [part for part in parts if part.verbs or part.is_step]
    # "A dog runs, then jumps, and a cat walks": each subject keeps to an order of its own.
    seen: set[Doers] = set()
    is_shared = False
    for before, part in pairwise(acting):
        seen.add(before.doers)
        part.doers = part.doers if part.verbs else before.doers
        is_shared |= part.is_step and part.doers not in seen
    steps = Counter(part.doers for part in acting if part.is_step)
    if is_shared or _take_turns(acting):
        sentences = {part.sentence for part in acting if part.is_step}
        sentences |= {a.sentence for a, b in pairwise(acting) if b.is_step}
        cast = {part.doers for part in acting if part.sentence in sentences}
        return [[part for part in acting if part.doers in cast]]
    sequences: dict[Doers, list[Part]] = {doers: [] for doers in steps}
    host: Part | None = None
    for part in acting:
        joins = part.cue == "while" and host and host.sentence == part.sentence
        if part.doers in steps or not joins:
            host = part
        if host and host.doers in steps:
            sequences[host.doers].append(part)
    return list(sequences.values())


def _take_turns(parts: list[Part]) -> bool:
    """Whether a step follows another subject's: "the cat jumps, and then the dog sits"."""
    main = [part for part in parts if part.cue != "while"]
    stepping = {part.doers for part in main if part.is_step}
    return any(b.is_step and a.doers != b.doers and a.doers in stepping for a, b in pairwise(main))


def _share_out(sequence: list[Part]) -> None:
    steps: list[list[Part]] = [[]]
    current = steps[0]
    for before, part in zip([None, *sequence], sequence, strict=False):
        if part.is_step and before:
            current = []
            steps.insert(len(steps) - (part.cue == "earlier"), current)
        elif before and before.sentence != part.sentence:
            current = steps[-1]
        current.append(part)
    for index, step in enumerate(steps):
        for part in step:
            part.share = index / len(steps), (index + 1) / len(steps)
