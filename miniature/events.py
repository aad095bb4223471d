"""Whether a path shows a sequence of actions.

An action may hand over between two latent frames. That step then counts towards how far both
actions go, and against neither.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from .world import VERBS, Array

MOVED = 1.0
RESTED = 0.5
ASIDE = 0.5
"""An action may stray across its axis by this share of its way along it."""
LANDED = 0.2
"""The last latent frame is before the clip's end, so a late jump has only begun to come down."""


def shows(name: str, own: Array, shared: Array) -> bool:
    """Whether a stretch [frame, xy] is this action alone. `shared` adds the steps of handover."""
    verb, span = VERBS[name], np.ptp(own, axis=0)
    if verb.axis is None:
        return bool(span.max() < RESTED * min(len(own) - 1, 2) / 2)
    net = own[-1, verb.axis] - own[0, verb.axis]
    sign = verb.sign or np.sign(net)
    along = sign * shared[:, verb.axis]
    way = (along - np.minimum.accumulate(along)).max()
    if verb.arcs:
        has_its_shape = along.max() - along[-1] > LANDED * way
    else:
        has_its_shape = sign * net > ASIDE * max(span[verb.axis], RESTED)
    is_straight = span[1 - verb.axis] < ASIDE * max(span[verb.axis], MOVED)
    return bool(way > MOVED and has_its_shape and is_straight)


def handovers(
    verbs: Sequence[str], path: Array, ended: int = 0, start: int = 0
) -> Iterator[tuple[float, ...]]:
    """Every way to read the path as those actions in turn, as the frames where they change."""
    if len(verbs) == 1:
        if start < len(path) - 1 and shows(verbs[0], path[start:], path[ended:]):
            yield ()
        return
    for end in range(start + 1, len(path) - 1):
        for following in (end, end + 1):
            if shows(verbs[0], path[start : end + 1], path[ended : following + 1]):
                for later in handovers(verbs[1:], path, end, following):
                    yield ((end + following) / 2, *later)


def happen(verbs: Sequence[str], path: Array) -> bool:
    return next(handovers(verbs, path), None) is not None
