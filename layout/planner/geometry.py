"""Sharing the frame out. Each figure moves in a cell of its own, so no two ever overlap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate, combinations, pairwise
from math import ceil, log, sqrt
from typing import NamedTuple

from ..model import Box, Keyframe
from .legs import Leg, Point, path_of
from .vocabulary import Size, X, Y

STAGE = Box(0.02, 0.02, 0.96, 0.96)
GAP = 0.02
# Namesakes in boxes that nearly touch merge into one subject.
FORMATION_GAP = 0.14
GROUND, SKY = 0.64, 0.24


@dataclass
class Figure:
    """Boxes of one size that move in formation."""

    count: int
    size: Size
    legs: list[Leg]
    side: list[float | None] = field(default_factory=lambda: [None, None])
    """Along each axis, where the prompt puts its centre."""
    scale: tuple[float, float] = (1.0, 1.0)
    """At the start and at the end."""
    pace: float = 1.0

    def resize(self, factor: float) -> None:
        self.size = (self.size[X] * factor, self.size[Y] * factor)

    @cached_property
    def path(self) -> list[Point]:
        """From its own side of the frame, unless the prompt gives its way."""
        return path_of(self.legs, way=0.5 - (self.side[X] or 0))

    @cached_property
    def reach(self) -> list[tuple[float, float]]:
        """Along each axis, the least and the most of the path."""
        _, *offsets = zip(*self.path, strict=True)
        return [(min(along), max(along)) for along in offsets]

    @cached_property
    def travel(self) -> list[float]:
        return [(most - least) * self.pace for least, most in self.reach]

    @cached_property
    def flies(self) -> bool:
        return any(leg.gait.high for leg in self.legs)

    @property
    def height_in_frame(self) -> float:
        return self.side[Y] or (SKY if self.flies else GROUND)


class Order(NamedTuple):
    """Figure `first` stays left of `second`, or above it."""

    axis: int
    first: int
    second: int


class Staging(NamedTuple):
    """One way to share the frame out, and what the figures give up in it."""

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
    cells = min(_stagings(figures, orders), key=lambda staging: round(staging.cost, 6)).cells
    return [_keyframes(figure, *cells[index]) for index, figure in enumerate(figures)]


def _stagings(figures: Sequence[Figure], orders: Sequence[Order]) -> Iterator[Staging]:
    """Each way to cut the frame into lanes, and each lane into cells: 64 ways for six figures."""
    ranks = [_rank(figures, orders, axis) for axis in (X, Y)]

    def share_out(members: list[int], cell: Box, axis: int) -> list[float]:
        needs = [0, *accumulate(_need(figures[member], axis) for member in members)]
        return [cell[axis] + cell[axis + 2] * need / needs[-1] for need in needs]

    @cache
    def lane(axis: int, first: int, last: int) -> Staging:
        edges = share_out(ranks[axis], STAGE, axis)
        strip = _slice(STAGE, axis, edges[first], edges[last])
        members = sorted(ranks[axis][first:last], key=ranks[1 - axis].index)
        total, cells = 0.0, {}
        for member, span in zip(
            members, pairwise(share_out(members, strip, 1 - axis)), strict=True
        ):
            figure, cell = figures[member], _slice(strip, 1 - axis, *span)
            cost, columns = min((_cost(figure, cell, n), n) for n in range(1, figure.count + 1))
            total, cells[member] = total + cost, (cell, columns)
        return Staging(total, cells)

    count = len(figures)
    for axis in (X, Y):
        for cuts in (c for n in reversed(range(count)) for c in combinations(range(1, count), n)):
            lanes = [lane(axis, *span) for span in pairwise((0, *cuts, count))]
            cells = {member: cell for staging in lanes for member, cell in staging.cells.items()}
            broken = sum(not _is_before(cells[a][0], cells[b][0], along) for along, a, b in orders)
            yield Staging(sum(staging.cost for staging in lanes) + 100 * broken, cells)


def _is_before(first: Box, second: Box, axis: int) -> bool:
    return first[axis] + first[axis + 2] <= second[axis] + 1e-9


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
    """One in the centre needs as much again, to reach past the middle."""
    need = figure.size[axis] * sqrt(figure.count) + figure.travel[axis] / 2
    return need * (2 if axis == X and figure.side[X] == 0.5 else 1)


def _slice(cell: Box, axis: int, low: float, high: float) -> Box:
    if axis == X:
        return cell._replace(x=low, width=high - low)
    return cell._replace(y=low, height=high - low)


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
            cost += (8 if figure.flies else 1) * abs(centre - figure.height_in_frame)
    return cost + 0.2 * (rows - 1)


def _keyframes(figure: Figure, cell: Box, columns: int) -> list[tuple[Keyframe, ...]]:
    spans = _spans(figure, cell, columns)
    (first, last), path = figure.scale, figure.path
    if first != last and path[-1].time < 1:
        path = [*path, path[-1]._replace(time=1.0)]

    def side(axis: int, place: int, point: Point) -> tuple[float, float]:
        span, (least, most) = spans[axis], figure.reach[axis]
        done = (point[axis + 1] - least) / (most - least or 1)
        centre = span.low + (place + 0.5) * span.size + span.travel * done
        size = max(span.size - span.gap, span.size * 0.7) * (first + (last - first) * point.time)
        return centre - size / 2, size

    def keyframe(member: int, point: Point) -> Keyframe:
        (x, width), (y, height) = (
            side(X, member % columns, point),
            side(Y, member // columns, point),
        )
        return Keyframe(point.time, Box(x, y, width, height))

    return [tuple(keyframe(member, point) for point in path) for member in range(figure.count)]
