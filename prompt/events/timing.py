"""Giving each piece of a prompt its time in the clip."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..reading import END, START, Moment, Reading, Timing, Word
from .cues import Cue, find_cues
from .stamps import Stamp
from .steps import timed_parts

_CLAUSE_START = re.compile(r".*(?:[,;:!?。\n]|\.(?!\d)|\bthen\b|\band\b)", re.DOTALL | re.I)
_CLOSES_CLAUSE = re.compile(r"[)\]】 ]*(?:[,.;!。\n]|\Z|and\b|then\b|before\b)", re.IGNORECASE)
_REACH = 400
MAX_TIMINGS = 500
"""More than the words that a text encoder reads. It keeps planning quick."""


@dataclass
class _Passage:
    """The text from one timestamp to the next. With no `end`, it lasts until a later one starts."""

    at: int
    start: Moment
    end: Moment | None = None


def with_timings(reading: Reading, text: str, stamps: Sequence[Stamp]) -> Reading:
    """The reading with its `timings`. `text` is the scene, in which `stamps` are blanked."""
    doers: dict[Word, frozenset[Word]] = defaultdict(frozenset)
    for noun, verb in reading.pairs:
        doers[verb] |= {noun}
    verbs = sorted({*doers, *reading.motion_words})
    cues = find_cues(text, verbs)
    passages = _passages(text, stamps, cues, verbs)
    stamped = {noun for verb in verbs if verb.start >= passages[1].at for noun in doers[verb]}
    timings = []
    for passage, following in pairwise(passages):
        span = range(passage.at, following.at)
        own = {verb: doers[verb] for verb in verbs if verb.start in span}
        # An order word just before the next stamp leads to that, and is no step of this passage.
        until = max(own).start if own and following.at < len(text) else span.stop
        parts = timed_parts(text, span, [c for c in cues if span.start <= c.at < until], own)
        for part, end in zip(parts, [*(part.at for part in parts[1:]), span.stop], strict=True):
            # What is told before the first stamp sets the scene, unless its subject acts later.
            is_setting = passage is passages[0] and stamped.isdisjoint(part.doers)
            first, last = (START, END) if is_setting else (passage.start, passage.end or END)
            times = [first.towards(last, share) for share in part.share]
            if part.at < end and times != [START, END]:
                timings.append(Timing(Word(part.at, end, ""), *times))
    return replace(reading, timings=tuple(timings[:MAX_TIMINGS]))


def _passages(
    text: str, stamps: Sequence[Stamp], cues: Sequence[Cue], verbs: Sequence[Word]
) -> list[_Passage]:
    """The first has no stamp, and the last is empty."""
    passages = [_Passage(0, START), *_stamped(text, stamps, cues, verbs)]
    later: list[Moment] = []
    for passage in reversed(passages):
        if passage.end is None:
            passage.end = next((start for start in reversed(later) if start > passage.start), END)
        later.append(passage.start)
    if len(passages) > 1 and passages[1].start == START:
        passages[0].end = END
    # Where each stamp has a line of its own, the lines after the last are about the whole clip.
    if len(stamps) > 1 and "\n" in text[stamps[-2].end : stamps[-1].start]:
        verb = next((verb for verb in verbs if verb.start >= passages[-1].at), None)
        if verb and (end := text.find("\n", verb.end)) > 0:
            passages.append(_Passage(end, START, END))
    return [*passages, _Passage(len(text), END)]


def _stamped(
    text: str, stamps: Sequence[Stamp], cues: Sequence[Cue], verbs: Sequence[Word]
) -> Iterator[_Passage]:
    now, floor = START, 0
    for stamp, following in zip(stamps, [*stamps[1:], None], strict=False):
        at = _governed_from(text, stamp, floor, verbs)
        first, last = Moment(0, stamp.values[0]), Moment(0, stamp.values[-1])
        ahead = Moment(now.share, now.seconds + first.seconds)
        start, end = {
            "range": (first, last),
            "first": (START, first),
            "last": (Moment(1, -first.seconds), END),
            "later": (ahead, None),
            "lasting": (now, ahead),
            "point": (first, None),
        }[stamp.kind]
        limit = _governed_from(text, following, stamp.end, verbs) if following else len(text)
        step = next((c.at for c in cues if stamp.end <= c.at < limit and c.kind == "then"), None)
        if stamp.kind == "lasting" and len(stamps) == 1 and step is None:
            return  # "She dances for 5 seconds" gives the clip's length.
        yield _Passage(at, start, end)
        now, floor = end or start, stamp.end
        # In "walks for 2 seconds, then jumps", the jump is outside the stamp.
        closed = stamp.kind in ("first", "lasting") or at < stamp.start
        if end and step and closed and any(step < verb.start < limit for verb in verbs):
            yield _Passage(step, end)
            floor = step


def _governed_from(text: str, stamp: Stamp, floor: int, verbs: Sequence[Word]) -> int:
    """A stamp opens its text, unless it ends a clause: "she jumps at 2 seconds"."""
    floor = max(floor, stamp.start - _REACH)
    if stamp.is_field:
        return max(text.rfind("{", floor, stamp.start), floor)
    clause = _CLAUSE_START.match(text, floor, stamp.start)
    start = clause.end() if clause else floor
    has_verb = any(start <= verb.start < stamp.start for verb in verbs)
    return start if has_verb and _CLOSES_CLAUSE.match(text, stamp.end) else stamp.start
