"""Subjects that touch or carry one another, and so move as one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ...prompt.reading import Relation, Subject, Word
from ..matching import MAX_COUNT
from ..model import Box
from .legs import Leg, legs_of
from .vocabulary import Size, size_of

OVERLAP = 0.25
"""The share of the narrower of two touching boxes that the other covers."""
APART = 0.3
WHOLE = Box(0, 0, 1, 1)
Times = Mapping[Word, tuple[float, float]]


@dataclass
class Member:
    """A subject's box in fractions of its group's: at the start, and once they have met."""

    subject: Subject
    first: Box = WHOLE
    last: Box = WHOLE


@dataclass
class Group:
    """What is staged as one figure: a subject, perhaps `count` times over, or several in touch."""

    members: list[Member]
    size: Size
    legs: list[Leg]
    count: int = 1
    meeting: float = 0.0
    """When its members touch, if they start apart."""


def groups_of(
    subjects: Sequence[Subject], relations: Sequence[Relation], times: Times
) -> list[Group]:
    by_noun = {subject.noun: subject for subject in subjects}
    groups = {s.noun: _alone(s, legs_of(s, times)) for s in subjects}
    joined: set[Word] = set()
    contacts = [r for r in relations if r.kind in ("in", "on", "touches") and r.other in by_noun]
    for contact in sorted(contacts, key=lambda relation: relation.kind == "touches"):
        pair = [noun for noun in (contact.noun, contact.other) if noun]
        free = [noun for noun in pair if noun not in joined]
        if len(free) == 2:
            first, second = groups.pop(pair[0]), groups.pop(pair[1], None)
            groups[min(pair)] = _joined(first, second, contact, relations, times)
        elif free:  # Where a third touches a pair is left to the model.
            del groups[free[0]]
        joined.update(pair)
    # "Two knights ride towards each other" needs a figure for each side.
    divided = {r.noun for r in relations if r.other == r.noun and r.kind in ("towards", "away")}
    return [
        replace(group, count=count)
        for noun, group in sorted(groups.items())
        for count in (_halves(group.count) if noun in divided else [group.count])
    ]


def _halves(count: int) -> list[int]:
    return [count // 2, (count + 1) // 2] if count > 1 else [count]


def _alone(subject: Subject, legs: list[Leg]) -> Group:
    count = subject.count if 1 <= subject.count <= MAX_COUNT else 1
    return Group(
        [Member(subject)], size_of(subject, is_crowd=subject.count > MAX_COUNT), legs, count
    )


def _joined(
    first: Group,
    second: Group | None,
    contact: Relation,
    relations: Sequence[Relation],
    times: Times,
) -> Group:
    if second is None:  # "Two men wrestle"
        if first.count != 2:
            return replace(first, count=1, size=size_of(first.members[0].subject, is_crowd=True))
        second = first
    pair = {contact.noun, contact.other}
    between = [r for r in relations if {r.noun, r.other} == pair]
    approaches = any(r.kind in ("towards", "follows") for r in between)
    legs = [*first.legs, *second.legs]
    if contact.verb and bool(first.legs) != bool(second.legs):  # "walks over and hugs him"
        approaches |= all(
            leg.verb and leg.verb < contact.verb and not leg.is_stated for leg in legs
        )
    subjects = [group.members[0].subject for group in (first, second)]
    if contact.kind != "touches":
        own = [leg for leg in first.legs if leg.verb != contact.verb]
        if not own and not approaches:
            return _carried(subjects, second.size, contact, second.legs or first.legs)
    elif approaches or [leg.gait for leg in first.legs] == [leg.gait for leg in second.legs]:
        groups = sorted((first, second), key=lambda g: _place(g.members[0].subject.noun, relations))
        start = times[contact.verb][0] if contact.verb and contact.verb in times else 0.0
        return _side_by_side(groups, max(start, 0.6 * (not start)) if approaches else 0.0)
    # They touch for a while and also go their own ways, so only the busier gets a box.
    return max(first, second, key=_busyness)


def _busyness(group: Group) -> tuple[bool, int]:
    return any(leg.is_stated for leg in group.legs), len(group.members[0].subject.verbs)


def _place(noun: Word, relations: Sequence[Relation]) -> int:
    signs = {"left": -1, "right": 1}
    return sum(signs.get(r.kind, 0) * ((r.noun == noun) - (r.other == noun)) for r in relations)


def _carried(subjects: list[Subject], size: Size, contact: Relation, legs: list[Leg]) -> Group:
    if contact.kind == "in" or subjects[1].body == "person":  # as on a lap or a shoulder
        boxes, size = [Box(0.25, 0.05, 0.5, 0.65), WHOLE], (size[0] * 1.2, size[1] * 1.3)
    else:
        boxes, size = [Box(0.2, 0, 0.6, 0.55), Box(0, 0.4, 1, 0.6)], (size[0], size[1] * 1.6)
    return Group([Member(s, box, box) for s, box in zip(subjects, boxes, strict=True)], size, legs)


def _side_by_side(groups: list[Group], meeting: float) -> Group:
    (left, tall), (right, other) = (group.size for group in groups)
    together = left + right - OVERLAP * min(left, right)
    width, height = left + right + APART if meeting else together, max(tall, other)
    # Whoever does not travel waits for the other.
    walks = [bool(group.legs) for group in groups]
    share = walks[0] / sum(walks) if any(walks) else 0.5
    ends = accumulate([(width - together) * share, together - right])
    members = []
    for group, start, end in zip(groups, (0, width - right), ends, strict=True):
        size = group.size[0] / width, group.size[1] / height
        first, last = (Box(x / width, 1 - size[1], *size) for x in (start, end))
        members.append(Member(group.members[0].subject, first, last))
    return Group(members, (width, height), [] if meeting else groups[0].legs, meeting=meeting)
