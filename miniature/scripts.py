"""Training captions, and what really happens under them, which is not always what they say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from .captions import caption, embellish
from .world import GROUNDS, HELD_OUT, NOUNS, VERBS, Group, World

CASTS = {(1,): 20, (1, 1): 46, (1, 1, 1): 16, (2,): 6, (3,): 6, (2, 1): 3, (1, 2): 3}
SEQUENCE_SHARE = 0.3
LONG_SHARE = 0.3


@dataclass(frozen=True)
class Script:
    """A caption and what it states. It may leave the ground and the camera open."""

    caption: str
    groups: list[Group]
    ground: str | None
    pan: int | None


def random_groups(rng: Random, counts: tuple[int, ...], verbs: tuple[str, ...]) -> list[Group]:
    nouns = rng.sample(NOUNS, len(counts))
    return [Group(n, rng.choice(verbs), count) for n, count in zip(nouns, counts, strict=True)]


def with_verbs(group: Group, verbs: Sequence[str]) -> Group:
    return replace(group, verb=verbs[0], then=tuple(verbs[1:]))


def random_sequence(rng: Random, actions: int) -> list[str]:
    """Verbs that a path tells apart: a jump would pass for a climb and a fall."""
    vertical = rng.choice((["jumping"], ["climbing", "falling"], ["climbing", "falling"]))
    verbs = [rng.choice(("running", "walking")), *vertical]
    if len(verbs) < actions or rng.random() < 0.3:
        verbs.append(rng.choice(("sitting", "standing")))
    return rng.sample(verbs, actions)


def is_held_out(groups: Sequence[Group]) -> bool:
    return any((group.noun, verb) in HELD_OUT for group in groups for verb in group.verbs)


def random_cast(rng: Random) -> list[Group]:
    verbs = (*VERBS, "running", "jumping")
    if rng.random() < SEQUENCE_SHARE:
        first, *others = random_groups(rng, rng.choice(((1,), (1,), (1, 1))), verbs)
        groups = [with_verbs(first, random_sequence(rng, rng.choice((2, 3)))), *others]
        return rng.sample(groups, len(groups))
    groups = random_groups(rng, rng.choices(list(CASTS), list(CASTS.values()))[0], verbs)
    return [
        replace(group, heading=rng.choice((-1, 1)))
        if VERBS[group.verb].axis == 0 and rng.random() < 0.25
        else group
        for group in groups
    ]


def random_script(rng: Random) -> Script:
    while is_held_out(groups := random_cast(rng)):
        pass
    ground = rng.choice(GROUNDS) if rng.random() < 0.3 else None
    pan = rng.choices((None, -1, 1, 0), weights=[78, 9, 9, 4])[0]
    style = rng.choices(range(4), weights=[5, 2, 2, 1])[0]
    text = caption(groups, ground, style, rng.randrange(42), pan)
    if rng.random() < LONG_SHARE:
        text = embellish(text, rng, rng.randint(1, 8))
    return Script(text, groups, ground, pan)


def what_happens(stated: Sequence[Group], rng: Random, world: World) -> list[Group]:
    """Captions err as real ones do: verbs go to the wrong subject, and actions out of order."""
    groups = [
        with_verbs(group, rng.sample(group.verbs, len(group.verbs)))
        if rng.random() < world.shuffled_share
        else group
        for group in stated
    ]
    in_sequence = any(group.then for group in groups)
    if len(groups) > 1 and not in_sequence and rng.random() < world.swapped_share:
        i, j = rng.sample(range(len(groups)), 2)
        groups[i] = replace(stated[j], noun=stated[i].noun, count=stated[i].count)
        groups[j] = replace(stated[i], noun=stated[j].noun, count=stated[j].count)
    return list(stated) if is_held_out(groups) else groups
