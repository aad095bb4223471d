"""Grouping tagged words into noun phrases."""

from dataclasses import dataclass

from .noun_classes import UNITS
from .tagger import Token
from .tags import DETERMINER, MODIFIER, NOMINAL, POSSESSIVES, PRONOUN, Tag

_LONGEST = 32
"""Only word salad makes a longer phrase. Dropping its middle keeps the time linear."""


@dataclass(frozen=True)
class Phrase:
    """A noun with the words before it that belong to it, or a pronoun."""

    tokens: tuple[Token, ...]
    """From the determiner to the head, after any "the dog's"."""
    owner: "Phrase | None" = None

    @property
    def head(self) -> Token:
        return self.tokens[-1]

    @property
    def lemma(self) -> str:
        return self.head.entry.noun

    @property
    def is_pronoun(self) -> bool:
        return self.head.tag in PRONOUN or self.head.low in ("one", "other", "others")

    @property
    def is_plural(self) -> bool:
        return self.head.tag in (Tag.NOUNS, Tag.THEY)

    @property
    def determiner(self) -> str:
        return self.tokens[0].low if self.tokens[0].tag in DETERMINER else ""

    @property
    def opening(self) -> str:
        return (self.owner or self).tokens[0].low

    @property
    def is_owned(self) -> bool:
        return self.owner is not None or self.determiner in POSSESSIVES

    @property
    def modifiers(self) -> list[Token]:
        kinds = MODIFIER | NOMINAL
        return [t for t in self.tokens[:-1] if t.tag in kinds or t.entry.number is not None]

    @property
    def numeral(self) -> Token | None:
        """The word that counts the head. Ages, sizes and durations count nothing."""
        numerals = [t for t in self.tokens[:-1] if t.entry.number and t.tag in DETERMINER]
        if not numerals or self.lemma in UNITS - {"foot", "frame"}:
            return None
        after = self.tokens[self.tokens.index(numerals[-1]) + 1]
        if after is not self.head and after.entry.noun in UNITS:
            return None
        return numerals[-1]

    @property
    def count(self) -> int:
        if not self.numeral:
            return (self.head.tag is Tag.NOUNS and self.head.entry.number) or 1  # "2girls"
        total = 0
        for token in self.tokens[:-1]:
            if (value := token.entry.number) and token.tag in DETERMINER:
                total = total * value if total and value > total else total + value
        return total


Item = Phrase | Token


def group(tokens: list[Token]) -> list[Item]:
    """The tokens with each noun phrase as one item."""
    runs: list[list[Token]] = []
    for token in tokens:
        if token.continues and runs:
            runs[-1].append(token)
        else:
            runs.append([token])
    items: list[Item] = []
    for run in runs:
        if run[0].in_phrase or run[0].tag in PRONOUN:
            items.extend(_phrase(run))
        else:
            items.append(run[0])
    return items


def _phrase(run: list[Token]) -> list[Item]:
    if len(run) > _LONGEST:
        run = run[:1] + run[1 - _LONGEST :]
    owner, start = None, 0
    for at, token in enumerate(run):
        if token.tag is Tag.GENITIVE and start < at < len(run) - 1:
            owner, start = Phrase(tuple(run[start:at])), at + 1
    if run[-1].tag not in NOMINAL | PRONOUN | MODIFIER:  # An adjective heads "the youngest".
        return list(run)
    return [Phrase(tuple(run[start:]), owner)]


def tag_of(item: Item) -> Tag | None:
    return item.tag if isinstance(item, Token) else None


def low_of(item: Item) -> str:
    return item.low if isinstance(item, Token) else item.head.low
