"""Sharing the frame out. Each figure moves in a cell of its own, so no two ever overlap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, log, sqrt
from typing import NamedTuple

from ..model import Box, Keyframe
from .vocabulary import Gait

X, Y = 0, 1
STAGE = Box(0.02, 0.02, 0.96, 0.96)
GAP = 0.02
# Namesakes in boxes that nearly touch merge into one subject.
FORMATION_GAP = 0.14
GROUND, SKY = 0.64, 0.24
NEAR, FAR = 1.0, 0.45
# The share of the vertical travel that is done at evenly spaced times.
CURVES = {
    "straight": (0, 1),
    "accelerating": (0, 0.15, 0.38, 0.66, 1),
    "arc": (0, 0.75, 1, 0.75, 0),
    "bounce": (0, 0.75, 1, 0.75, 0, 0.75, 1, 0.75, 0),
}


@dataclass
class Figure:
    """Boxes of one size that move in formation."""

    count: int
    size: tuple[float, float]
    gait: Gait
    side: list[float | None] = field(default_factory=lambda: [None, None])
    """Along each axis, where the prompt puts its centre."""
    scale: tuple[float, float] = (1.0, 1.0)
    """At the start and at the end."""

    def resize(self, factor: float) -> None:
        self.size = (self.size[X] * factor, self.size[Y] * factor)

    def slow(self, factor: float) -> None:
        self.gait = replace(self.gait, x=self.gait.x * factor, y=self.gait.y * factor)

    @property
    def travel(self) -> tuple[float, float]:
        return abs(self.gait.x), abs(self.gait.y)

    @property
    def height_in_frame(self) -> float:
        return self.side[Y] or (SKY if self.gait.high else GROUND)


class Order(NamedTuple):
    """Figure `first` stays left of `second`, or above it."""

    axis: int
    first: int
    second: int


class Staging(NamedTuple):
    cost: float
    cells: dict[int, tuple[Box, int]]
    """Each figure's cell, and the number of columns in its formation."""


class Span(NamedTuple):
    """A formation along one axis."""

    low: float
    size: float
    travel: float
    gap: float


def stage(figures: Sequence[Figure], orders: Sequence[Order]) -> list[list[tuple[Keyframe, ...]]]:
    """For each figure, the keyframes of each of its boxes, in reading order."""
    ranks = [_rank(figures, orders, axis) for axis in (X, Y)]

    def best(members: list[int], cell: Box) -> Staging:
        return min(options(members, cell), key=lambda staging: round(staging.cost, 6))

    def options(members: list[int], cell: Box) -> Iterator[Staging]:
        if len(members) == 1:
            figure = figures[members[0]]
            for columns in range(1, figure.count + 1):
                yield Staging(_cost(figure, cell, columns), {members[0]: (cell, columns)})
            return
        for axis in (X, Y):
            line = sorted(members, key=ranks[axis].index)
            needs = [_need(figures[member], axis) for member in line]
            for cut in range(1, len(line)):
                before, after = line[:cut], line[cut:]
                first, second = _cut(cell, axis, sum(needs[:cut]) / sum(needs))
                a, b = best(before, first), best(after, second)
                broken = sum(
                    (order.first in before and order.second in after and order.axis != axis)
                    or (order.first in after and order.second in before)
                    for order in orders
                )
                yield Staging(a.cost + b.cost + 100 * broken, a.cells | b.cells)

    cells = best(list(range(len(figures))), STAGE).cells
    return [_keyframes(figure, *cells[index]) for index, figure in enumerate(figures)]


def _rank(figures: Sequence[Figure], orders: Sequence[Order], axis: int) -> list[int]:
    """The figures from left to right, or from top to bottom with those that cross in front."""

    def wish(index: int) -> tuple[float, float]:
        figure = figures[index]
        return (figure.height_in_frame, figure.travel[X]) if axis else (figure.side[X] or 0.5, 0)

    waiting, ranked = sorted(range(len(figures)), key=wish), []
    while waiting:
        blocked = {o.second for o in orders if o.axis == axis and o.first in waiting}
        ranked.append(next((index for index in waiting if index not in blocked), waiting[0]))
        waiting.remove(ranked[-1])
    return ranked


def _need(figure: Figure, axis: int) -> float:
    return figure.size[axis] * sqrt(figure.count) + figure.travel[axis] / 2


def _cut(cell: Box, axis: int, share: float) -> tuple[Box, Box]:
    x, y, w, h = cell
    if axis == X:
        return Box(x, y, w * share, h), Box(x + w * share, y, w * (1 - share), h)
    return Box(x, y, w, h * share), Box(x, y + h * share, w, h * (1 - share))


def _spans(figure: Figure, cell: Box, columns: int) -> list[Span]:
    """`size` includes the gap round a box. Boxes shrink until there is room to travel."""
    spans = []
    for axis, boxes in enumerate((columns, ceil(figure.count / columns))):
        start, room, wanted = cell[axis], cell[axis + 2], figure.travel[axis]
        gap = FORMATION_GAP if boxes > 1 else GAP
        size = min(figure.size[axis] + gap, (room - min(wanted, room) * 0.35) / boxes)
        travel = min(wanted, room - size * boxes)
        extent = size * boxes + travel
        centre = figure.height_in_frame if axis else figure.side[X] or start + room / 2
        low = max(min(centre - extent / 2, start + room - extent), start)
        spans.append(Span(low, size, travel, gap))
    return spans


def _cost(figure: Figure, cell: Box, columns: int) -> float:
    """What the figure gives up in this cell: size, travel and its place in the frame."""
    spans = _spans(figure, cell, columns)
    rows = ceil(figure.count / columns)
    cost = 0.0
    for axis, (span, boxes) in enumerate(zip(spans, (columns, rows), strict=True)):
        cost += 6 * log((figure.size[axis] + span.gap) / span.size) ** 2
        if wanted := figure.travel[axis]:
            cost += 3 * wanted * log(wanted / span.travel)
        centre = span.low + (span.size * boxes + span.travel) / 2
        if side := figure.side[axis]:
            cost += 8 * abs(centre - side)
        elif axis == Y:
            cost += (8 if figure.gait.high else 1) * abs(centre - figure.height_in_frame)
    return cost + 0.2 * (rows - 1)


def _keyframes(figure: Figure, cell: Box, columns: int) -> list[tuple[Keyframe, ...]]:
    across, down = _spans(figure, cell, columns)
    gait, (first, last) = figure.gait, figure.scale
    curve = CURVES[gait.curve] if gait.x or gait.y or first != last else (0,)

    def side(span: Span, place: int, done: float, sign: float, scale: float) -> tuple[float, float]:
        centre = span.low + (place + 0.5) * span.size
        centre += span.travel * (done if sign > 0 else 1 - done)
        size = max(span.size - span.gap, span.size * 0.7) * scale
        return round(centre - size / 2, 3), round(size, 3)

    def keyframe(member: int, time: float, done: float) -> Keyframe:
        scale = first + (last - first) * time
        x, width = side(across, member % columns, time, gait.x, scale)
        y, height = side(down, member // columns, done, gait.y, scale)
        return Keyframe(time, Box(x, y, width, height))

    last_step = max(len(curve) - 1, 1)
    return [
        tuple(keyframe(member, step / last_step, done) for step, done in enumerate(curve))
        for member in range(figure.count)
    ]
