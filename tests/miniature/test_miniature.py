"""The miniature's metrics on known scenes, and both methods' effects through the server."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image

from motion_guidance.benchmarks.effect_tables import MOTION_ROWS, PLAIN, Table, boxes
from motion_guidance.benchmarks.effects import run_table
from motion_guidance.benchmarks.runner.table import markdown
from motion_guidance.layout.model import Box, Keyframe, Track
from motion_guidance.miniature import demo, world
from motion_guidance.miniature.metrics import measure
from motion_guidance.miniature.scenes import scene

DOG = world.Group("dog", "running", heading=1)
PATH = np.array([[3.0, 4.0], [4.5, 4.0], [7.0, 4.0], [9.0, 4.0]])


def clip_of(*discs):
    return world.render([world.Disc(*disc, np.zeros((4, 2))) for disc in discs], "sand")


def test_a_known_clip_is_read_back():
    left = Track("dog", (Keyframe(0, Box(0, 0, 0.4, 1)),))
    scores = measure(clip_of(("dog", 2, PATH)), [DOG], (left,))
    expected = {"exact": 1, "travel": 6, "wrong": 0, "heading": 1, "inside": 0.5, "distortion": 0}
    assert scores == pytest.approx(expected, abs=0.02)


def test_faults_are_seen():
    dog, below = ("dog", 2, PATH), PATH + np.array([0, 8])
    for discs in ([], [dog, ("dog", 2, below)], [dog, ("cat", 2, below)], [("dog", 3.2, PATH)]):
        assert measure(clip_of(*discs), [DOG])["exact"] == 0
    assert measure(clip_of(dog), [replace(DOG, verb="falling")])["wrong"] == 1
    assert measure(clip_of(dog), [replace(DOG, heading=-1)])["heading"] == 0


def test_training_clips_score_as_perfect():
    scripts, rng = Random(0), np.random.default_rng(0)
    for _ in range(60):
        _, groups, ground = world.training_script(scripts)
        scores = measure(world.render(world.stage(groups, rng), ground), groups)
        assert scores["exact"] == 1
        assert not scores["wrong"] > 0
        assert not world.HELD_OUT & {(group.noun, group.verb) for group in groups}


def means(server, kind, scenes, rows, score):
    scores = run_table(server, Table("", kind, scenes, (), rows), scenes, "fp32")
    assert markdown([score, f"Δ {score}"], scores).count("±") == 2 * len(rows) - 1
    return [np.mean([row[score] for row in scores[name]]) for name in rows]


def test_motion_cfg_adds_travel_and_noise_on_other_words_does_not(server):
    rows = dict(list(MOTION_ROWS.items())[:3])
    plain, verbs, others = means(server, "free", 8, rows, "travel")
    assert verbs > 1.2 * plain
    # Over eight scenes, the standard error of either change is about a seventh of plain travel.
    assert others - plain < (verbs - plain) / 2


@pytest.mark.parametrize("sampler", ["euler", "uni_pc"])
def test_every_method_keeps_subjects_in_moving_boxes(server, sampler):
    setups = {"plain": PLAIN, **{method: boxes(method) for method in ("bias", "gradient", "paper")}}
    rows = {name: setup.having(sampler={"sampler_name": sampler}) for name, setup in setups.items()}
    plain, *guided = means(server, "tight", 3, rows, "inside")
    assert plain < 0.5
    assert min(guided) >= 0.95


def test_the_demo_writes_its_animation_and_table(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(demo, "SEEDS", range(2))
    monkeypatch.setattr(demo, "OUTPUT", tmp_path / "demo.gif")
    demo.main()
    assert Image.open(demo.OUTPUT).n_frames == world.LENGTH
    printed = capsys.readouterr().out
    assert scene("tight", 1).prompt in printed
    assert printed.count("±") == 1 + len(demo.COLUMNS) * len(demo.SCORES)
