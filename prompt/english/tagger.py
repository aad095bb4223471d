"""Giving each word the tag and the role of the cheapest path through the grammar."""

from dataclasses import dataclass
from typing import NamedTuple

from ..reading import Word
from ..words import split
from .context import costs_in_context
from .grammar import IN_PHRASE, Role, State, moves
from .lexicon import Entry, look_up
from .tags import Tag

_BEAM = 8.0
_STOPS = 4
"""As many as any rule looks ahead, so that none need mind the end of the text."""


@dataclass(frozen=True)
class Token:
    """A word or mark as the grammar read it."""

    word: Word
    low: str
    entry: Entry
    tag: Tag
    role: Role
    in_phrase: bool
    continues: bool
    """It belongs to the same noun phrase as the token before it."""


class _Path(NamedTuple):
    """One way to tag the words so far, from the last word back."""

    cost: float
    state: State
    tag: Tag
    continues: bool
    before: "_Path | None"


def tag_text(text: str) -> list[Token]:
    """The tokens that have a part in the grammar, ending with stops."""
    words = [word for word, _ in split(text)] + [Word(len(text), len(text), ".")] * _STOPS
    lows = [word.text.lower().replace("’", "'") for word in words]
    entries = [look_up(low) for low in lows]
    paths = [_Path(0, State(), Tag.STOP, False, None)]
    for costs in costs_in_context(words, lows, entries):
        paths = _extend(paths, costs) or _extend(paths, {Tag.IGNORED: 0})

    steps = []
    path = min(paths, key=lambda path: path.cost)
    while path.before:
        steps.append(path)
        path = path.before
    tokens = []
    for word, low, entry, step in zip(words, lows, entries, reversed(steps), strict=True):
        if step.tag is not Tag.IGNORED:
            role, inside = step.state.role, step.state.place in IN_PHRASE
            tokens.append(Token(word, low, entry, step.tag, role, inside, step.continues))
    return tokens


def _extend(paths: list[_Path], costs: dict[Tag, float]) -> list[_Path]:
    """One step of Viterbi's algorithm, keeping the paths within the beam."""
    best: dict[State, _Path] = {}
    limit = float("inf")
    for path in paths:
        for tag, word_cost in costs.items():
            for state, move_cost, continues in moves(path.state, tag):
                cost = path.cost + word_cost + move_cost
                if cost < limit and (state not in best or cost < best[state].cost):
                    best[state] = _Path(cost, state, tag, continues, path)
                    limit = min(limit, cost + _BEAM)
    return [path for path in best.values() if path.cost < limit]
