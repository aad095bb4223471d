"""Judging a plan by a prompt's labels.

`things` may have a box, and `actors` are the main subjects, each a list of its names. `shot`,
`tracked` and `cuts` describe the camera. `contact` has pairs of things that touch at some time.
`places` and `directions` pair a thing with a side of the frame or a way to go.
"""

import re
from itertools import product
from typing import Any

from ..layout.matching import assign
from ..layout.model import Box, Layout
from ..prompt.reading import Reading

Row = dict[str, Any]
Path = list[Box]
FRAMES = 21
FAULTS = {
    "on a non-subject": "box on",
    "against the shot's size": "not a",
    "against its tracking or cuts": "the camera",
    "against a contact": "apart",
}
"""Each kind of fault, and the words by which `faults_of` names it."""


class Boxes:
    """A plan's paths, found by any of a thing's names."""

    def __init__(self, row: Row, layout: Layout, reading: Reading) -> None:
        self.actors = [{_key(name) for name in actor} for actor in row.get("actors", ())]
        self.paths = [
            (_key(placement.subject.noun.text), [box for box in track.frames(FRAMES) if box])
            for placement in assign(layout, reading)
            for track in placement.tracks
        ]

    def of(self, thing: str) -> list[Path]:
        names = {_key(thing)}.union(*(actor for actor in self.actors if _key(thing) in actor))
        return [path for name, path in self.paths if name in names]


def faults_of(row: Row, layout: Layout, reading: Reading) -> list[str]:
    """What makes a plan harmful: a box on a non-subject, or one against the shot or a contact."""
    boxes = Boxes(row, layout, reading)
    things = set(map(_key, row["things"]))
    faults = [f"box on {name}" for name, _ in boxes.paths if name not in things]
    paths = [path for _, path in boxes.paths]
    if not paths:
        return faults
    if row.get("cuts"):
        faults.append("the camera cuts")
    if row.get("tracked") and all(max(_spread(path, 0), _spread(path, 1)) > 0.1 for path in paths):
        faults.append("the camera tracks")
    areas = [max(box.width * box.height for box in path) for path in paths]
    fits = {
        "close": sum(areas) >= 0.5,
        "medium": sum(areas) >= 0.25,
        "wide": min(areas) <= 0.5,
    }
    if not fits.get(row.get("shot") or "", True):
        faults.append(f"not a {row['shot']} shot")
    for first, second in row.get("contact", ()):
        pairs = [(a, b) for a, b in product(boxes.of(first), boxes.of(second)) if a is not b]
        if pairs and not any(_touch(*both) for a, b in pairs for both in zip(a, b, strict=True)):
            faults.append(f"{first} and {second} apart")
    return faults


def shortfalls_of(row: Row, layout: Layout, reading: Reading) -> list[str]:
    """A usable plan has each labelled place and direction, or with none of those, two actors."""
    if not layout:
        return ["no plan"]
    boxes = Boxes(row, layout, reading)
    stated = [(_is_at, thing, place) for thing, place in row.get("places", ())]
    if not row.get("tracked"):  # A camera that follows its subject takes the travel out.
        stated += [(_goes, thing, way) for thing, way in row.get("directions", ())]
    unmet = [
        f"{thing} {where}"
        for holds, thing, where in stated
        if not any(holds(path, where) for path in boxes.of(thing))
    ]
    if not (row.get("places") or row.get("directions")):
        names = set().union(*boxes.actors)
        paths = [path for name, path in boxes.paths if name in names]
        is_group = len(boxes.actors) == 1 and paths
        if not is_group and len(paths) < 2:
            unmet.append("fewer than two actors")
    return unmet


def _key(name: str) -> str:
    return re.split(r"[\s-]+", name.lower())[-1]


def _centre(box: Box, axis: int) -> float:
    return box[axis] + box[axis + 2] / 2


def _spread(path: Path, axis: int) -> float:
    centres = [_centre(box, axis) for box in path]
    return max(centres) - min(centres)


def _touch(a: Box, b: Box) -> bool:
    return all(min(a[i] + a[i + 2], b[i] + b[i + 2]) >= max(a[i], b[i]) for i in (0, 1))


def _is_at(path: Path, where: str) -> bool:
    def holds(box: Box) -> bool:
        x, y = _centre(box, 0), _centre(box, 1)
        sides = {"left": x < 0.42, "right": x > 0.58, "top": y < 0.42, "bottom": y > 0.58}
        return sides.get(where, abs(x - 0.5) < 0.12)

    return any(map(holds, path))


def _goes(path: Path, where: str) -> bool:
    if where in ("towards", "away"):
        return (path[-1].height - path[0].height) * (1 if where == "towards" else -1) > 0.05
    axis, sign = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}[where]
    return max((_centre(box, axis) - _centre(path[0], axis)) * sign for box in path) > 0.1
