"""Motion Amount's effects on the 4-step miniature, from a picture."""

import numpy as np
import pytest

from motion_guidance.benchmarks.motion_amount import RIVALS, dial
from motion_guidance.miniature.scenes import scene
from motion_guidance.miniature.trials import prepare, trial


def mean(kind, method, score):
    scores = trial("first_4step", kind, range(4), method, "picture", clips=1)
    return np.mean([clip[score] for clip in scores])


def test_travel_follows_the_amount():
    less, plain, more = (mean("free", dial(amount), "travel") for amount in (-1, 0, 1))
    assert less < 0.5 * plain
    assert more > 1.1 * plain


def test_a_locked_camera_stops_a_pan_that_the_prompt_asks_for():
    plain, locked = (mean("panned", dial(0, camera), "camera") for camera in ("free", "locked"))
    assert locked < plain / 5


@pytest.mark.new_host("there is no CFG Override")
def test_each_rival_changes_the_clip():
    run = prepare("first_4step", scene("free", 0), "picture", clips=1)
    plain = run.sample()
    for name, rival in {name.split()[0]: rival for name, rival in RIVALS.items()}.items():
        assert 1e-3 < (rival(run).sample() - plain).norm() / plain.norm() < 1, name
