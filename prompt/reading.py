"""What was found in a prompt, as plain data."""

from dataclasses import dataclass
from typing import Literal

Direction = Literal["left", "right", "up", "down"]


@dataclass(frozen=True, order=True)
class Word:
    """One occurrence of a word: `text` is `prompt[start:end]`."""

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

    def name_for(self, verb: Word) -> Word:
        """The noun by which the prompt last called it before this verb."""
        return max((alias for alias in self.aliases if alias < verb), default=self.noun)


@dataclass(frozen=True)
class Relation:
    """Where a subject is or goes, against another or, with no `other`, against the frame."""

    noun: Word
    kind: Literal["left", "right", "above", "below", "towards", "away", "follows"]
    other: Word | None = None


@dataclass(frozen=True)
class Event:
    """When a subject does what a verb says, in fractions of the clip."""

    subject: Word
    verb: Word
    start: float = 0.0
    end: float = 1.0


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

    @property
    def pairs(self) -> list[tuple[Word, Word]]:
        return [(subject.noun, verb) for subject in self.subjects for verb in subject.verbs]

    def events(self, seconds: float | None = None) -> tuple[Event, ...]:
        """One for each pair, in a clip of this length if it is known."""
        return tuple(Event(noun, verb) for noun, verb in self.pairs)

    def summary(self) -> dict[str, object]:
        return {
            "motion_words": [word.text for word in self.motion_words],
            "pairs": [[s.name_for(v).text, v.text] for s in self.subjects for v in s.verbs],
            "counts": [[number.text, noun.text] for number, noun in self.counts],
            "directions": [[s.noun.text, s.direction] for s in self.subjects if s.direction],
        }
