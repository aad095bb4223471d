"""The things that a prompt has named so far, and which of them a later word means."""

from dataclasses import dataclass, field

from ..reading import Direction, Relation, Word
from . import lexicon as lex
from .phrases import Kind, Phrase, is_animate, is_person, kind_of, number_in

RECENT = 24
"""How far back a word may refer, which also keeps the time linear."""


@dataclass(eq=False)
class Thing:
    """What is known so far of one thing that the prompt names."""

    noun: Word
    kind: Kind
    phrase: list[Word]
    count: int = 1
    is_counted: bool = False
    """It came with a classifier, as in 一个, which few but physical things do."""
    mentions: list[Word] = field(default_factory=list)
    verbs: list[Word] = field(default_factory=list)
    direction: Direction | None = None
    headings: dict[Word, Direction] = field(default_factory=dict)


class Discourse:
    """All that the clauses so far have said."""

    def __init__(self) -> None:
        self.things: list[Thing] = []
        self.motion: list[Word] = []
        self.camera_moves: list[Word] = []
        self.counts: list[tuple[Word, Word]] = []
        self.relations: list[Relation] = []
        self.topic: list[Thing] = []
        self.agents: list[Thing] = []

    def refer(self, phrase: Phrase, head: Word, default: Kind | None = None) -> list[Thing]:
        """The thing that the phrase names: an earlier one, or a new one."""
        for owner in (phrase.owner, *phrase.modifiers[-1:]):
            named = owner and owner.text not in lex.PRONOUNS and is_animate(owner.text)
            if owner and named and (owner is phrase.owner or kind_of(head.text) == "part"):
                self.refer(Phrase(owner), owner)
        if head.text in lex.PRONOUNS:
            found = self.antecedents(head.text) or [self.introduce(phrase, head, "actor")]
        elif known := self.earlier(phrase, head):
            found = [known]
        else:
            kind = "part" if self.is_owned(phrase, head) else kind_of(head.text)
            found = [self.introduce(phrase, head, default if default and kind == "actor" else kind)]
        for thing in found:
            if thing.noun != head:
                thing.mentions.append(head)
        return found

    def is_owned(self, phrase: Phrase, head: Word) -> bool:
        pronoun = phrase.owner is not None and phrase.owner.text in lex.PRONOUNS
        return pronoun and not is_animate(head.text)

    def introduce(self, phrase: Phrase, head: Word, kind: Kind) -> Thing:
        thing = Thing(head, kind, list(phrase.modifiers))
        thing.is_counted = phrase.numeral is not None and phrase.numeral.text[-1] in lex.OF_OBJECTS
        if phrase.numeral and (number := number_in(phrase.numeral)):
            thing.phrase.insert(0, number[0])
            thing.count = number[1]
            self.counts.append((number[0], head))
        self.things.append(thing)
        return thing

    def earlier(self, phrase: Phrase, head: Word) -> Thing | None:
        if phrase.numeral and phrase.numeral.text[0] not in lex.DEMONSTRATIVES:
            return None
        described = {word.text for word in phrase.modifiers}
        for thing in reversed(self.things[-RECENT * 4 :]):
            name = thing.noun.text
            contrasted = (
                described and thing.phrase and not described & {w.text for w in thing.phrase}
            )
            if (name.endswith(head.text) or head.text == f"小{name}") and not contrasted:
                return thing
        return None

    def antecedents(self, pronoun: str) -> list[Thing]:
        if len(pronoun) > 1 and len(self.topic) > 1:
            return self.topic
        recent = [*reversed(self.agents[-RECENT:]), *reversed(self.things[-RECENT:])]

        def fit(thing: Thing) -> tuple[bool, ...]:
            noun = thing.noun.text
            female = not lex.FEMALE.isdisjoint(noun)
            return (
                thing.kind == "actor",
                is_person(noun) != (pronoun[0] == "它"),
                not female if pronoun[0] == "他" else "男" not in noun,
                is_animate(noun),
                len(pronoun) > 1 and thing.count > 1,
            )

        # Only 它 stands for things. With nobody named yet, 她 is the subject's only name.
        possible = [
            thing
            for thing in recent
            if thing.kind != "camera"
            and (pronoun[0] == "它" or is_animate(thing.noun.text) or thing in self.topic)
        ]
        return [max(possible, key=fit)] if possible else []
