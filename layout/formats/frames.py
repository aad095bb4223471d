"""The papers' form, `Frame 1: [{'id': 0, 'name': 'dog', 'box': [x, y, w, h]}]`, in a raw reply."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ...prompt.literals import Record, TextError, read_literal
from ..checks import box_of, check_frames, check_tracks, clean_name
from ..model import Box, Keyframe, Layout, Track

EXAMPLE = "Frame 1: [{'name': 'dog', 'box': [50, 80, 120, 100]}]"
_TITLE = (
    r"(?<![a-z])(?:key)?frames?[ \t_#]{0,9}(?P<first>\d{1,6})(?!\d)"
    r"(?: ?(?:-|–|to) ?(?:frame ?)?(?P<last>\d{1,6})(?!\d))?(?: ?\([^()\n]{0,60}\))?"
)
_COMMENT = r"(?:#|//)[^\n]{0,300}\n"
_HEADER = re.compile(
    rf"{_TITLE}[\s*_`'\"”’:=-]{{0,200}}(?:(?:json|python)\s{{0,99}})?(?:{_COMMENT}\s{{0,99}})?"
    rf"(?=\{{|\[\s{{0,200}}(?:[{{\]]|{_COMMENT}))",
    re.IGNORECASE,
)
_LINE_TITLE = re.compile(rf"^[ \t*#>-]{{0,20}}{_TITLE}[* ]{{0,9}}:", re.IGNORECASE | re.MULTILINE)
_OPENING = re.compile(rf"[\[{{](?=\s{{0,200}}(?:[\[{{'\"“‘]|{_COMMENT}|\w{{1,20}}:))")
_NUMBER = re.compile(r"\d+")
_BOX_KEY = re.compile(r"box['\"”’] ?: ?[\[({] ?[-\d.]", re.IGNORECASE)
_COMMENT_LINE = re.compile(r"^[ \t]*(?:# ?frame ?\d+: ?\[|//).*", re.IGNORECASE | re.MULTILINE)


class Entry(NamedTuple):
    """One subject in one frame's list."""

    name: str
    id: str
    box: Box | None


class Frame(NamedTuple):
    """One frame's list, and the offset in the text at which it stands."""

    number: int
    at: int
    entries: list[Entry]


@contextmanager
def located(at: int) -> Iterator[None]:
    try:
        yield
    except TextError:
        raise
    except ValueError as error:
        raise TextError(at, str(error)) from None


def has_frame_titles(text: str) -> bool:
    return bool(_HEADER.search(_COMMENT_LINE.sub("", text)))


def parse_frames(text: str) -> Layout:
    """Tracks in the text's own units, with the frames spread over the clip by their numbers."""
    text = _COMMENT_LINE.sub(lambda line: " " * len(line[0]), text)
    frames: dict[int, Frame] = {}
    for frame in _titled(text) if _HEADER.search(text) else _untitled(text):
        if frames.setdefault(frame.number, frame).entries != frame.entries:
            raise TextError(
                frame.at,
                f"Frame {frame.number} is given twice, with different boxes. Keep one layout, "
                "and delete the other.",
            )
        with located(frame.at):
            check_frames(len(frames))
    for title in _LINE_TITLE.finditer(text):
        if int(title["first"]) not in frames:
            raise TextError(
                title.start(),
                f"Frame {title['first']} has no list of boxes. Write [] if it is empty, or a "
                f"list as in {EXAMPLE}",
            )
    return _tracks(_with_one_name_an_id(sorted(frames.values())))


def _titled(text: str) -> Iterator[Frame]:
    at = 0
    while header := _HEADER.search(text, at):
        _no_stray_box(text, at, header.start())
        value, at = read_literal(text, header.end())
        first, last = int(header["first"]), int(header["last"] or header["first"])
        with located(header.start()):
            entries = _entries(value)
        yield from (Frame(number, header.start(), entries) for number in {first, last})
    _no_stray_box(text, at, len(text))


def _untitled(text: str) -> Iterator[Frame]:
    """One JSON value: a list of frames, or a list of subjects that stay still."""
    opening = _OPENING.search(text)
    start = opening.start() if opening else max(text.find("{"), 0)
    if not opening:
        raise TextError(start, f"No frame was found. Write each as {EXAMPLE}")
    value, end = read_literal(text, start)
    _no_stray_box(text, end, len(text))
    if isinstance(value, dict):
        value = value.get("frames", value.get("layout", [value]))
    with located(start):
        if not isinstance(value, list):
            raise ValueError(f"The frames are not a list. Write each as {EXAMPLE}")
        if all(isinstance(item, dict) and "box" in item for item in value):
            grouped: dict[int, list[Any]] = {}
            for item in value:
                grouped.setdefault(_number(item, 1), []).append(item)
            numbered = list(grouped.items())
        else:
            numbered = [(_number(item, index), item) for index, item in enumerate(value, 1)]
        check_frames(len(numbered))
        frames = [Frame(number, start, _entries(item)) for number, item in numbered]
    yield from frames


def _number(frame: Any, default: int) -> int:
    keys = [key for key in frame if key.startswith("frame")] if isinstance(frame, dict) else []
    number = frame[keys[0]] if keys else float(default)
    if not (isinstance(number, float) and number.is_integer() and number >= 0):
        raise ValueError(f"A frame's number is a whole number, not {number!r:.40}.")
    return int(number)


def _no_stray_box(text: str, start: int, end: int) -> None:
    if stray := _BOX_KEY.search(text, start, end):
        raise TextError(stray.start(), f"This box is in no frame's list. Write it as {EXAMPLE}")


def _entries(frame: Any) -> list[Entry]:
    if isinstance(frame, dict):
        lists = [frame[key] for key in ("objects", "subjects", "boxes") if key in frame]
        frame = lists[0] if lists else [frame]
    if not isinstance(frame, list):
        raise ValueError(f"A frame is a list of subjects, as in {EXAMPLE}")
    check_tracks(len(frame))
    return [_entry(item) for item in frame if item != {}]


def _entry(item: Any) -> Entry:
    if not isinstance(item, Record):
        raise ValueError(f"{item!r:.80} is not a subject in braces, as in {EXAMPLE}")
    with located(item.at):
        name = item.get("name", item.get("label"))
        if not isinstance(name, str) or "box" not in item:
            raise ValueError(
                f"A subject needs a 'name' and a 'box' of x, y, width and height, as in {EXAMPLE}"
            )
        box = None if item["box"] in (None, []) else box_of(item["box"])
        return Entry(clean_name(name), "" if item.get("id") is None else str(item["id"]), box)


def _shared_names(frames: list[Frame]) -> set[str]:
    tallies = (Counter(entry.name.casefold() for entry in frame.entries) for frame in frames)
    return {name for tally in tallies for name, count in tally.items() if count > 1}


def _with_one_name_an_id(frames: list[Frame]) -> list[Frame]:
    """Models reword a name as the action goes on. An id that they gave out again proves nothing."""
    names_of: dict[str, Counter[str]] = defaultdict(Counter)
    ids_of: dict[str, set[str]] = defaultdict(set)
    reused, shared = {""}, _shared_names(frames)
    for frame in frames:
        reused |= {id for id, count in Counter(e.id for e in frame.entries).items() if count > 1}
        for name, identity, _ in frame.entries:
            names_of[identity][name] += 1
            ids_of[name.casefold()].add(identity)
    reused.update(*(ids for name, ids in ids_of.items() if len(ids) > 1 and name not in shared))
    # "dog 1" and "dog 2" are two dogs, whatever their ids.
    reused |= {id for id, names in names_of.items() if len({*_NUMBER.findall(" ".join(names))}) > 1}
    usual = {id: names.most_common(1)[0][0] for id, names in names_of.items() if id not in reused}
    return [
        frame._replace(entries=[e._replace(name=usual.get(e.id, e.name)) for e in frame.entries])
        for frame in frames
    ]


def _tracks(frames: list[Frame]) -> Layout:
    """Ids tell namesakes apart. A name that is alone needs none, and models often renumber."""
    shared = _shared_names(frames)
    names: dict[tuple[str, str, int], str] = {}
    boxes: dict[tuple[tuple[str, str, int], int], Box | None] = {}
    for frame in frames:
        seen = Counter[tuple[str, str]]()
        for name, identity, box in frame.entries:
            who = name.casefold(), identity if name.casefold() in shared else ""
            seen[who] += 1
            names.setdefault((*who, seen[who]), name)
            boxes[(*who, seen[who]), frame.number] = box
        with located(frame.at):
            check_tracks(len(names))
    if not any(boxes.values()):
        at = frames[0].at if frames else 0
        raise TextError(at, f"No frame has a box. Write at least one, as in {EXAMPLE}")
    first = min(frames[0].number, 1)
    span = max(frames[-1].number - first, 1)
    return tuple(
        Track(
            name,
            tuple(Keyframe((f.number - first) / span, boxes.get((key, f.number))) for f in frames),
        )
        for key, name in names.items()
        if any(boxes.get((key, frame.number)) for frame in frames)
    )
