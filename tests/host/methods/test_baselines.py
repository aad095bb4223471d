"""Interval Guidance and CADS against their papers' equations, on the bare network."""

import math

import pytest
import torch

from motion_guidance.guidance.perturbation import draw_noise
from motion_guidance.nodes.analysis.baseline import Baseline
from support.wan_runs import (
    SEED,
    distance,
    ksample,
    plain,
    sigmas_of,
    start_noise,
    velocity,
    wan,
    zeroed,
)

STEPS, CFG = 10, 3.0
DEFAULTS = {"start": 0.1, "end": 0.8, "tau1": 0.6, "tau2": 0.9, "noise_scale": 0.25, "psi": 1.0}


def sample(clip, method, cfg=CFG, negative=None, **inputs):
    model = Baseline.execute(wan(), method, **DEFAULTS | inputs).args[0] if method else wan()
    return ksample(model, plain(clip, "a dog runs"), negative or plain(clip), steps=STEPS, cfg=cfg)


def euler(clip, weight=lambda sigma: CFG, condition=lambda y, branch, t, sigma: y):
    sigmas, z = sigmas_of(wan(), STEPS), start_noise()
    for step, sigma in enumerate(sigmas[:-1]):
        conditional, unconditional = (
            velocity(wan(), z, sigma, condition(text[0][0], branch, 1 - step / STEPS, sigma))
            for branch, text in enumerate((plain(clip, "a dog runs"), plain(clip)))
        )
        w = weight(sigma)
        z = z + (sigmas[step + 1] - sigma) * (w * conditional + (1 - w) * unconditional)
    return wan().model.process_latent_out(z)


@pytest.mark.parametrize(("first", "last"), [(1, 8), (0, 3)])
def test_interval_guidance_is_cfg_between_two_levels_and_the_positive_outside(clip, first, last):
    high, low = sigmas_of(wan(), STEPS)[[first, last]]
    expected = euler(clip, weight=lambda sigma: CFG if low < sigma <= high else 1)
    found = sample(clip, "interval", start=first / STEPS, end=last / STEPS)
    assert distance(found, expected) < 1e-5 < distance(sample(clip, None), expected) / 20


def test_interval_guidance_reports_every_step_up_to_the_end(clip, caplog):
    caplog.set_level("INFO", "motion_guidance")
    sample(clip, "interval", start=1 / STEPS, end=1.0)
    assert f"{STEPS - 1} of {STEPS} steps guided" in caplog.text


@pytest.mark.parametrize(("tau1", "tau2", "s", "psi"), [(0.6, 0.9, 0.25, 1), (0.25, 1, 0.1, 0.4)])
def test_cads_is_its_four_equations(clip, tau1, tau2, s, psi):
    def condition(padded, branch, t, sigma):
        if t <= tau1:
            return padded
        gamma = 0 if t >= tau2 else (tau2 - t) / (tau2 - tau1)
        rows = int(padded[0].abs().sum(-1).count_nonzero())
        y = padded[:, :rows]
        n = draw_noise(y.numel(), SEED, branch, float(sigma)).reshape(y.shape)
        on_wans_scale = y.square().mean().sqrt() / 0.076
        y_hat = math.sqrt(gamma) * y + s * on_wans_scale * math.sqrt(1 - gamma) * n
        y_rescaled = (y_hat - y_hat.mean()) / y_hat.std() * y.std() + y.mean()
        return torch.cat([psi * y_rescaled + (1 - psi) * y_hat, padded[:, rows:]], dim=1)

    expected = euler(clip, condition=condition)
    found = sample(clip, "cads", tau1=tau1, tau2=tau2, noise_scale=s, psi=psi)
    assert distance(found, expected) < 1e-5 < distance(sample(clip, None), expected) / 20


def test_cads_takes_a_zeroed_negative(clip):
    assert sample(clip, "cads", negative=zeroed(plain(clip))).isfinite().all()


@pytest.mark.parametrize(
    ("method", "inputs", "message"),
    [
        ("interval", {"cfg": 1.0}, "cfg above 1"),
        ("interval", {"start": 0.8}, "Make end the larger"),
        ("cads", {"tau1": 0.9}, "Make tau2 the larger"),
    ],
)
def test_settings_that_cannot_work_are_refused(clip, method, inputs, message):
    with pytest.raises(ValueError, match=message):
        sample(clip, method, **inputs)
