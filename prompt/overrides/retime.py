"""The edit that a drag on the timeline makes to `words`."""

from dataclasses import replace

from ..reading import Moment, Reading, Word
from .names import matches, name_of
from .syntax import Entry, parse_entries, write_entries


def retimed(
    reading: Reading,
    words: str,
    verb: Word,
    time: tuple[float, float] | None,
    optional: bool = False,
) -> str:
    """`words` with this verb from start to end, in fractions, or with None as the prompt says.

    `reading` is the automatic one.
    """
    verb = reading.word_at(verb.start, verb.end)
    entries = []
    for entry in parse_entries(words):
        if not entry.time or matches(reading, entry.word) != [verb]:
            entries.append(entry)
        elif not entry.only_times:
            entries.append(replace(entry, time=None))
    if time:
        start, end = (Moment(round(share, 3)) for share in time)
        entries.append(Entry("", None, name_of(reading, verb, optional), None, (start, end)))
    edited = write_entries(entries)
    parse_entries(edited)  # What a run would refuse is not written.
    return edited
