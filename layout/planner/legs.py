"""A subject's path, with a leg for each of its actions."""

from collections.abc import Mapping, Sequence
from itertools import islice
from math import copysign
from typing import NamedTuple

from ...prompt.reading import Subject, Word
from .vocabulary import GAITS, HEADINGS, STILL, Gait, X, look_up

MAX_LEGS = 8
MAX_VERBS = 64
# The share of the vertical travel that is done at evenly spaced times.
CURVES = {
    "straight": (0, 1),
    "accelerating": (0, 0.15, 0.38, 0.66, 1),
    "arc": (0, 0.75, 1, 0.75, 0),
    "bounce": (0, 0.75, 1, 0.75, 0, 0.75, 1, 0.75, 0),
}


class Leg(NamedTuple):
    """One action's travel, from `start` to `end` in fractions of the clip."""

    start: float
    end: float
    gait: Gait
    is_stated: bool = False
    """The prompt gives its way. Otherwise the planner may turn it round."""
    verb: Word | None = None


class Point(NamedTuple):
    """How far a subject has come at a time, in fractions of the frame."""

    time: float
    x: float
    y: float


def legs_of(subject: Subject, times: Mapping[Word, tuple[float, float]]) -> list[Leg]:
    """Of verbs that share a time, one with a direction leads, or else the first that travels."""
    headings, gestures = dict(subject.headings), set(subject.gestures)
    legs: dict[tuple[float, float], Leg] = {}
    # A ball that is kicked to the left has a heading, but no verb of its own.
    for verb in islice((*headings, *subject.verbs), MAX_VERBS):
        time = times.get(verb)
        if time is None or verb in gestures or len(legs) == MAX_LEGS:
            continue
        if leg := legs.get(time):  # "descends, moving from left to right" is a diagonal.
            if not leg.gait.x and headings.get(verb) in ("left", "right"):
                legs[time] = leg._replace(gait=steer(leg.gait, *HEADINGS[headings[verb]]))
            continue
        gait = look_up(verb, GAITS) or STILL
        if verb in headings:
            gait = steer(gait, *HEADINGS[headings[verb]])
        if gait != STILL:
            legs[time] = Leg(*time, gait, verb in headings, verb)
    return sorted(legs.values(), key=lambda leg: leg.start)


def steer(gait: Gait, axis: int, sign: float) -> Gait:
    if axis == X:
        return gait._replace(x=copysign(max(abs(gait.x), 0.4), sign))
    curve = gait.curve if gait.curve == "accelerating" and sign > 0 else "straight"
    return Gait(0, copysign(max(abs(gait.y), 0.5), sign), curve)


def path_of(legs: Sequence[Leg], way: float = 1.0) -> list[Point]:
    """A leg with no way of its own keeps the last one, which at first is `way`."""
    way = next((leg.gait.x for leg in legs if leg.is_stated and leg.gait.x), way)
    turned = []
    for leg in legs:
        way = leg.gait.x if leg.is_stated and leg.gait.x else way
        pace = max(leg.end - leg.start, 0.6)
        turned.append(leg._replace(gait=leg.gait._replace(x=copysign(leg.gait.x * pace, way))))
    moving = [leg for leg in turned if leg.gait.x or leg.gait.y]
    times = {0.0}
    for start, end, gait, *_ in moving:
        steps = len(CURVES[gait.curve]) - 1
        times.update(round(start + (end - start) * step / steps, 4) for step in range(steps + 1))
    return [Point(time, *_offset(moving, time)) for time in sorted(times)]


def _offset(legs: Sequence[Leg], time: float) -> tuple[float, float]:
    x = y = 0.0
    for start, end, gait, *_ in legs:
        done, curve = min(max((time - start) / (end - start), 0), 1), CURVES[gait.curve]
        place = done * (len(curve) - 1)
        step = min(int(place), len(curve) - 2)
        x += gait.x * done
        y += gait.y * (curve[step] + (curve[step + 1] - curve[step]) * (place - step))
    return x, y
