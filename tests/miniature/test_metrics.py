"""The miniature's metrics, on clips whose right scores are known."""

from dataclasses import replace
from itertools import permutations
from random import Random

import numpy as np
import pytest

from motion_guidance.layout.model import Box, Keyframe, Track
from motion_guidance.miniature import planes
from motion_guidance.miniature.metrics import measure
from motion_guidance.miniature.scene import Scene, box_at
from motion_guidance.miniature.scenes import KINDS, scene
from motion_guidance.miniature.scripts import is_held_out, random_script, what_happens, with_verbs
from motion_guidance.miniature.staging import random_pan, stage, still_disc
from motion_guidance.miniature.world import FIRST, SECOND, Group

DOG = Group("dog", "running", heading=1)
PATH = np.linspace([3.0, 4.0], [9.0, 4.0], 7)
BELOW = PATH + np.array([0, 8])
RUN = Scene("", [DOG], [still_disc("dog", 2, PATH)])
both_worlds = pytest.mark.parametrize("world", [FIRST, SECOND], ids=["first", "second"])


def assert_scores(clip, drawn, expected, tolerance=0.03):
    scores = measure(clip, drawn, from_picture=True)
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=tolerance)


def test_a_known_clip_is_read_back():
    drawn = replace(RUN, layout=(Track("dog", (Keyframe(0, Box(0, 0, 0.4, 1)),)),))
    expected = {"exact": 1, "single": 1, "travel": 6, "heading": 1, "inside": 4 / 7}
    zeros = ("wrong", "distortion", "camera", "swing", "first frame", "ground", "hole")
    assert_scores(drawn.clip(), drawn, expected | dict.fromkeys(zeros, 0))


def test_faults_are_seen():
    dog = ("dog", 2, PATH)
    for discs in ([], [dog, ("dog", 2, BELOW)], [dog, ("cat", 2, BELOW)], [("dog", 3.2, PATH)]):
        assert measure(RUN.clip([still_disc(*disc) for disc in discs]), RUN)["exact"] == 0
    assert measure(RUN.clip(), replace(RUN, groups=[replace(DOG, verb="falling")]))["wrong"] == 1
    assert measure(RUN.clip(), replace(RUN, groups=[replace(DOG, heading=-1)]))["heading"] == 0


def test_a_faint_ghost_is_seen_though_the_subjects_are_exact():
    doubled = RUN.clip([*RUN.discs, still_disc("dog", 2, BELOW)])
    assert_scores(RUN.clip().lerp(doubled, 0.35), RUN, {"exact": 1, "ghost": 0.35, "single": 0})


def test_a_pan_is_the_cameras_and_not_the_subjects():
    left_behind = still_disc("dog", 2, np.array([12, 4]) - np.outer(FIRST.times, (4, 0)))
    expected = {"camera": 4 * FIRST.times[-1], "travel": 0, "ground": 0}
    drawn = replace(RUN, discs=[left_behind])
    assert_scores(drawn.clip(pan=4), drawn, expected, tolerance=0.1)


def test_a_flat_hole_and_another_ground_are_seen():
    flat = planes.read_planes(RUN.clip())
    flat[planes.TEXTURE, :, 2:6, 1:5] = 0
    scores = measure(planes.write_planes(flat), RUN, from_picture=True)
    assert scores["hole"] > 0.5 > 3 * scores["ground"]
    other = measure(replace(RUN, seed=1).clip(), RUN, from_picture=True)
    assert other["ground"] > 1
    assert other["first frame"] > 0.5


def test_the_end_error_is_in_cells():
    ends = (box_at(np.array(centre), 5, FIRST) for centre in ([3, 4], [12, 8]))
    track = Track("dog", tuple(map(Keyframe, (0, FIRST.times[-1]), ends)))
    assert_scores(RUN.clip(), replace(RUN, layout=(track,)), {"end error": 5})


@both_worlds
@pytest.mark.parametrize("kind", ["sequence2", "sequence3"])
def test_only_the_true_order_counts(kind, world):
    for drawn in (scene(kind, seed, world) for seed in range(8)):
        (group,) = drawn.groups
        assert [verb for verb, _, _ in drawn.segments] == list(group.verbs)
        assert measure(drawn.clip(), drawn)["on time"] == 1
        for verbs in permutations(group.verbs):
            scores = measure(drawn.clip(), replace(drawn, groups=[with_verbs(group, verbs)]))
            assert (scores["happen"], scores["order"]) == (1, verbs == group.verbs)


def test_two_actions_at_once_are_no_sequence():
    slant = still_disc("dog", 2, np.linspace([3.0, 3.0], [9.0, 9.0], 7))
    drawn = Scene("", [Group("dog", "running", then=("falling",))], [slant])
    assert measure(drawn.clip(), drawn)["happen"] == 0


@both_worlds
@pytest.mark.parametrize("kind", KINDS)
def test_every_scene_can_be_done(kind, world):
    for drawn in (scene(kind, seed, world) for seed in range(3)):
        expected = {"exact": 1, "single": 1} | ({"inside": 1} if drawn.layout else {})
        assert_scores(drawn.clip(), drawn, expected)
        for track, disc in zip(drawn.start_boxes, drawn.discs, strict=True):
            box = np.array(track.at(0))
            assert (box[:2] + box[2:] / 2) * world.size == pytest.approx(disc.path[0])


@both_worlds
def test_training_clips_score_as_perfect(world):
    words, rng, wrong, swings = Random(0), np.random.default_rng(0), [], []
    for script in (random_script(words) for _ in range(60)):
        groups, pan = what_happens(script.groups, words, world), random_pan(script.pan, rng, world)
        drawn = Scene("", groups, stage(groups, pan, rng, world), world=world, pan=pan)
        assert_scores(drawn.clip(), drawn, {"exact": 1, "camera": abs(pan) * world.times[-1]}, 0.15)
        assert not is_held_out([*groups, *script.groups])
        scores = measure(drawn.clip(), drawn)
        if any(group.count == 1 for group in groups):
            wrong.append(scores["wrong"])
        swings.append(scores["swing"])
    assert set(wrong) == {0}
    assert np.nanmean(swings) == pytest.approx(0.42, abs=0.06)
