import math
from types import SimpleNamespace

import pytest
import torch

from motion_guidance.harness.sampling import shifted
from motion_guidance.host.sampling.run import SamplerRun
from support.wan_runs import (
    batch_sizes,
    distance,
    guider,
    ksample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    reports,
    sigmas_of,
    start_noise,
    two_stages,
    wan,
    watched,
)


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level("INFO", "motion_guidance")


def window(shift, steps, scheduler, tau):
    model = shifted(wan(), shift)
    network = SimpleNamespace(model_sampling=model.get_model_object("model_sampling"))
    levels = tuple(sigmas_of(model, steps, scheduler).tolist())
    run = SamplerRun(SimpleNamespace(inner_model=network), None, levels, 0, *[None] * 3, True, None)
    return run.window(0, tau)


@pytest.mark.parametrize(
    ("scheduler", "slack"), [("simple", 0), ("sgm_uniform", 1), ("normal", 1), ("ddim_uniform", 1)]
)
@pytest.mark.parametrize("shift", [1, 3, 5, 8, 20])
def test_tau_is_the_papers_share_of_the_steps(scheduler, slack, shift):
    for steps in (4, 8, 20, 30, 50):
        for tau in (0.01, 0.1, 0.2, 0.5, 1.0):
            guided = window(shift, steps, scheduler, tau)
            assert guided.start == 0 < len(guided)
            assert abs(len(guided) - math.ceil(round(tau * steps, 6))) <= slack, (steps, tau)


@pytest.mark.parametrize("shift", [1.0, 12.0])
def test_the_node_may_come_before_or_after_the_shift(clip, shift):
    results = []
    for patched in (
        motion_cfg(shifted(wan(), shift), tau=0.2),
        shifted(motion_cfg(wan(), tau=0.2), shift),
    ):
        model, calls = watched(patched)
        results.append(ksample(model, marked(clip), plain(clip), steps=10, cfg=1.0))
        assert batch_sizes(calls) == [2] * 2 + [1] * 8
    assert torch.equal(*results)


@pytest.mark.parametrize(
    ("first", "second", "tau", "guided"),
    [
        (True, False, 0.25, [0, 1]),
        (False, True, 0.25, []),
        (True, True, 0.25, [0, 1]),
        (True, True, 0.75, [0, 1, 2, 3, 4, 5]),
        (False, True, 0.75, [4, 5]),
    ],
)
def test_the_second_of_two_samplers_does_not_restart_the_window(clip, first, second, tau, guided):
    model, calls = watched(wan())
    stages = [motion_cfg(model, tau=tau) if patched else model for patched in (first, second)]
    two_stages(*stages, marked(clip), plain(clip), switch=4, cfg=1.0)
    assert [step for step, size in enumerate(batch_sizes(calls)) if size == 2] == guided


def test_a_sampler_below_the_window_is_stock_and_says_why(clip, caplog):
    on, off = (
        two_stages(wan(), second, marked(clip), plain(clip), switch=4)
        for second in (motion_cfg(wan(), tau=0.1), wan())
    )
    assert torch.equal(on, off)
    (report,) = reports(caplog)
    assert "0 steps guided, because this sampler runs from noise level 0.889" in report


@pytest.mark.parametrize("wired", [False, True])
def test_a_split_run_equals_the_whole(clip, wired):
    positive, negative = marked(clip), plain(clip)
    sigmas = sigmas_of(wan(), 8) if wired else None
    _, model = guider(wan(), positive, negative, perturbed(positive), delay=0.25, sigmas=sigmas)
    whole = ksample(model, positive, negative, steps=8)
    for switch in (1, 4):
        assert distance(two_stages(model, model, positive, negative, switch), whole) < 1e-5


def test_a_long_delay_leaves_one_step_to_guide(clip):
    model, calls = watched(wan())
    _, model = guider(model, marked(clip), plain(clip), perturbed(marked(clip)), delay=0.9)
    ksample(model, marked(clip), plain(clip))
    assert batch_sizes(calls) == [1, 1, 1, 2]


def test_a_partial_denoise_starts_below_the_window(clip, caplog):
    ksample(motion_cfg(wan(), tau=0.2), marked(clip), plain(clip), start_noise(), denoise=0.5)
    assert "0 steps guided" in reports(caplog)[0]


def test_steps_that_the_sampler_skips_are_not_reported_as_guided(clip, caplog):
    positive, negative = marked(clip), plain(clip)
    for schedule in ({"tau": 0.2}, {"tau": 0.1, "delay": 0.1}):
        _, model = guider(wan(), positive, negative, perturbed(positive), **schedule)
        ksample(model, positive, negative, steps=10, sampler="dpm_fast")
    assert "1 of 10 steps guided" in reports(caplog)[0]
    assert "0 steps guided, because this sampler picks its own levels" in reports(caplog)[1]
