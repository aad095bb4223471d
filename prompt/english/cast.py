"""The things that a prompt names, and which later words mean the same thing."""

from dataclasses import dataclass, field
from typing import Literal

from ..reading import Body, Direction, Subject, Word
from . import noun_classes as nouns
from .dictionary import lemmas
from .phrases import Phrase
from .tags import wordset
from .verb_classes import MOVEMENT

_MEMORY = 24
"""How many things back a pronoun can reach. It also keeps the time linear."""
_HE, _SHE = ("he", "him", "his", "himself"), ("she", "her", "herself")
_IT, _THEY = ("it", "its", "itself"), ("they", "them", "their", "themselves", "both", "they're")
_PERSONS = wordset("he she they we i you he's she's they're everyone one both")
_NEUTER = wordset("robot figure android droid alien mech humanoid")
_AGENT_ENDINGS = ("ist", "ian", "man", "girl", "boy", "keeper", "maker", "smith")
_ANIMAL_ENDINGS = ("bird", "fish", "hound", "horse", "saur", "saurus", "snake", "worm", "beetle")
_VEHICLE_ENDINGS = ("boat", "plane", "copter", "mobile", "bike", "kart", "truck", "wagon")
_EVENT_ENDINGS = ("tion", "sion", "ity", "ance", "ence", "flip")
_ORDINALS = {"first": 0, "second": 1, "third": 2, "other": 1}
_CONTRASTS = (
    wordset("red orange yellow green blue purple pink brown black white grey gray golden silver"),
    wordset("young old elder elderly little small tiny baby big large giant adult tall short"),
    wordset("male female"),
    wordset("left right middle center centre"),
    wordset("blond blonde brunette bald redhead"),
)
"""Two things that differ within one of these are not the same thing."""


@dataclass(eq=False)
class Thing:
    """What is known so far of one thing that the prompt names."""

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
    gestures: list[Word] = field(default_factory=list)
    side: str = ""
    """The "left" of "the man on the left", which tells him from the man on the right."""
    is_offstage: bool = False
    """It is denied, imagined, in the background, or perhaps only a new name for another thing."""
    is_placed: bool = False
    """The prompt says where in the frame it is or goes."""
    travels: bool = False
    is_shown: bool = False
    """It came after "of" or "showing", and so may be only a picture."""
    is_owner_only: bool = False
    """It came as an owner. There is no chef in "a chef's knife"."""
    anchors: "list[Thing]" = field(default_factory=list)
    """The things whose place is given by this one."""
    is_described: bool = False
    """A phrase such as "in a red coat" follows it."""
    has_twin: bool = False
    """An earlier sentence had a thing just like it, which may be the same one."""
    sentence: int = 0
    lives: bool = False
    """It is called "he" or "she", or does what only a creature does."""

    @property
    def noun(self) -> Word:
        return self.phrase.head.word

    @property
    def lemma(self) -> str:
        return self.phrase.lemma

    @property
    def is_person(self) -> bool:
        if self.lemma in nouns.PEOPLE or self.lemma in _PERSONS:
            return True
        return len(self.lemma) > 5 and self.lemma.endswith(_AGENT_ENDINGS)

    @property
    def is_animate(self) -> bool:
        return self.is_person or self.lemma in nouns.ANIMALS or self.lemma.endswith(_ANIMAL_ENDINGS)

    @property
    def is_vehicle(self) -> bool:
        return self.lemma in nouns.VEHICLES or self.lemma.endswith(_VEHICLE_ENDINGS)

    @property
    def is_agent(self) -> bool:
        return self.is_animate or self.is_vehicle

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
        if self.is_carried and not (self.verbs or self.is_placed) and self.phrase.count == 1:
            return "part"
        if self.phrase.numeral or self.is_animate:
            return "actor"
        if self.lemma in nouns.SCENERY:  # "A leaf falls" is about a leaf; "leaves fall" is weather.
            single = self.phrase.determiner in ("a", "an")
            is_featured = (single and self.moves) or self.is_landmark
            return "actor" if is_featured else "scenery"
        if self.phrase.is_owned and not self.is_agent and not self.verbs:
            return "part"
        is_event = self.lemma in MOVEMENT or self.lemma.endswith(_EVENT_ENDINGS)  # "does a flip"
        is_solid = self.is_agent or self.was_subject or self.is_landmark or not is_event
        return "actor" if self.verbs or (self.prominent and is_solid) else "scenery"

    def subject(self, has_agents: bool, body: Body | None) -> Subject:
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
            gestures=tuple(self.gestures),
            body=body,
            is_plural=self.phrase.is_plural,
        )


class Cast:
    """The things met so far, and which of them a later phrase means."""

    def __init__(self) -> None:
        self.things: list[Thing] = []
        self._by_lemma: dict[tuple[str, bool], list[Thing]] = {}
        self._recent: list[Thing] = []
        self.sentence = 0

    def meet(self, phrase: Phrase, other_than: list[Thing], side: str = "") -> list[Thing]:
        """What the phrase stands for: earlier things, or a new one."""
        if phrase.is_pronoun:
            known = self._pronoun(phrase, other_than)
        else:
            known = self._named(phrase, side, other_than)
        for thing in known:
            thing.mentions.append(phrase.head.word)
            thing.side = thing.side or side
            thing.lives |= phrase.head.low in _HE or phrase.head.low in _SHE
            if not phrase.is_pronoun:
                thing.aliases.append(phrase.head.word)
        if not known and not (phrase.is_pronoun and phrase.head.role == "object"):
            known = [Thing(phrase, side=side, sentence=self.sentence)]
            known[0].has_twin = self._may_be_known(phrase)
            self.things += known
            self._by_lemma.setdefault((phrase.lemma, phrase.is_plural), []).extend(known)
        for thing in known:
            if not thing.is_abstract:
                self._recent = [thing, *(t for t in self._recent[:_MEMORY] if t is not thing)]
        return known

    def latest_agent(self) -> list[Thing]:
        agents = [thing for thing in self._recent if thing.is_agent]
        return ([thing for thing in agents if thing.was_subject] or agents)[:1]

    def latest_person(self) -> list[Thing]:
        return [thing for thing in self._recent if thing.is_animate][:1]

    def owner_of(self, phrase: Phrase, subject: list[Thing]) -> list[Thing]:
        """Whose it is, if that is plainly not the subject: "she touches his face"."""
        if phrase.owner:
            owners = self.meet(phrase.owner, [])
            for owner in owners:
                owner.is_owner_only |= owner.phrase is phrase.owner
            return owners
        if phrase.determiner == "its" and subject and all(thing.is_person for thing in subject):
            others = (t for t in self._recent if t.is_agent and t not in subject)
            return [t for t in others if not t.is_person or t.lemma in _NEUTER][:1]
        genders = {"his": (nouns.MALE, nouns.FEMALE), "her": (nouns.FEMALE, nouns.MALE)}
        same, opposite = genders.get(phrase.determiner, ((), ()))
        if not same or any(t.is_person and t.lemma not in opposite for t in subject):
            return []
        people = [t for t in self._recent if t.is_person and t.lemma not in opposite]
        return _first([t for t in people if not t.is_offstage], people) if subject else []

    def _named(self, phrase: Phrase, side: str, other_than: list[Thing]) -> list[Thing]:
        described = _described(phrase, side)
        bare = not phrase.determiner and not phrase.owner
        definite = phrase.determiner in ("the", "this", "that", "these", "both") or phrase.is_owned
        namesakes = self._by_lemma.get((phrase.lemma, phrase.is_plural), [])[-_MEMORY:]
        alike = [t for t in namesakes if described <= _described(t.phrase, t.side)]
        if not (definite or (bare and alike)):
            return []
        if place := next((_ORDINALS[word] + 1 for word in described if word in _ORDINALS), 0):
            return (alike or namesakes[place - 1 : place])[-1:]
        # "The red car" and "the blue car" are two cars.
        fitting = [t for t in namesakes if not _contrast(described, _described(t.phrase, t.side))]
        if namesakes:
            shared = [t for t in fitting if described & _described(t.phrase, t.side)]
            return (alike or shared or [t for t in fitting if t not in other_than])[-1:]
        if phrase.is_owned or side:
            return []
        recent = [t for t in self._recent if t.phrase.is_plural == phrase.is_plural]
        kinds = nouns.GENERIC.get(phrase.lemma, frozenset())
        if sorts := described & nouns.ANIMATE:  # "the sheep character"
            return [t for t in recent if sorts & {t.lemma, *_described(t.phrase)}][:1]
        fitting = [t for t in recent if t.lemma in kinds and t not in other_than]
        if kinds is nouns.ANIMALS:  # No list holds every animal.
            fitting += [t for t in recent if t.was_subject and t.is_unclassified]
        if phrase.lemma in nouns.ANIMATE:  # "a sheep character", and later "the sheep"
            fitting += [t for t in recent if t.is_agent and phrase.lemma in _described(t.phrase)]
        return fitting[:1]

    def _may_be_known(self, phrase: Phrase) -> bool:
        """After "a woman", "the dancer" may be the same person, and "a woman" may be too."""
        described = _described(phrase)
        if phrase.numeral and phrase.is_plural:
            namesakes = self._by_lemma.get((phrase.lemma, True), [])[-_MEMORY:]
            known = (t for t in namesakes if t.sentence < self.sentence)
            is_same = any(described - {"other"} <= _described(t.phrase) for t in known)
            counts = (t.phrase.count for t in self._recent if t.is_animate)  # "the three dancers"
            return is_same or (phrase.determiner == "the" and phrase.count in counts)
        if phrase.determiner == "another" or phrase.numeral:
            return False
        if phrase.determiner == "both":
            return any(thing.is_agent for thing in self._recent)
        if not described.isdisjoint(_ORDINALS):
            return (phrase.lemma, True) in self._by_lemma
        earlier = [t for t in self._recent if t.sentence < self.sentence and not t.is_offstage]
        earlier = [t for t in earlier if not _contrast(described, _described(t.phrase))]
        if phrase.is_pronoun:  # the "he" and "she" of "a couple"
            return any(
                t.is_person and t.lemma not in nouns.MALE | nouns.FEMALE | _PERSONS
                for t in self._recent
            )
        if phrase.lemma in nouns.CROWDS:
            return any(
                t.lemma in nouns.CROWDS or (t.is_person and t.phrase.is_plural) for t in earlier
            )
        sorts = described & nouns.ANIMATE - {"male", "female"}
        kinds = sorts or {phrase.lemma, *nouns.GENERIC.get(phrase.lemma, ())}
        if any(t.lemma in kinds and t.phrase.is_plural == phrase.is_plural for t in earlier):
            return True
        is_definite = phrase.determiner == "the" or phrase.is_owned
        if not is_definite or phrase.is_plural or phrase.lemma not in nouns.PEOPLE:
            return False
        if any(t.is_animate and t.phrase.numeral and t.phrase.is_plural for t in earlier):
            return True  # "the older man" of "two players"
        if phrase.is_owned:
            return False
        genders = ((nouns.FEMALE, nouns.MALE), (nouns.MALE, nouns.FEMALE))
        other = next((other for own, other in genders if phrase.lemma in own), frozenset[str]())
        people = (t for t in earlier if t.is_person and t.was_subject and not t.phrase.is_plural)
        return any(t.phrase.determiner != "the" and t.lemma not in other for t in people)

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
            opposite |= set(_SHE if low in _HE else _HE)
            single = [t for t in single if t.lemma not in opposite and t.lemma not in nouns.GROUPS]
            return _first(
                [t for t in single if t.lemma in same or (t.is_person and t.was_subject)],
                [t for t in single if t.is_person],
                [t for t in single if t.is_animate],
                [t for t in single if t.was_subject and t.is_unclassified and t.lives],
                [t for t in single if t.was_subject and t.kind(True) == "actor"][::-1],
            )
        if low in _IT:
            single = [t for t in single if not t.is_person or t.lemma in _NEUTER]
            solid = [t for t in single if t.kind(True) == "actor"]
            if phrase.head.role == "object":
                return _first(solid, single)
            topics = [t for t in single if t.was_subject and not t.is_camera]
            agents = [t for t in single if t.is_agent]
            return _first([t for t in solid if t.was_subject], agents, solid, topics, single)
        if low in _THEY or phrase.head.entry.number or low in ("other", "others", "some", "each"):
            plural = [t for t in recent if t.phrase.is_plural or t.partners]
            couple = [t for t in single if t.is_animate and not t.is_offstage][1::-1]
            if low in _THEY and len(couple) == 2 and not any(t.is_agent for t in plural):
                return couple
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


def _described(phrase: Phrase, side: str = "") -> set[str]:
    """Its modifiers, with "younger" as "young"."""
    words = [token.low for token in phrase.modifiers if token.entry.number is None]
    return {word if word in _ORDINALS else lemmas(word).get("ADJ", [word])[0] for word in words} | (
        {side} - {""}
    )


def _contrast(first: set[str], second: set[str]) -> bool:
    return any(first & kind and second & kind and not first & second & kind for kind in _CONTRASTS)
