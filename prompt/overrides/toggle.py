"""The edits that the editor makes to `words`: a click on a word, and dropping stale entries."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..reading import Reading, Word
from .apply import Target, apply_override
from .names import matches, name_of
from .syntax import Entry, Name, parse_entries, write_entries


def toggled(reading: Reading, target: Target, words: str, word: Word, optional: bool) -> str:
    """`words` with this one occurrence turned on or off. `reading` is the automatic one."""

    def perturbed(text: str) -> set[Word]:
        return {found for found, _ in apply_override(reading, target, text).targets}

    word = reading.word_at(word.start, word.end)
    wanted = perturbed(words) ^ {word}
    name = name_of(reading, word, optional, removes=word not in wanted)
    for entries in _edits(reading, parse_entries(words), word, word in wanted, name):
        with suppress(ValueError):
            if perturbed(edited := write_entries(entries)) == wanted:
                return edited
    raise ValueError(
        f"A click cannot switch {word.text!r}: `words` is full, or has no way to spell it. "
        "Edit `words` yourself."
    )


def _edits(
    reading: Reading, entries: list[Entry], word: Word, on: bool, name: Name
) -> Iterator[list[Entry]]:
    """The shortest first, so that a second click undoes the first."""
    if on:
        kept = [part for entry in entries for part in _sparing(reading, entry, word)]
        yield kept
        yield [*kept, Entry("+", None, name, None)]
        yield [*kept, Entry("+", None, name, 1.0)]
    else:
        yield [
            entry
            for entry in entries
            if entry.subject
            or entry.strength
            or entry.time
            or matches(reading, entry.word) != [word]
        ]
        yield [*entries, Entry("-", None, name, None)]


def _sparing(reading: Reading, entry: Entry, word: Word) -> list[Entry]:
    """A removal that covers `word` becomes one for each of the other occurrences."""
    if entry.sign != "-" or word not in (found := matches(reading, entry.word)):
        return [entry]
    others = [other for other in found if other != word and not entry.subject]
    return [replace(entry, word=name_of(reading, other, entry.word.optional)) for other in others]


def without_stale(reading: Reading, words: str) -> str:
    """`words` without the entries that name what the prompt no longer has."""
    return write_entries(
        entry
        for entry in parse_entries(words)
        if all(name.optional or matches(reading, name) for name in entry.names)
    )
