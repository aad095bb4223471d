"""The `projected` variant: its maths, and its place in a run."""

import numpy as np
import pytest
import torch
from comfy.model_patcher import set_model_options_pre_cfg_function
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.perturbation import draw_noise
from motion_guidance.guidance.projection import project
from motion_guidance.nodes.motion.motion_cfg_guider import MotionCFGGuider
from support.family_runs import model_of, prompts, sampled
from support.wan_runs import (
    SEED,
    batch_sizes,
    distance,
    ksample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    rows_of,
    sigmas_of,
    start_noise,
    velocity,
    wan,
    watched,
)

sizes = st.integers(2, 5)
shapes = st.one_of(st.tuples(*[sizes] * 4), st.tuples(*[sizes] * 5))


@st.composite
def pairs(draw):
    generator = torch.Generator().manual_seed(draw(st.integers(0, 2**32 - 1)))
    return torch.randn(2, *draw(shapes), generator=generator)


def residual(push, prediction):
    """Ridge regression as least squares with added rows, one clip at a time."""
    results = []
    for pair in zip(push.double().numpy(), prediction.double().numpy(), strict=True):
        y, X = ((a - a.mean((-2, -1), keepdims=True)).reshape(len(a), -1).T for a in pair)
        penalty = np.sqrt(0.25 * np.square(X).sum(0).mean()) * np.eye(X.shape[1])
        fit = np.linalg.lstsq(np.vstack([X, penalty]), np.vstack([y, 0 * penalty]), rcond=None)[0]
        results.append((y - X @ fit).T.reshape(pair[0].shape))
    return torch.tensor(np.array(results)).float()


@given(pairs())
def test_it_is_the_residual_of_a_ridge_regression(pair):
    assert torch.allclose(project(*pair), residual(*pair), atol=1e-4)


@given(pairs(), st.floats(0.01, 100))
def test_it_never_grows_the_push_and_ignores_the_predictions_scale(pair, scale):
    push, prediction = pair
    result = project(push, prediction)
    assert result.norm() <= push.norm()
    assert torch.allclose(project(push, scale * prediction), result, atol=1e-4)


def test_a_recolouring_goes_and_a_move_stays():
    prediction = start_noise((1, 4, 3, 16, 16))
    recoloured = prediction.roll(1, 1) + torch.arange(3.0).view(3, 1, 1)
    moved = prediction.roll(1, -1)
    assert project(recoloured, prediction).norm() < 0.21 * prediction.norm()
    assert distance(project(moved, prediction), moved) < 0.15


def test_a_flat_prediction_and_half_precision_stay_finite():
    push = 100 * start_noise((1, 4, 3, 64, 64)).half()
    for prediction in (torch.zeros_like(push), push.flip(-1)):
        result = project(push, prediction)
        assert result.dtype == torch.half
        assert distance(result.float(), push.float()) < 0.1


def test_a_run_pushes_by_the_residual_in_the_window_only(clip):
    c, negative, sigmas = marked(clip)[0][0], plain(clip)[0][0], sigmas_of(wan(), 4)
    z = start_noise()
    for step, sigma in enumerate(sigmas[:-1]):
        c_pert = c.clone()
        rows = rows_of(clip, "runs") + rows_of(clip, "jumps")
        c_pert[:, rows] += 0.5 * draw_noise(512, SEED, 0, float(sigma))
        x, other = (
            z - sigma * velocity(wan(), z, sigma, text)
            for text in (c, c_pert if step < 2 else negative)
        )
        x = x + (6 * residual(x - other, x) if step < 2 else 2 * (x - other))
        z = x + (z - x) * sigmas[step + 1] / sigma
    expected = wan().model.process_latent_out(z)

    model, calls = watched(motion_cfg(wan(), variant="projected"))
    assert distance(ksample(model, marked(clip), plain(clip)), expected) < 1e-5
    assert batch_sizes(calls) == [2] * 4
    assert distance(ksample(motion_cfg(wan()), marked(clip), plain(clip)), expected) > 1e-3


def test_the_guider_has_the_same_variant(clip):
    conds = marked(clip), plain(clip)
    _, model = MotionCFGGuider.execute(
        wan(), *conds, perturbed(conds[0]), 3.0, variant="projected"
    ).args
    single = motion_cfg(wan(), tau=0.1, variant="projected")
    assert torch.equal(ksample(model, *conds), ksample(single, *conds))


@pytest.mark.parametrize("name", ["SD1.5", "LTX-Video", "LTX-2", "MiniMax H3"])
def test_other_nodes_see_the_projected_push_of_each_latent_layout(name):
    def push_and_prediction(variant):
        model, seen = motion_cfg(model_of(name), tau=1.0, variant=variant), []

        def note(results):
            seen.append(results["conds_out"])
            return results["conds_out"]

        model.model_options = set_model_options_pre_cfg_function(model.model_options, note)
        shape = sampled(name, model, prompts(name), steps=1).shape
        positive, perturbed = (x.flatten()[: shape.numel()].view(shape) for x in seen[0])
        return positive - perturbed, positive

    expected = residual(*push_and_prediction("paper"))
    assert distance(push_and_prediction("projected")[0], expected) < 1e-2
