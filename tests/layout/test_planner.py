from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.layout.formats.text import parse_layout, write_layout
from motion_guidance.layout.matching import assign
from motion_guidance.layout.planner.paths import with_paths
from motion_guidance.layout.planner.plan import MAX_SUBJECTS, plan, why_no_plan
from motion_guidance.prompt.read import read_prompt
from motion_guidance.prompt.reading import Reading, Relation, Subject, Word

HEADINGS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}


def planned(prompt):
    return {track.name: track for track in plan(read_prompt(prompt))}


def centre(track, time):
    x, y, width, height = track.at(time)
    return x + width / 2, y + height / 2


def travel(track, end=1):
    return tuple(b - a for a, b in zip(centre(track, 0), centre(track, end), strict=True))


def overlap(a, b):
    return all(min(a[i] + a[i + 2], b[i] + b[i + 2]) > max(a[i], b[i]) for i in (0, 1))


def test_running_crosses_and_sitting_stays():
    tracks = planned("a dog is running and a cat is sitting")
    assert travel(tracks["dog"]) == pytest.approx((0.48, 0), abs=0.01)
    assert travel(planned("a dog is running")["dog"]) == pytest.approx((0.6, 0))
    assert travel(tracks["cat"]) == (0, 0)
    assert all(0.3 <= side <= 0.4 for track in tracks.values() for side in track.at(0)[2:])


def test_jumping_arcs():
    frog = planned("a frog jumps")["frog"]
    assert travel(frog, 0.5)[1] < -0.3
    assert travel(frog)[1] == pytest.approx(0)


def test_flying_is_high_and_falling_drops():
    tracks = planned("a dog runs and a bird flies")
    assert centre(tracks["bird"], 0.5)[1] < 0.3 < 0.55 < centre(tracks["dog"], 0.5)[1]
    assert travel(planned("a leaf is falling")["leaf"]) == pytest.approx((0, 0.6))


def test_sizes_fit_the_thing():
    tracks = planned("a man stands and a ball rolls and a car waits")
    man, ball, car = (tracks[name].at(0) for name in ("man", "ball", "car"))
    assert man.height > man.width and car.width > car.height
    assert ball.width * ball.height < man.width * man.height


def test_a_count_gives_that_many_boxes_and_a_crowd_one():
    tracks = planned("three horses are running to the left")
    assert list(tracks) == ["horses 1", "horses 2", "horses 3"]
    assert all(travel(track)[0] < -0.4 for track in tracks.values())
    assert list(planned("twenty horses are running")) == ["horses"]


@pytest.mark.parametrize("prompt", ["two dogs are sitting", "three dogs are running"])
def test_namesakes_stand_well_apart(prompt):
    for a, b in combinations((track.at(0) for track in planned(prompt).values()), 2):
        assert max(abs(a.x - b.x) - a.width, abs(a.y - b.y) - a.height) > 0.09


def test_camera_scenery_and_parts_get_no_box():
    prompt = "A woman walks on the beach, her hair blowing. The camera pans left."
    assert list(planned(prompt)) == ["woman"]


def test_nothing_to_place_gives_no_boxes_and_a_reason():
    reading = read_prompt("the camera pans slowly")
    assert plan(reading) == ()
    assert "nothing to plan" in why_no_plan(reading)


def test_start_boxes_get_a_leg_for_each_action():
    starts = parse_layout("girl: 0.7 0.5 0.2 0.4\ncat: 0.1 0.1 0.1 0.1", 1, 1)
    girl, cat = with_paths(starts, read_prompt("A girl walks, then jumps, and a cat yawns"))
    assert cat == starts[1] and girl.at(0) == starts[0].at(0)
    assert travel(girl, 0.5) == pytest.approx((-0.24, 0))
    assert travel(girl, 0.75)[1] < -0.3


def test_walking_towards_the_camera_grows():
    woman = planned("a woman walks towards the camera")["woman"]
    assert woman.at(1).height > 2 * woman.at(0).height


def test_a_chase_keeps_its_order_and_heading():
    tracks = planned("a dog chases a cat")
    assert min(travel(tracks["dog"])[0], travel(tracks["cat"])[0]) > 0.15
    assert centre(tracks["dog"], 1)[0] < centre(tracks["cat"], 0)[0]


def scene(cast, relations=()):
    """A reading of (noun, verb, count, direction), with relations by position in the cast."""
    subjects, words = [], []
    for at, (noun, verb, count, direction) in enumerate(cast):
        words += [Word(40 * at, 40 * at + 9, noun), Word(40 * at + 20, 40 * at + 29, verb)]
        subjects.append(Subject(words[-2], verbs=(words[-1],), count=count, direction=direction))
    nouns = dict(enumerate(subject.noun for subject in subjects))
    stated = tuple(Relation(nouns[a], kind, nouns.get(b)) for a, kind, b in relations)
    return Reading("", tuple(words), subjects=tuple(subjects), relations=stated)


def test_chinese_verbs_move_their_subjects():
    dog, dancer = plan(scene([("小狗", "奔跑", 1, None), ("女孩", "跳舞", 1, None)]))
    assert travel(dog)[0] > 0.2
    assert len(dancer.keyframes) == 1


@pytest.mark.parametrize(("kind", "sign"), [("left", -1), ("right", 1)])
def test_a_side_of_the_frame(kind, sign):
    (cat,) = plan(scene([("cat", "sits", 1, None)], [(0, kind, None)]))
    assert (centre(cat, 0)[0] - 0.5) * sign > 0.2


def test_a_diagonal_relation():
    cast = [("cat", "sits", 1, None), ("dog", "sits", 1, None)]
    cat, dog = (centre(t, 0) for t in plan(scene(cast, [(0, "right", 1), (0, "above", 1)])))
    assert cat[0] > dog[0] + 0.3 and cat[1] < dog[1] - 0.3


def test_of_too_many_subjects_the_first_are_placed():
    assert len(plan(scene([("dog", "sits", 1, None)] * 40))) == MAX_SUBJECTS


nouns = st.sampled_from(["dog", "man", "ball", "car", "elephant"])
verbs = st.sampled_from(["sits", "runs", "jumps", "bounces", "flies", "falls", "climbs", "waves"])
members = st.tuples(nouns, verbs, st.integers(1, 9), st.sampled_from([None, *HEADINGS]))
KINDS = ["left", "right", "above", "below", "towards", "away", "follows"]


@given(st.lists(members, min_size=1, max_size=4), st.data())
def test_any_plan_is_apart_in_frame_obedient_and_editable(cast, data):
    index = st.integers(0, len(cast) - 1)
    relation = st.tuples(index, st.sampled_from(KINDS), st.none() | index)
    reading = scene(cast, data.draw(st.lists(relation, max_size=3)))
    layout = plan(reading)
    for boxes in zip(*(track.frames(9) for track in layout), strict=True):
        assert all(0 <= x < x + w <= 1 and 0 <= y < y + h <= 1 for x, y, w, h in boxes)
        assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    assert parse_layout(write_layout(layout), 832, 480) == layout == plan(reading)
    placements = assign(layout, reading)
    assert [p.subject for p in placements] == list(reading.subjects)
    assert tuple(track for p in placements for track in p.tracks) == layout
    for placement in placements:
        if direction := placement.subject.direction:
            axis, sign = HEADINGS[direction]
            assert all(travel(track)[axis] * sign > 0 for track in placement.tracks)


@given(st.lists(st.tuples(nouns, verbs, st.just(1), st.none()), min_size=2, max_size=4), st.data())
def test_a_relation_between_two_subjects_is_obeyed(cast, data):
    first, second, *_ = data.draw(st.permutations(range(len(cast))))
    kind = data.draw(st.sampled_from(KINDS[:6]))
    layout = plan(scene(cast, [(first, kind, second)]))
    a, b = layout[first], layout[second]
    if kind in ("towards", "away"):
        offset = [q - p for p, q in zip(centre(a, 0), centre(b, 0), strict=True)]
        closing = sum(step * gap for step, gap in zip(travel(a), offset, strict=True))
        assert (closing > 0) == (kind == "towards")
    else:
        axis, sign = HEADINGS[{"above": "up", "below": "down"}.get(kind, kind)]
        assert all((centre(a, t)[axis] - centre(b, t)[axis]) * sign > 0 for t in (0, 0.5, 1))


@pytest.mark.parametrize("who", ["two knights", "a dog and a cat", "knights"])
@pytest.mark.parametrize(
    ("way", "sign"), [("towards each other", 1), ("away from one another", -1)]
)
def test_a_mutual_direction_sends_both_opposite_ways(who, way, sign):
    left, right = sorted(planned(f"{who} run {way}").values(), key=lambda t: centre(t, 0))
    assert sign * travel(left)[0] > 0 > sign * travel(right)[0]


def test_overhead_is_high():
    tracks = planned("a fisherman waits while a seagull circles overhead")
    assert centre(tracks["seagull"], 0)[1] < 0.3 < centre(tracks["fisherman"], 0)[1]
