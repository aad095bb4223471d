"""What was found in a prompt, as plain data."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

Direction = Literal["left", "right", "up", "down"]
Body = Literal["person", "animal", "vehicle", "object"]
Side = Literal["left", "centre", "right"]
Contact = Literal["touches", "on", "in"]
Bearing = Literal["left", "right", "above", "below", "centre", "towards", "away", "follows"]
USUAL_SECONDS = 5.0
_START = attrgetter("start")
_CLAUSE_END = re.compile(
    r"[,.;!?，。；！？\n]|\b(?:and|but|then|while|as|before|after|until)\b|然后|接着|随后|最后|[并再]",
    re.IGNORECASE,
)


@dataclass(frozen=True, order=True)
class Word:
    """One occurrence of a word: `text` is the clean spelling of `prompt[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Subject:
    """One thing that the prompt names, with all that it says of it."""

    noun: Word
    phrase: tuple[Word, ...] = ()
    """Its numeral and modifiers ("three", "brown"), without articles or the noun."""
    mentions: tuple[Word, ...] = ()
    """Later words for the same thing: "the dog", "it"."""
    verbs: tuple[Word, ...] = ()
    """What it does, postures such as "sitting" included."""
    count: int = 1
    direction: Direction | None = None
    kind: Literal["actor", "part", "scenery", "camera"] = "actor"
    aliases: tuple[Word, ...] = ()
    """Those of its mentions that are nouns."""
    headings: tuple[tuple[Word, Direction], ...] = ()
    """(verb, the way that it takes the subject)"""
    gestures: tuple[Word, ...] = ()
    """Those of its verbs that leave it where it is, whatever they can mean: "rolls her eyes"."""
    body: Body | None = "object"
    """None unless it is known to be a physical thing that the scene is about."""
    is_plural: bool = False

    def is_called(self, noun: Word) -> bool:
        return any(noun.start < n.end and n.start < noun.end for n in (self.noun, *self.mentions))

    def name_for(self, verb: Word) -> Word:
        """The noun by which the prompt last called it before this verb."""
        return max((alias for alias in self.aliases if alias < verb), default=self.noun)


@dataclass(frozen=True)
class Relation:
    """Where a subject is or goes, against another or, with no `other`, against the frame."""

    noun: Word
    kind: Bearing | Contact
    other: Word | None = None
    verb: Word | None = None
    """The action during which it holds, if that is known."""


@dataclass(frozen=True)
class Shot:
    """What the prompt says of the camera."""

    size: Literal["close", "medium", "wide"] | None = None
    is_tracked: bool = False
    """It follows the subject, who therefore keeps one place in the frame."""
    moves: bool = False
    has_cuts: bool = False
    side: Side | None = None
    """Where the composition puts its main subject."""


class Moment(NamedTuple):
    """A time in a clip of any length: a fraction of the clip, and some seconds more."""

    share: float
    seconds: float = 0.0

    def towards(self, other: "Moment", part: float) -> "Moment":
        return Moment(*(a + (b - a) * part for a, b in zip(self, other, strict=True)))

    def fraction(self, length: float) -> float:
        return round(min(max(self.share + self.seconds / length, 0.0), 1.0), 4)


START, END = Moment(0.0), Moment(1.0)


@dataclass(frozen=True)
class Timing:
    """When the verbs in a span of the prompt happen."""

    span: Word
    start: Moment
    end: Moment


@dataclass(frozen=True)
class Event:
    """When a subject does what a verb says, in fractions of the clip."""

    subject: Word
    verb: Word
    start: float = 0.0
    end: float = 1.0
    words: tuple[Word, ...] = ()
    """The rest of what is said of the action: "the red door slowly" for "opens"."""


@dataclass(frozen=True)
class Reading:
    """All that the pack knows of a prompt."""

    text: str
    words: tuple[Word, ...]
    """Every word in order, without punctuation or weight syntax."""
    motion_words: tuple[Word, ...] = ()
    subjects: tuple[Subject, ...] = ()
    counts: tuple[tuple[Word, Word], ...] = ()
    """(number, noun)"""
    relations: tuple[Relation, ...] = ()
    targets: tuple[tuple[Word, float], ...] = ()
    """The words to perturb, each with its strength: motion or count words, after the override."""
    camera_words: tuple[Word, ...] = ()
    """The motion words that move the camera, even where it is not named: "zoom in"."""
    timings: tuple[Timing, ...] = ()
    """Those of the prompt and then those of `words`. The last one that covers a verb holds."""
    shot: Shot = Shot()
    notices: tuple[str, ...] = ()
    """What the user should know of how the prompt and `words` were read."""

    @property
    def pairs(self) -> list[tuple[Word, Word]]:
        return [(subject.noun, verb) for subject in self.subjects for verb in subject.verbs]

    def word_at(self, start: int, end: int) -> Word:
        listed = (word for word in self.words if (word.start, word.end) == (start, end))
        return next(listed, Word(start, end, self.text[start:end]))

    def times(self, seconds: float | None = None) -> dict[Word, tuple[float, float]]:
        """The start and end of every verb and target, in fractions of a clip of this length."""
        verbs = {*self.motion_words, *(verb for _, verb in self.pairs)}
        ordered, length = sorted(verbs, key=_START), self._length(seconds)
        times = dict.fromkeys((*ordered, *dict(self.targets)), (0.0, 1.0))
        for timing in self.timings:
            start, end = timing.start.fraction(length), timing.end.fraction(length)
            first = bisect_left(ordered, timing.span.start, key=_START)
            last = bisect_left(ordered, timing.span.end, first, key=_START)
            if start < end:
                times.update(dict.fromkeys(ordered[first:last], (start, end)))
        return times

    def events(self, seconds: float | None = None) -> tuple[Event, ...]:
        """One for each pair, in a clip of this length if it is known."""
        times = self.times(seconds)
        acting = (subject for subject in self.subjects if subject.verbs)
        taken = {*times, *(w for s in acting for w in (s.noun, *s.phrase, *s.mentions))}
        return tuple(
            Event(noun, verb, *times[verb], self._predicate(verb, taken))
            for noun, verb in self.pairs
        )

    def _predicate(self, verb: Word, taken: set[Word]) -> tuple[Word, ...]:
        """The words after the verb, up to the end of its clause or the next subject or verb."""
        first = bisect_left(self.words, verb.end, key=_START)
        words = [verb]
        for word in self.words[first : first + 12]:
            if word in taken or _CLAUSE_END.search(self.text, words[-1].end, word.end):
                break
            words.append(word)
        return tuple(words[1:])

    def _length(self, seconds: float | None) -> float:
        """Stamps that start past the clip's end are squeezed into it, so that no action is lost."""
        starts = sorted({t.start.seconds for t in self.timings if not t.start.share} - {0})
        last = max(starts, default=0.0)
        if seconds and seconds > last:
            return seconds
        end = max((t.end.seconds for t in self.timings if not t.end.share), default=0.0)
        if end > last:
            is_whole = starts and any(timing.start == START for timing in self.timings)
            return end if is_whole else max(end, USUAL_SECONDS)
        return USUAL_SECONDS if last < USUAL_SECONDS else last + last / len(starts)

    def summary(self) -> dict[str, object]:
        times = self.times()
        pairs = [(s.name_for(v).text, v) for s in self.subjects for v in s.verbs]
        return {
            "motion_words": [word.text for word in self.motion_words],
            "pairs": [[name, verb.text] for name, verb in pairs],
            "counts": [[number.text, noun.text] for number, noun in self.counts],
            "directions": [[s.noun.text, s.direction] for s in self.subjects if s.direction],
            "events": [[name, verb.text, *times[verb]] for name, verb in pairs],
        }
