"""Both methods' effects on the miniature, through the server."""

import numpy as np
import pytest
from PIL import Image

from motion_guidance.benchmarks.effect_tables import MOTION_ROWS, PLAIN, Table, boxes
from motion_guidance.benchmarks.effects import run_table
from motion_guidance.benchmarks.runner.table import markdown
from motion_guidance.miniature import demo, world
from motion_guidance.miniature.scenes import scene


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
    assert Image.open(demo.OUTPUT).n_frames == world.FIRST.length
    printed = capsys.readouterr().out
    assert scene("tight", 1).prompt in printed
    assert printed.count("±") == 1 + len(demo.COLUMNS) * len(demo.SCORES)
