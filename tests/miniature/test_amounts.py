"""Motion Amount's effects on the 4-step miniature, from a picture."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from motion_guidance.benchmarks.motion_amount import RIVALS, dial
from motion_guidance.host.text.encoding import encode
from motion_guidance.host.text.word_choice import WordChoice
from motion_guidance.miniature.metrics import measure
from motion_guidance.miniature.scenes import scene
from motion_guidance.miniature.trials import prepare, trial
from motion_guidance.miniature.world import VERBS


def mean(kind, method, score):
    scores = trial("first_4step", kind, range(4), method, "picture", clips=1)
    return np.mean([clip[score] for clip in scores])


def test_travel_follows_the_amount():
    least, less, plain, more = (mean("free", dial(a), "travel") for a in (-1, -0.5, 0, 1))
    assert least < 0.4 * plain < less < 0.9 * plain
    assert more > 1.1 * plain


def test_a_negative_strength_calms_one_subject_and_leaves_the_other(clip):
    scenes = (scene("mixed", seed) for seed in range(20))
    both_move = [s for s in scenes if all(VERBS[g.verb].axis is not None for g in s.groups)]
    travels = []
    for drawn in both_move[:4]:
        run = prepare("first_4step", drawn, "picture", clips=1)
        with torch.inference_mode():
            ((text, extras),) = encode(
                clip, drawn.prompt, WordChoice(words=f"+{drawn.groups[0].verb}:-1")
            )
        calmed = dial(1)(replace(run, positive=[[text, {**run.positive[0][1], **extras}]]))
        for (latent,) in (run.sample(), calmed.sample()):
            travels += [measure(latent, replace(drawn, groups=[g]))["travel"] for g in drawn.groups]
    first, second, calmed_first, calmed_second = np.reshape(travels, (-1, 4)).mean(0)
    assert calmed_first < 0.5 * first
    assert calmed_second > 0.9 * second


def test_a_locked_camera_stops_a_pan_that_the_prompt_asks_for():
    plain, locked = (mean("panned", dial(0, camera), "camera") for camera in ("free", "locked"))
    assert locked < plain / 5


@pytest.mark.new_host("there is no CFG Override")
def test_each_rival_changes_the_clip():
    run = prepare("first_4step", scene("free", 0), "picture", clips=1)
    plain = run.sample()
    for name, rival in {name.split()[0]: rival for name, rival in RIVALS.items()}.items():
        assert 1e-3 < (rival(run).sample() - plain).norm() / plain.norm() < 1, name
