"""A layout from the prompt alone: where each subject is, and how it moves."""

from itertools import cycle
from math import copysign

from ...prompt.reading import Reading, Relation, Shot
from ..model import Box, Keyframe, Layout, Track
from .cast import cast_of
from .geometry import Figure, Order, stage
from .groups import Group, Member, groups_of
from .legs import Leg, steer
from .names import names_of
from .vocabulary import CROSS, SIDES, STILL, X, Y

MAX_FIGURES = 6
# Sizes: a chase needs room to run, and what is not stated is left to the model by a roomy box.
APPROACHING, CHASING, ROOMY = 1.4, 0.75, 1.5
HEIGHTS = {"close": 0.96, "medium": 0.85}
NEAR, FAR = 1.0, 0.45
OFF_CENTRE = 0.28


def why_no_plan(reading: Reading) -> str:
    """A sentence for the user when `plan` gives no boxes, and otherwise nothing."""
    reason = cast_of(reading).reason
    return reason and f"There is nothing to plan: the prompt {reason}."


def plan(reading: Reading, seconds: float | None = None) -> Layout:
    """Empty when there is nothing to plan. `seconds` is the clip's length, for timestamps."""
    cast = cast_of(reading)
    if not cast.subjects:
        return ()
    groups = groups_of(cast.subjects, cast.relations, reading.times(seconds))[:MAX_FIGURES]
    scene = _Scene(groups, reading)
    # Places first: which way "towards" points depends on them.
    for relation in sorted(cast.relations, key=lambda relation: relation.kind not in SIDES):
        scene.obey(relation)
    scene.frame(reading.shot)
    boxed = [
        (member.subject, _path_of(member, group.meeting, path))
        for group, paths in zip(groups, stage(scene.figures, scene.orders), strict=True)
        for path in paths
        for member in group.members
    ]
    boxed.sort(key=lambda entry: entry[0].noun)
    names = names_of([subject for subject, _ in boxed], reading)
    return tuple(Track(name, path) for name, (_, path) in zip(names, boxed, strict=True))


def _path_of(member: Member, meeting: float, path: tuple[Keyframe, ...]) -> tuple[Keyframe, ...]:
    """The member's own box, within its group's."""
    keyframes = []
    for time in sorted({meeting, *(keyframe.time for keyframe in path)}):
        outer, inner = Track("", path).at(time), member.last if time >= meeting else member.first
        assert outer
        x, y = outer.x + inner.x * outer.width, outer.y + inner.y * outer.height
        box = x, y, inner.width * outer.width, inner.height * outer.height
        keyframes.append(Keyframe(time, Box(*(round(value, 3) for value in box))))
    return tuple(keyframes)


class _Scene:
    """The figures, and the order between them, as each relation in turn changes them."""

    def __init__(self, groups: list[Group], reading: Reading) -> None:
        self.groups = groups
        self.figures = [Figure(group.count, group.size, group.legs) for group in groups]
        self.nouns = [[member.subject.noun for member in group.members] for group in groups]
        self.index = {noun: at for at, nouns in enumerate(self.nouns) for noun in nouns}
        self.orders: list[Order] = []
        self.cameras = {None, *(s.noun for s in reading.subjects if s.kind == "camera")}
        self.steered = {at for at, g in enumerate(groups) if any(leg.is_stated for leg in g.legs)}

    def obey(self, relation: Relation) -> None:
        at, kind = self.index.get(relation.noun), relation.kind
        other = self.index.get(relation.other) if relation.other else None
        if (
            at
            and other == at
            and kind in ("towards", "away")
            and self.nouns[at - 1] == self.nouns[at]
        ):
            self.move(at - 1, at, kind)
            other = at - 1
        if at is None or at == other:
            return
        figure = self.figures[at]
        if kind == "centre":
            figure.side[X] = figure.side[X] or 0.5
        elif kind in SIDES:
            self.place(at, other, relation)
        elif kind not in ("towards", "away", "follows"):
            return
        elif other is not None:
            self.move(at, other, kind)
        elif relation.other in self.cameras and kind != "follows" and figure.scale == (1, 1):
            figure.scale = (FAR, NEAR) if kind == "towards" else (NEAR, FAR)
            figure.resize(APPROACHING)
            figure.legs = [leg for leg in figure.legs if leg.is_stated or leg.gait.y]

    def place(self, at: int, other: int | None, relation: Relation) -> None:
        axis, sign = SIDES[relation.kind]
        if other is not None and not self.order_between(at, other):
            self.put(at, other, axis, sign)
        elif other is not None:
            # Cells part a pair along one axis only. Along the other, each leans to its side.
            self.figures[at].side[axis] = 0.5 + OFF_CENTRE * sign
            self.figures[other].side[axis] = 0.5 - OFF_CENTRE * sign
        elif axis == X or relation.other is None:
            # A pair with one on each side is in the middle.
            side, known = 0.5 + OFF_CENTRE * sign, self.figures[at].side[axis]
            is_pair = len(self.nouns[at]) > 1 and known not in (None, side)
            self.figures[at].side[axis] = 0.5 if is_pair else side

    def order_between(self, at: int, other: int) -> Order | None:
        return next((o for o in self.orders if {o.first, o.second} == {at, other}), None)

    def put(self, at: int, other: int, axis: int, sign: float) -> None:
        self.orders.append(Order(axis, at, other) if sign < 0 else Order(axis, other, at))

    def move(self, at: int, other: int, kind: str) -> None:
        """Head for the other figure, or away from it, from the side that allows that."""
        towards = -1 if kind == "away" else 1
        leader = self.figures[other if kind == "follows" and at not in self.steered else at]
        lead = leader.legs[0].gait if leader.legs else STILL
        axis = Y if lead.y and not lead.x else X
        sign = copysign(1, (lead.x, lead.y)[axis])
        mine, theirs = (self.figures[index].side[axis] or 0.5 for index in (at, other))
        if mine != theirs and at not in self.steered:
            sign = towards * copysign(1, theirs - mine)
        if known := self.order_between(at, other):
            axis, sign = known.axis, towards * (1 if known.first == at else -1)
        else:
            self.put(at, other, axis, -sign * towards)
        for mover in {at, other} if kind == "follows" else {at}:
            figure = self.figures[mover]
            if mover not in self.steered:
                first, *rest = figure.legs or [Leg(0.0, 1.0, CROSS._replace(x=0.4))]
                figure.legs = [
                    first._replace(gait=steer(first.gait, axis, sign), is_stated=True),
                    *rest,
                ]
                self.steered.add(mover)
            if kind == "follows" and figure.size == self.groups[mover].size:
                figure.resize(CHASING)

    def frame(self, shot: Shot) -> None:
        """Fit the figures to the shot. The camera keeps whomever it follows in one place."""
        is_lone, main = len(self.figures) == 1, self.figures[0]
        if shot.side in SIDES:
            main.side[X] = main.side[X] or 0.5 + OFF_CENTRE * SIDES[shot.side][1]
        for figure in self.figures:
            if shot.is_tracked:
                figure.legs, figure.scale = [], (1.0, 1.0)
                if is_lone:
                    figure.side = [figure.side[X] or 0.5, 0.5]
            elif shot.moves or shot.size in HEIGHTS:
                figure.legs = [leg for leg in figure.legs if leg.is_stated]
            # Several at full pace would squeeze their boxes, and the model would lose the fastest.
            figure.pace = len(self.figures) ** (-1 / 3)
        if any(figure.side[X] == 0.5 for figure in self.figures):
            free = (figure for figure in self.figures if figure.side[X] is None)
            for figure, sign in zip(free, cycle((-1, 1))):
                figure.side[X] = 0.5 + OFF_CENTRE * sign
        is_still = not any(figure.legs or figure.scale != (1, 1) for figure in self.figures)
        for figure, group in zip(self.figures, self.groups, strict=True):
            is_person = group.members[0].subject.body == "person"
            if shot.size in HEIGHTS:
                figure.resize(HEIGHTS[shot.size] / figure.size[Y])
                figure.size = max(figure.size[X], 0.6 * (shot.size == "close")), figure.size[Y]
            elif is_still and shot.size is None and figure.count == 1 and (is_lone or is_person):
                figure.resize(ROOMY)
