"""A layout from the prompt alone: who gets a box, how it moves, and where it is."""

from collections import Counter
from dataclasses import replace
from math import copysign

from ...prompt.reading import Reading, Relation, Subject
from ...prompt.word_forms import CHINESE, forms
from ..model import Layout, Track
from .geometry import FAR, NEAR, Figure, Order, X, Y, stage
from .vocabulary import CROSS, DEFAULT_SIZE, GAITS, SIZES, STILL, Gait, look_up

MAX_SUBJECTS = 6
MAX_COUNT = 8
"""A larger group is a crowd, in one box."""
CROWD_SIZE = (0.6, 0.45)
# Sizes: a lone still subject fills more of the frame, and a chase needs room to run.
ALONE, APPROACHING, CHASING = 1.2, 1.4, 0.75
OFF_CENTRE = 0.28
SIDES = {"left": (X, -1), "right": (X, 1), "above": (Y, -1), "below": (Y, 1)}
HEADINGS = {"left": (X, -1), "right": (X, 1), "up": (Y, -1), "down": (Y, 1)}


def why_no_plan(reading: Reading) -> str:
    """A sentence for the user when `plan` gives no boxes, and otherwise nothing."""
    if cast_of(reading):
        return ""
    return "The prompt names no subject that could have a box, so there is nothing to plan."


def plan(reading: Reading, seconds: float | None = None) -> Layout:
    """Empty when there is nothing to plan."""
    if not (cast := cast_of(reading)):
        return ()
    scene = _Scene(cast, reading)
    # Places first: which way "towards" points depends on them.
    for relation in sorted(reading.relations, key=lambda relation: relation.kind not in SIDES):
        scene.obey(relation)
    # Several subjects at full pace would squeeze their boxes, and the model would lose the fastest.
    for figure in scene.figures:
        figure.slow(len(cast) ** (-1 / 3))
    paths = [path for figure in stage(scene.figures, scene.orders) for path in figure]
    return tuple(Track(name, path) for name, path in zip(_names(cast, reading), paths, strict=True))


def cast_of(reading: Reading) -> list[Subject]:
    """The actors. Of too many, those that do something come first."""
    actors = [s for s in reading.subjects if s.kind == "actor"]
    chosen = sorted(actors, key=lambda subject: not subject.verbs)[:MAX_SUBJECTS]
    # "Two knights ride towards each other" needs a figure for each side.
    divided = {relation.noun for relation in reading.relations if _is_mutual(relation)}
    return [
        replace(subject, count=count)
        for subject in sorted(chosen, key=lambda subject: subject.noun)
        for count in (_halves(subject.count) if subject.noun in divided else [subject.count])
    ]


def _is_mutual(relation: Relation) -> bool:
    return relation.other == relation.noun and relation.kind in ("towards", "away")


def _halves(count: int) -> list[int]:
    return [count // 2, (count + 1) // 2] if 2 <= count <= MAX_COUNT else [count]


def _boxes(subject: Subject) -> int:
    return subject.count if 1 <= subject.count <= MAX_COUNT else 1


def _figure(subject: Subject, alone: bool) -> Figure:
    gait = next(filter(None, (look_up(verb, GAITS) for verb in subject.verbs)), STILL)
    if subject.direction:
        gait = _steer(gait, *HEADINGS[subject.direction])
    size = look_up(subject.noun, SIZES) or DEFAULT_SIZE
    figure = Figure(_boxes(subject), CROWD_SIZE if subject.count > MAX_COUNT else size, gait)
    if alone and subject.count == 1 and gait == STILL:
        figure.resize(ALONE)
    return figure


def _steer(gait: Gait, axis: int, sign: float) -> Gait:
    if axis == X:
        return replace(gait, x=copysign(max(abs(gait.x), 0.4), sign))
    curve = gait.curve if gait.curve == "accelerating" and sign > 0 else "straight"
    return Gait(0, copysign(max(abs(gait.y), 0.5), sign), curve)


class _Scene:
    """The figures, and the order between them, as each relation in turn changes them."""

    def __init__(self, cast: list[Subject], reading: Reading) -> None:
        self.figures = [_figure(subject, len(cast) == 1) for subject in cast]
        self.nouns = [subject.noun for subject in cast]
        self.orders: list[Order] = []
        self.index = {w: at for at, s in enumerate(cast) for w in (s.noun, *s.mentions)}
        self.cameras = {None, *(s.noun for s in reading.subjects if s.kind == "camera")}
        self.steered = {at for at, subject in enumerate(cast) if subject.direction}

    def obey(self, relation: Relation) -> None:
        at = self.index.get(relation.noun)
        other = self.index.get(relation.other) if relation.other else None
        if at and _is_mutual(relation) and self.nouns[at - 1] == relation.noun:
            self.move(at - 1, at, relation.kind)
            other = at - 1
        if at is None or at == other:
            return
        figure = self.figures[at]
        if relation.kind in SIDES:
            axis, sign = SIDES[relation.kind]
            if other is None:
                figure.side[axis] = 0.5 + OFF_CENTRE * sign
            elif self.order_between(at, other):
                # Cells part a pair along one axis only. Along the other, each leans to its side.
                figure.side[axis] = 0.5 + OFF_CENTRE * sign
                self.figures[other].side[axis] = 0.5 - OFF_CENTRE * sign
            else:
                self.put(at, other, axis, sign)
        elif other is not None:
            self.move(at, other, relation.kind)
        elif relation.other in self.cameras and relation.kind != "follows":
            figure.scale = (FAR, NEAR) if relation.kind == "towards" else (NEAR, FAR)
            figure.resize(APPROACHING)
            if at not in self.steered:
                figure.gait = replace(figure.gait, x=0)
        elif figure.gait == STILL:
            figure.gait = CROSS

    def order_between(self, at: int, other: int) -> Order | None:
        return next((o for o in self.orders if {o.first, o.second} == {at, other}), None)

    def put(self, at: int, other: int, axis: int, sign: float) -> None:
        self.orders.append(Order(axis, at, other) if sign < 0 else Order(axis, other, at))

    def move(self, at: int, other: int, kind: str) -> None:
        """Head for the other figure, or away from it, from the side that allows that."""
        towards = -1 if kind == "away" else 1
        gait = self.figures[at].gait
        lead = self.figures[other].gait if kind == "follows" and at not in self.steered else gait
        axis = Y if lead.y and not lead.x else X
        sign = copysign(1, (lead.x, lead.y)[axis])
        if known := self.order_between(at, other):
            axis, sign = known.axis, towards * (1 if known.first == at else -1)
        else:
            self.put(at, other, axis, -sign * towards)
        for mover in {at, other} if kind == "follows" else {at}:
            if kind == "follows":
                self.figures[mover].resize(CHASING)
            if mover not in self.steered:
                self.figures[mover].gait = _steer(self.figures[mover].gait, axis, sign)
                self.steered.add(mover)


def _names(cast: list[Subject], reading: Reading) -> list[str]:
    """The noun; with its modifiers if another subject shares it; numbered if that is not enough."""
    numerals = {number for number, _ in reading.counts}
    names = []
    for subject in cast:
        noun = subject.noun
        twins = sum(not forms(noun.text).isdisjoint(forms(s.noun.text)) for s in reading.subjects)
        phrase = [w for w in subject.phrase if w not in numerals and w < noun] if twins > 1 else []
        joint = "" if CHINESE.match(noun.text) else " "
        names += [joint.join(word.text for word in (*phrase[-3:], noun))] * _boxes(subject)
    total, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} {seen[name]}" if total[name] > 1 else name)
    return numbered
