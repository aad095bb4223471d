"""Several prompts' readings as that of one text."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from .reading import Reading, Word

BETWEEN = "\n"


def moved(value: Any, by: int) -> Any:
    """`value` with every word in it further on in the text."""
    if isinstance(value, Word):
        return replace(value, start=value.start + by, end=value.end + by)
    if type(value) in (tuple, frozenset):
        return type(value)(moved(item, by) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: moved(getattr(value, f.name), by) for f in fields(value)})
    return value


def starts_of(readings: Sequence[Reading]) -> list[int]:
    """Where each prompt begins in the joined text."""
    starts = [0]
    for reading in readings[:-1]:
        starts.append(starts[-1] + len(reading.text) + len(BETWEEN))
    return starts


def joined(readings: Sequence[Reading]) -> Reading:
    """Lists are joined. Of any other fact, the first prompt that states it decides."""
    parts = list(map(moved, readings, starts_of(readings)))
    merged: dict[str, Any] = {}
    for field in fields(Reading):
        values = [getattr(part, field.name) for part in parts]
        stated = next((value for value in values if value != field.default), values[0])
        merged[field.name] = sum(values, ()) if isinstance(stated, tuple) else stated
    merged["text"] = BETWEEN.join(reading.text for reading in readings)
    return Reading(**merged)
