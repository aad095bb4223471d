"""The short form, one box a line: `dog: 0.05 0.5 0.3 0.4 @0 -> 0.65 0.5 0.3 0.4 @1`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ...prompt.literals import TextError
from ..checks import MAX_SIZE, box_of, boxes_in, check_frames, check_tracks, clean_name
from ..model import Box, Keyframe, Layout, Track

EXAMPLE = "dog: 0.05 0.5 0.3 0.4 -> 0.65 0.5 0.3 0.4"
ABSENT = "absent"
ONE_UNIT = "Use one unit for the whole layout."
COMMENT = re.compile(r"(?:#|//|```).*")
_ARROW = re.compile(r"-{1,2}>|=>|[→⟶]|[–—]>")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?%?", re.IGNORECASE)
_HIDDEN = "# hidden:"
_NOTE = re.compile(rf"[^#\n]*{_HIDDEN}(.*)")
_TIME = re.compile(r"@[^>]*")
_SEPARATORS = str.maketrans("[](),;", "      ")


def write_keyframes(layout: Layout) -> str:
    return "\n".join(
        f"{clean_name(track.name)}: {_path(track.keyframes)}"
        + (f" {_HIDDEN} {_path(track.hidden)}" if track.hidden else "")
        for track in layout
    )


def _path(keyframes: Iterable[Keyframe]) -> str:
    return " -> ".join(
        f"{' '.join(map(_decimal, box)) if box else ABSENT} @{_decimal(time)}"
        for time, box in keyframes
    )


def _decimal(value: float) -> str:
    return f"{round(value, 4) + 0:g}"


def parse_keyframes(text: str) -> Iterator[tuple[int, Track]]:
    """Each track in the text's own units, with the offset of its line."""
    has_percent = has_pixels = False
    for count, (at, line) in enumerate(_lines(text), 1):
        try:
            check_tracks(count)
            track = _track(line)
            has_percent |= "%" in _TIME.sub("", line.partition(":")[2])
            has_pixels |= any(max(map(abs, box)) > MAX_SIZE for box in boxes_in([track]))
            if has_percent and has_pixels:
                raise ValueError(f"The boxes mix percentages with pixels. {ONE_UNIT}")
        except ValueError as error:
            raise TextError(at, str(error)) from None
        yield at, _with_hidden(track, _NOTE.match(text, at))


def _with_hidden(track: Track, note: re.Match[str] | None) -> Track:
    """A note that is not as the editor wrote it is only a note."""
    with suppress(ValueError):
        keyframes = _track(f"{track.name}:{note[1]}").keyframes if note else ()
        return replace(track, hidden=tuple(key for key in keyframes if key.box))
    return track


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments. A line that starts with an arrow, or follows one, continues a track."""
    start, parts = 0, list[str]()
    for match in re.finditer(r".+", text):
        if not (line := _ARROW.sub("->", COMMENT.sub("", match[0])).strip()):
            continue
        if parts and not (line.startswith("->") or parts[-1].endswith(("->", ":"))):
            yield start, " ".join(parts)
            parts = []
        start = start if parts else match.start()
        parts.append(line)
    if parts:
        yield start, " ".join(parts)


def _track(line: str) -> Track:
    name, colon, rest = line.partition(":")
    if not colon or ":" in rest:
        raise ValueError(
            f"{line[:60]!r} is not one name, a colon and boxes. Write one line a subject, as in "
            f"{EXAMPLE}, and start a note with #."
        )
    check_frames(rest.count("->") + 1)
    steps = [step.partition("@") for step in rest.split("->")]
    times = _times([_time(time) if at else None for _, at, time in steps])
    boxes = [_box(box) for box, _, _ in steps]
    return Track(clean_name(name), tuple(map(Keyframe, times, boxes)))


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{text[:30]!r} is not a number. Write boxes as in {EXAMPLE}")
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _box(text: str) -> Box | None:
    words = text.translate(_SEPARATORS).split()
    if [word.lower() for word in words] == [ABSENT]:
        return None
    if len(words) != 4:
        raise ValueError(
            f"{text.strip()[:60]!r} is not four numbers (x, y, width, height) or {ABSENT!r}. Use "
            f"decimal points, and -> between boxes, as in {EXAMPLE}"
        )
    return box_of([_number(word) for word in words])


def _time(text: str) -> float:
    text = text.strip(" \t,;")
    if not _NUMBER.fullmatch(text) or not 0 <= _number(text) <= 1:
        raise ValueError(
            f"@{text[:30]} is not a time. A time follows its box, and is a share of the clip "
            "from @0 to @1, not a frame or a second."
        )
    return _number(text)


def _times(given: list[float | None]) -> list[float]:
    """Missing times are spread evenly between their neighbours, or the ends of the clip."""
    known = {len(given) - 1: 1.0} | {0: 0.0} | {i: t for i, t in enumerate(given) if t is not None}
    times = [known[0]]
    for (first, start), (last, end) in pairwise(sorted(known.items())):
        if end < start:
            raise ValueError(f"@{end:g} comes after @{start:g}. Put the boxes in order of time.")
        times += [start + (end - start) * i / (last - first) for i in range(1, last - first)]
        times.append(end)
    return times
