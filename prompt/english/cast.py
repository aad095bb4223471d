"""The things that a prompt names, and which later words mean the same thing."""

from dataclasses import dataclass, field
from typing import Literal

from ..reading import Direction, Subject, Word
from . import noun_classes as nouns
from .phrases import Phrase
from .verb_classes import MOVEMENT

_MEMORY = 24
"""How many things back a pronoun can reach. It also keeps the time linear."""
_HE, _SHE = ("he", "him", "his", "himself"), ("she", "her", "herself")
_IT, _THEY = ("it", "its", "itself"), ("they", "them", "their", "themselves", "both", "they're")
_AGENT_ENDINGS = ("ist", "ian", "man", "girl", "boy", "keeper")
_EVENT_ENDINGS = ("tion", "sion", "ity", "ance", "ence", "flip")
_DIFFERENT = ("other", "second", "third", "another")


@dataclass(eq=False)
class Thing:
    phrase: Phrase
    mentions: list[Word] = field(default_factory=list)
    aliases: list[Word] = field(default_factory=list)
    verbs: list[Word] = field(default_factory=list)
    direction: Direction | None = None
    direction_is_stated: bool = False
    headings: dict[Word, Direction] = field(default_factory=dict)
    was_subject: bool = False
    prominent: bool = False
    """It is a topic, an object of an action or a landmark, not only a setting."""
    moves: bool = False
    is_landmark: bool = False
    fewest: int = 0
    """2 for the knights of "knights ride towards each other"."""
    is_carried: bool = False
    """It is held or ridden, so it is wherever its subject is."""
    is_container: bool = False
    """The pack of "a pack of wolves"."""
    partners: "list[Thing]" = field(default_factory=list)
    """The whole of "a man and a dog", when it is one of them."""

    @property
    def lemma(self) -> str:
        return self.phrase.lemma

    @property
    def is_person(self) -> bool:
        if self.lemma in nouns.PEOPLE or self.phrase.is_pronoun:
            return True
        return len(self.lemma) > 5 and self.lemma.endswith(_AGENT_ENDINGS)

    @property
    def is_animate(self) -> bool:
        return self.is_person or self.lemma in nouns.ANIMALS

    @property
    def is_agent(self) -> bool:
        return self.is_animate or self.lemma in nouns.VEHICLES

    @property
    def is_camera(self) -> bool:
        if self.lemma == "camera":
            return self.phrase.determiner != "a" or self.was_subject
        return self.lemma in nouns.CAMERAS and self.was_subject and self.phrase.determiner != "a"

    @property
    def is_abstract(self) -> bool:
        if self.is_agent or (self.is_camera and self.lemma not in nouns.PICTURES):
            return False
        is_jargon = self.lemma[0].isdigit()  # "4k", "35mm"
        return is_jargon or self.lemma in nouns.ABSTRACT or self.lemma.endswith(("ness", "ism"))

    @property
    def is_part(self) -> bool:
        if self.is_agent or self.lemma in nouns.SCENERY:
            return False
        return self.lemma in nouns.BODY or self.lemma in nouns.CLOTHES

    @property
    def is_unclassified(self) -> bool:
        named = self.is_agent or self.is_part or self.is_abstract or self.is_camera
        return not named and self.lemma not in nouns.SCENERY

    def kind(self, has_agents: bool) -> Literal["actor", "part", "scenery", "camera"]:
        if self.is_camera:
            return "camera"
        if self.is_abstract:
            return "scenery"
        is_loose = self.phrase.determiner == "a" and self.moves  # "a feather drifts"
        if self.is_part and not is_loose and (has_agents or self.phrase.is_owned):
            return "part"
        if self.is_carried and not self.verbs and self.phrase.count == 1:
            return "part"
        if self.phrase.numeral or self.is_animate:
            return "actor"
        if self.lemma in nouns.SCENERY:  # "A leaf falls" is about a leaf; "leaves fall" is weather.
            single = self.phrase.determiner in ("a", "an")
            return "actor" if (single and self.moves) or self.is_landmark else "scenery"
        if self.phrase.is_owned and not self.is_agent and not self.verbs:
            return "part"
        is_event = self.lemma in MOVEMENT or self.lemma.endswith(_EVENT_ENDINGS)  # "does a flip"
        is_solid = self.is_agent or self.was_subject or self.is_landmark or not is_event
        return "actor" if self.verbs or (self.prominent and is_solid) else "scenery"

    def subject(self, has_agents: bool) -> Subject:
        return Subject(
            noun=self.phrase.head.word,
            phrase=tuple(token.word for token in self.phrase.modifiers),
            mentions=tuple(sorted(set(self.mentions))),
            verbs=tuple(sorted(set(self.verbs))),
            count=max(self.phrase.count, self.fewest),
            direction=self.direction,
            kind=self.kind(has_agents),
            aliases=tuple(self.aliases),
            headings=tuple(self.headings.items()),
        )


class Cast:
    def __init__(self) -> None:
        self.things: list[Thing] = []
        self._by_lemma: dict[tuple[str, bool], list[Thing]] = {}
        self._recent: list[Thing] = []

    def meet(self, phrase: Phrase, other_than: list[Thing]) -> list[Thing]:
        """What the phrase stands for: earlier things, or a new one."""
        if phrase.owner:
            self.meet(phrase.owner, [])
        known = self._pronoun(phrase, other_than) if phrase.is_pronoun else self._named(phrase)
        for thing in known:
            thing.mentions.append(phrase.head.word)
            if not phrase.is_pronoun:
                thing.aliases.append(phrase.head.word)
        if not known and not (phrase.is_pronoun and phrase.head.role == "object"):
            known = [Thing(phrase)]
            self.things += known
            self._by_lemma.setdefault((phrase.lemma, phrase.is_plural), []).extend(known)
        for thing in known:
            if not thing.is_abstract:
                self._recent = [thing, *(t for t in self._recent[:_MEMORY] if t is not thing)]
        return known

    def latest_agent(self) -> list[Thing]:
        agents = [thing for thing in self._recent if thing.is_agent]
        return ([thing for thing in agents if thing.was_subject] or agents)[:1]

    def _named(self, phrase: Phrase) -> list[Thing]:
        adjectives = {token.low for token in phrase.modifiers}
        bare = not phrase.determiner and not phrase.owner and not adjectives
        definite = phrase.determiner in ("the", "this", "that", "these") or phrase.is_owned
        if not (definite or bare) or adjectives.intersection(_DIFFERENT):
            return []
        namesakes = self._by_lemma.get((phrase.lemma, phrase.is_plural), [])[-_MEMORY:]
        if namesakes:
            alike = [t for t in namesakes if adjectives & {m.low for m in t.phrase.modifiers}]
            # "The red car" and "the blue car" are two cars.
            plain = [t for t in namesakes if not adjectives or not t.phrase.modifiers]
            return (alike or plain)[-1:]
        if definite and not phrase.is_owned and phrase.lemma in nouns.GENERIC:
            kinds = nouns.GENERIC[phrase.lemma]
            fitting = [t for t in self._recent if t.lemma in kinds]
            if kinds is nouns.ANIMALS:  # No list holds every animal.
                fitting += [t for t in self._recent if t.was_subject and t.is_unclassified]
            return [t for t in fitting if t.phrase.is_plural == phrase.is_plural][:1]
        return []

    def _pronoun(self, phrase: Phrase, other_than: list[Thing]) -> list[Thing]:
        low = phrase.head.low
        if low.endswith(("self", "selves")):
            return other_than
        recent = [thing for thing in self._recent if thing not in other_than]
        single = [thing for thing in recent if not thing.phrase.is_plural]
        if low in _HE or low in _SHE:
            same, opposite = (
                (nouns.MALE, nouns.FEMALE) if low in _HE else (nouns.FEMALE, nouns.MALE)
            )
            single = [thing for thing in single if thing.lemma not in opposite]
            return _first(
                [t for t in single if t.lemma in same or (t.is_person and t.was_subject)],
                [t for t in single if t.is_person],
                [t for t in single if t.is_animate],
                [t for t in single if t.was_subject and t.kind(True) == "actor"],
            )
        if low in _IT:
            single = [t for t in single if not t.is_person or t.lemma in ("robot", "figure")]
            solid = [t for t in single if t.kind(True) == "actor"]
            if phrase.head.role == "object":
                return _first(solid, single)
            topics = [t for t in single if t.was_subject and not t.is_camera]
            agents = [t for t in single if t.is_agent]
            return _first([t for t in solid if t.was_subject], agents, solid, topics, single)
        if low in _THEY or phrase.head.entry.number or low in ("other", "others", "some", "each"):
            plural = [t for t in recent if t.phrase.is_plural or t.partners]
            found = _first(
                [t for t in plural if t.is_agent and t.was_subject],
                [t for t in plural if t.was_subject and t.kind(True) == "actor"],
                [t for t in plural if t.is_agent],
                [t for t in recent if t.is_person],
                [t for t in plural if t.was_subject],
                plural,
            )
            return (found and found[0].partners) or found
        return []


def _first(*preferences: list[Thing]) -> list[Thing]:
    return next((things[:1] for things in preferences if things), [])
