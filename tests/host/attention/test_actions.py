"""Each action's words act in their own frames, and windows follow the latent's size."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.box_methods import BIAS_UNTIL_LEVEL, gradient_updates
from motion_guidance.guidance.events import time_shares
from motion_guidance.guidance.schedule import level_for_size
from motion_guidance.harness.random_families import TINY
from support.family_runs import model_of, prompts, sampled
from support.wan_runs import box_guidance, distance, ksample, marked, plain, reports, wan

REAL_WAN = 16 * 21 * 60 * 104


@given(st.lists(st.integers(1, 8), min_size=1, max_size=9), st.data())
def test_a_frames_share_is_that_of_its_video_frames(spans, data):
    length = sum(spans)
    start, end = sorted(data.draw(st.integers(0, length)) for _ in range(2))
    inside = torch.tensor([float(start <= frame < end) for frame in range(length)])
    expected = torch.stack([part.mean() for part in inside.split(spans)])
    assert torch.allclose(time_shares(spans, start / length, end / length), expected, atol=1e-4)


@pytest.mark.parametrize("name", [name for name in TINY if not name.startswith("SD")])
def test_on_every_family_only_a_prompt_with_an_order_is_guided(name):
    def run(model, words=""):
        return sampled(name, model, prompts(name, words), steps=1, cfg=1.0)

    guided, stock = box_guidance(model_of(name), "bias", boxes=()), run(model_of(name))
    assert torch.equal(run(guided), stock)
    faint = box_guidance(model_of(name), "bias", 1e-7, boxes=())
    rounding, change = (distance(run(m, "runs@0-0.2, jumps@0.2-1"), stock) for m in (faint, guided))
    assert change > 10 * rounding


def test_timestamps_follow_the_conds_frame_rate_or_the_familys(clip, caplog):
    ((text, extras),) = marked(clip, "0-1s: a dog runs. 1-2s: it jumps")
    with caplog.at_level("INFO", "motion_guidance"):
        for rate in ({}, {"frame_rate": 8.25}):
            inputs = [[text, extras | rate]], plain(clip), torch.zeros(1, 16, 9, 2, 2)
            ksample(box_guidance(wan(), "bias", boxes=()), *inputs, steps=1)
    assert "runs (0% to 48%)" in reports(caplog)[0]
    assert "runs (0% to 25%)" in reports(caplog)[1]


def test_at_real_size_the_windows_end_where_real_weights_need_them():
    assert 0.75 < level_for_size(BIAS_UNTIL_LEVEL, REAL_WAN) < 0.95
    levels = [5 * t / (1 + 4 * t) for t in torch.linspace(1, 0, 51).tolist()]
    small, real = (
        max(gradient_updates(levels, True, lambda level, size=size: level_for_size(level, size)))
        for size in (16 * 4 * 16 * 16, REAL_WAN)
    )
    assert real < 5 < small
