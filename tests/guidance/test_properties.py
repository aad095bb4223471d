import math
from fractions import Fraction

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.carried_move import CarriedMove
from motion_guidance.guidance.latent_step import relative_step, rms
from motion_guidance.guidance.maps import fold_padding
from motion_guidance.guidance.perturbation import perturb
from motion_guidance.guidance.schedule import level_by_count, level_for_size, step_at, window

generators = st.integers(0, 2**32 - 1).map(lambda seed: torch.Generator().manual_seed(seed))
percents = st.integers(0, 100)
runs = st.sets(st.integers(3, 1000), min_size=1, max_size=40).map(
    lambda levels: [level / 1000 for level in sorted(levels, reverse=True)] + [0.0]
)


@given(runs, percents)
def test_counted_windows_follow_algorithm_1s_condition(levels, percent):
    T, tau = len(levels) - 1, Fraction(percent, 100)
    expected = [T - t for t in range(T, 0, -1) if t > (1 - tau) * T]
    assert list(window(levels, level_by_count(levels), 0, percent / 100, True)) == expected


@given(runs, percents, percents, st.integers(1, 40))
def test_the_parts_of_a_split_run_share_out_the_window(levels, delay, tau, switch):
    def guided(part):
        shares = delay / 100, (delay + tau) / 100
        return [part[step] for step in window(part, level_by_count(levels), *shares, False)]

    assert guided(levels[: switch + 1]) + guided(levels[switch:]) == guided(levels)


@given(runs, st.integers(0, 99), st.integers(1, 100))
def test_a_whole_run_has_a_guided_step(levels, delay, tau):
    steps = window(levels, lambda share: 1 - share, delay / 100, (delay + tau) / 100, True)
    assert 0 <= steps.start < steps.stop < len(levels)


@given(runs, st.floats(0, 0.8), st.floats(-5e-5, 5e-5))
def test_an_evaluation_belongs_to_the_step_that_it_is_in(levels, progress, rounding):
    for step, level in enumerate(levels[:-1]):
        sigma = (level + progress * (levels[step + 1] - level)) * (1 + rounding)
        assert step_at(levels, sigma) == step


@given(generators, st.dictionaries(st.integers(0, 5), st.floats(0, 3)), st.floats(0, 2))
def test_perturbation_is_equation_2(generator, strengths, sigma_c):
    c, n = torch.randn(2, 6, 4, generator=generator), torch.randn(4, generator=generator)
    before, result = c.clone(), perturb(c, strengths, sigma_c, n)
    for row in range(6):
        expected = c[:, row] + strengths.get(row, 0) * sigma_c * n
        assert torch.allclose(result[:, row], expected, atol=1e-5 if row in strengths else 0)
    assert torch.equal(c, before)


@given(generators, st.floats(1e-3, 1), st.integers(-10, 10))
def test_a_relative_step_has_its_size_in_each_clip(generator, size, exponent):
    gradient, z = torch.randn(2, 3, 4, 5, generator=generator)
    gradient[0] *= 10.0**exponent
    gradient[2] = 0
    step = relative_step(gradient, z, size)
    assert torch.allclose(rms(step)[:2], size * rms(z)[:2], rtol=1e-4)
    assert (step * gradient <= 0).all()
    assert not step[2].any()


@given(generators, st.integers(0, 40), st.integers(1, 40))
def test_folded_padding_gives_the_same_attention(generator, real, padding):
    text = torch.randn(1, real + padding, 4, generator=generator).double()
    text[:, real:] = text[:, -1:].clone()
    logits, bias = text[0].sum(-1), fold_padding(text)
    kept = len(bias)
    assert kept <= math.ceil((real + 1) / 8) * 8
    folded = (logits[:kept] + bias).softmax(0) @ text[0, :kept]
    assert torch.allclose(folded, logits.softmax(0) @ text[0], atol=1e-6)


@given(generators, st.lists(st.floats(0, 1.2), min_size=1, max_size=20))
def test_a_carried_move_shrinks_as_a_linear_sampler_would_shrink_it(generator, factors):
    x, move = torch.randn(2, 2, 300, generator=generator).double()
    carried, prediction = CarriedMove(), 0
    carried.follow(x)
    carried.add(move)
    for factor in factors:
        # Predictions that differ enough to leave `x` something of its own.
        older, prediction = prediction, torch.randn(2, 300, generator=generator).double()
        carried.saw(prediction)
        x = factor * x + 0.3 * prediction - 0.1 * older
        seen = carried.follow(x)
    assert (seen - x) == pytest.approx(math.prod(factors) * move, abs=1e-4)


@given(st.floats(0.01, 0.99), st.integers(1, 400))
def test_a_levels_odds_grow_with_the_root_of_the_latents_size(level, times):
    sized = level_for_size(level, times * 16 * 4 * 16 * 16)
    assert sized / (1 - sized) == pytest.approx(math.sqrt(times) * level / (1 - level))
