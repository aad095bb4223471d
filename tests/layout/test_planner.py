from itertools import combinations
from time import process_time
from timeit import repeat

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from motion_guidance.layout.formats.text import parse_layout, write_layout
from motion_guidance.layout.matching import assign
from motion_guidance.layout.planner.cast import MAX_SUBJECTS
from motion_guidance.layout.planner.paths import with_paths
from motion_guidance.layout.planner.plan import plan, why_no_plan
from motion_guidance.prompt.read import MAX_CHARACTERS, read_prompt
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


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("the camera pans slowly", "names no person"),
        ("This is a 5 second video with a length of 81 frames.", "names no person"),
        ("A hush falls and a smile spreads, zxq_style", "names no person"),
        ("Un perro corre en la playa", "names no person"),
        ("Extreme close-up of a woman's face, she blinks.", "close-up"),
        ("小猫的特写，它在眨眼", "close-up"),
        ("A dog runs. Cut to a cat on the left.", "several shots"),
        ("A fox digs, with close-ups of its paws.", "several shots"),
        ("0-2s: Wide shot, a fox digs. 2-4s: Close-up, it yawns.", "several shots"),
        ("A monk reads as the camera pushes in.", "moves the camera"),
    ],
)
def test_nothing_to_place_gives_no_boxes_and_a_reason(prompt, reason):
    reading = read_prompt(prompt)
    assert plan(reading) == ()
    assert reason in why_no_plan(reading)


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("A man sings opera. His voice climbs.", ["man"]),
        ('A girl sings in English: "It\'s raining."', ["girl"]),
        ("A boy prowls like a tiger, no dogs, with a crowd in the background.", ["boy"]),
        ("A woman enters. The dancer spins past the shadow of a man.", ["woman"]),
        ("A man with a beard and a blue cap smiles and lifts a cup.", ["man"]),
        ("A cat in a chef's hat yawns.", ["cat"]),
        ("A quoll waddles by.", ["quoll"]),
        ("She waves.", ["She"]),
        ("The baker, a stout man, kneads dough.", ["baker"]),
        ("Two monks sit. One monk bows. The two monks smile.", ["monks 1", "monks 2"]),
        ("Two people sit. Two people nod.", ["people 1", "people 2"]),
        ("A nun reads. Birds chirp. Other nuns wait.", ["nun"]),
        ("A nun, a nurse, smiles.", ["nun"]),
        ("A nun, likely a nurse, talks about a dog, as if greeting a friend.", ["nun"]),
        ("A nun wears a scarf with a fox on it.", ["nun"]),
        ("A fox digs. We hear a hen and a bus passing. A man laughs off-screen.", ["fox"]),
        ("A frog turns into a prince.", ["frog"]),
        ("A nun speaks, with a logo in the top right corner.", ["nun"]),
        ("A boy sits, and beside him is a goat.", ["boy", "goat"]),
        ("Close-up of a nun who speaks. A monk nods.", ["nun", "monk"]),
        ("A fox runs, no cuts, no close-up", ["fox"]),
    ],
)
def test_only_known_things_in_the_scene_get_a_box(prompt, names):
    assert list(planned(prompt)) == names


@pytest.mark.parametrize(
    "prompt",
    [
        "A woman runs, the camera tracks her, keeping her centered.",
        "Tracking shot of a fox running to the left",
        "女孩在奔跑，镜头跟随",
        "A woman rolls her eyes, drops a cup and turns to the left",
        "A man runs on a treadmill",
        "A monk stands, facing slightly to the right of the camera",
    ],
)
def test_a_subject_that_keeps_its_place_is_centred(prompt):
    (track,) = planned(prompt).values()
    assert [centre(track, time)[0] for time in (0, 1)] == pytest.approx([0.5, 0.5], abs=0.01)


@pytest.mark.parametrize(
    ("prompt", "places"),
    [
        ("A knight is positioned on the left side of the frame.", {"knight": 0.22}),
        (
            "A woman sits on the left side of a sofa, and a man stands frame right.",
            {"woman": 0.22, "man": 0.78},
        ),
        ("In the center of the room, a girl spins while a man claps.", {"girl": 0.5, "man": 0.22}),
        (
            "Two people sit. The boy on the right eats, the girl on the left reads.",
            {"boy": 0.78, "girl": 0.22},
        ),
        ("On the left is a nun, and on the right is a monk.", {"nun": 0.22, "monk": 0.78}),
        (
            "A boy with a cap on the right calls to a girl with a scarf on the left.",
            {"boy": 0.78, "girl": 0.22},
        ),
        ("Five people wait. On the left-hand side, a woman yawns.", {"woman": 0.22}),
        ("Right-heavy composition, a monk reads.", {"monk": 0.78}),
        ("A man in the lower right corner waves to someone out of frame.", {"man": 0.78}),
    ],
)
def test_stated_places(prompt, places):
    found = {name: centre(track, 0)[0] for name, track in planned(prompt).items()}
    assert found == pytest.approx(places, abs=0.07)


def test_a_stated_shot_sets_the_size():
    shots = [f"{size} shot of a man on the left" for size in ("Wide", "Medium", "Close-up")]
    wide, medium, close = (planned(shot)["man"].at(0) for shot in shots)
    assert wide.height < 0.6 < medium.height < close.height and close.width > 0.55


@pytest.mark.parametrize(
    "prompt",
    [
        "A woman hugs a man.",
        "A man sits in a car. The car drives.",
        "A girl rides a horse to the left.",
        "A man faces a woman. They hold hands.",
        "A boy and a girl walk hand in hand.",
        "Two men wrestle.",
        "A father smiles at a puppy in his arms.",
        "A boy and a girl lean against each other.",
        "A king and a queen stand in a long embrace.",
        "A king and a queen bow, their foreheads touching.",
        "A girl picks up a hen.",
        "A cub clings to a bear.",
        "A bull collides head-on with a goat.",
        "A bus drives along. Inside, a boy waves.",
        "The man kisses the woman.",
        "A man dressed as a pirate talks to a parrot perched on his shoulder.",
        "一个女人拥抱一个男人",
    ],
)
def test_subjects_in_contact_stay_together(prompt):
    first, second = planned(prompt).values()
    assert all(map(overlap, first.frames(9), second.frames(9)))


def test_subjects_who_meet_start_apart():
    woman, man = planned("A woman walks towards a man and hugs him.").values()
    assert not overlap(woman.at(0), man.at(0)) and overlap(woman.at(1), man.at(1))
    assert travel(man) == pytest.approx((0, 0), abs=0.002)


def test_each_of_a_list_of_subjects_runs():
    tracks = planned("a dog, a cat and a horse are running")
    assert [travel(track)[0] > 0.4 for track in tracks.values()] == [True] * 3


def test_sides_tell_namesakes_apart():
    text = "The person on the left waves and the person on the right stays still."
    reading = read_prompt(text)
    typed = parse_layout("right person: 0.6 0 0.4 1\nleft person: 0 0 0.4 1", 1, 1)
    for layout in (plan(reading), typed):
        left, right = assign(layout, reading)
        assert centre(left.tracks[0], 0)[0] < 0.3 < 0.7 < centre(right.tracks[0], 0)[0]
        assert [len(p.subject.verbs) for p in (left, right)] == [1, 0]


def test_a_planned_path_has_a_leg_for_each_action():
    she = planned("First she walks, then she jumps")["she"]
    assert travel(she, 0.5) == pytest.approx((0.24, 0), abs=0.01) and travel(she, 0.75)[1] < -0.3
    dog = plan(read_prompt("0-2s: a dog runs left. 2-8s: it runs right."), seconds=8)[0]
    assert min(range(9), key=lambda frame: centre(dog, frame / 8)) == 2


def test_start_boxes_get_a_leg_for_each_action():
    starts = parse_layout("girl: 0.7 0.5 0.2 0.4\ncat: 0.1 0.1 0.1 0.1", 1, 1)
    girl, cat = with_paths(starts, read_prompt("A girl walks, then jumps, and a cat yawns"))
    assert cat == starts[1] and girl.at(0) == starts[0].at(0)
    assert travel(girl, 0.5) == pytest.approx((-0.24, 0))
    assert travel(girl, 0.75)[1] < -0.3


@pytest.mark.parametrize(
    "way",
    [
        "walks towards the camera",
        "moves closer to the camera",
        "comes straight at the lens",
        "approaches from the distance",
    ],
)
def test_coming_nearer_grows(way):
    woman = planned(f"a woman {way}")["woman"]
    assert woman.at(1).height > 2 * woman.at(0).height


@pytest.mark.parametrize(
    ("prompt", "signs"),
    [
        ("A kite descends, drifting from the top right to the bottom left", (-1, 1)),
        ("A bus drives from screen left to screen right", (1, 0)),
        ("A rocket lifts off", (0, -1)),
        ("A monk rises to his feet", (0, 0)),
    ],
)
def test_the_way_of_travel(prompt, signs):
    (track,) = planned(prompt).values()
    assert tuple((part > 0.1) - (part < -0.1) for part in travel(track)) == signs
    assert track.at(0).height == pytest.approx(track.at(1).height)


def test_a_chase_keeps_its_order_and_heading():
    tracks = planned("a dog chases a cat")
    assert min(travel(tracks["dog"])[0], travel(tracks["cat"])[0]) > 0.15
    assert centre(tracks["dog"], 1)[0] < centre(tracks["cat"], 0)[0]


def scene(cast, relations=()):
    """A reading of (noun, verb, count, direction), with relations by position in the cast."""
    subjects, words = [], []
    for at, (noun, verb, count, direction) in enumerate(cast):
        words += [Word(40 * at, 40 * at + 9, noun), Word(40 * at + 20, 40 * at + 29, verb)]
        headings = ((words[-1], direction),) if direction else ()
        subjects.append(
            Subject(words[-2], (), (), (words[-1],), count, direction, headings=headings)
        )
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


NOUNS = ["dogs", "cats", "men", "cars", "birds", "horses", "balls"]
SENTENCES = [
    "Two {} run towards each other.",
    "Eight {} jump, then fly left of six {}.",
    "Then the {} bounce and chase the {}.",
    "At 2s: three {} hug the {} and fall.",
    "a red, {},",
]
sentences = st.builds(str.format, st.sampled_from(SENTENCES), *[st.sampled_from(NOUNS)] * 2)


@settings(max_examples=12)
@given(st.lists(sentences, min_size=4, max_size=12).map(" ".join), st.sampled_from([1, 1, 999]))
@example(" ".join(SENTENCES[0].format(noun) for noun in NOUNS), 1)
@example(" ".join(SENTENCES[1].format(noun, "men") for noun in NOUNS), 999)
@example("猫跑后", 9999)
def test_any_legal_prompt_is_planned_in_50_ms(text, times):
    reading = read_prompt((f"{text} " * times)[:MAX_CHARACTERS])
    assert min(repeat(lambda: plan(reading), number=1, repeat=3, timer=process_time)) < 0.05
