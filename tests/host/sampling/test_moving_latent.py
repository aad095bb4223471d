from itertools import pairwise
from types import SimpleNamespace

import comfy.samplers
import pytest
import torch
from comfy.k_diffusion.sampling import default_noise_sampler
from comfy_extras.nodes_easycache import LazyCacheNode

from motion_guidance.guidance.carried_move import CarriedMove
from motion_guidance.host.methods.method import with_method
from motion_guidance.host.sampling.moving_latent import carrying
from support.wan_runs import SEED, distance, ksample, sigmas_of, start_noise, velocity, wan

pytestmark = pytest.mark.filterwarnings("ignore:Should have t", "ignore:To copy construct")

# Enough elements for the fit to see through fresh noise.
SHAPE = (1, 16, 4, 16, 16)
RANDOM = torch.Generator().manual_seed(0)
POSITIVE, NEGATIVE = ([[0.15 * torch.randn(1, 8, 512, generator=RANDOM), {}]] for _ in range(2))
MOVE = 0.3 * torch.randn(SHAPE, generator=RANDOM)
# Flipped, because on the CPU, ComfyUI 0.3.75's first fresh noise is the start noise again.
NOISE = start_noise(SHAPE).flip(-1)
MASK = torch.ones(1, 1, *SHAPE[2:])
MASK[..., :4] = 0
# Those that add fresh noise, and one that sizes its steps by the latent that it holds.
INEXACT = ("ancestral", "sde", "ddpm", "seeds", "sa_solver", "lcm", "dpm_adaptive")


def moving(model, move, step):
    """`model` with a fixed move in place of gradient iterations."""

    def sample_moved(run):
        due, carried = [move], CarriedMove()

        def predict(_, executor, x, *rest):
            if due:
                carried.add(due.pop())
                x = x + move
            return executor(x, *rest)

        return carrying(run, carried).sample_through(predict, [step]), "moved"

    return with_method(model, SimpleNamespace(name="Move", sample=sample_moved), lambda _: None)


@torch.inference_mode()
def by_guider(model, sampler, noise):
    guider = comfy.samplers.CFGGuider(model)
    guider.set_conds(POSITIVE, NEGATIVE)
    sigmas = torch.tensor([0.9, 0.7, 0.5, 0.3])
    return guider.sample(noise, torch.zeros(SHAPE), sampler, sigmas, disable_pbar=True, seed=0)


def run(model, noise=NOISE, **options):
    return ksample(model, POSITIVE, NEGATIVE, torch.zeros(SHAPE), noise=noise, **options)


@pytest.mark.parametrize("case", ["whole", "masked first stage"])
@pytest.mark.parametrize(
    "sampler", [name for name in comfy.samplers.SAMPLER_NAMES if not name.endswith("_gpu")]
)
def test_a_first_move_equals_the_same_move_of_the_start_noise(sampler, case):
    # From level 1, SDE samplers forget their start at once, and there would be nothing to carry.
    sigmas, options, move = torch.tensor([0.8, 0.72, 0.62, 0.5, 0.3, 0.0]), {}, MOVE
    if case != "whole":
        sigmas, options, move = sigmas[:4], {"noise_mask": MASK}, MOVE * MASK

    def result(model, noise):
        return run(model, noise, sampler=sampler, sigmas=sigmas.clone(), **options)

    expected = result(wan(), NOISE + move)
    effect = (expected - result(wan(), NOISE)).norm()
    error = (result(moving(wan(), sigmas[0] * move, 0), NOISE) - expected).norm()
    tolerance = 0.04 if any(part in sampler for part in INEXACT) else 1e-4
    # lcm keeps so little of a move that the fit's error is a larger share of it.
    assert error < effect * (0.1 if sampler == "lcm" else tolerance)


def test_noise_shared_within_a_step_is_not_taken_for_retention():
    # The bias is small, so it takes a latent of a real clip's order of size to see it.
    noise, move = start_noise((2, 1, 48, 3, 20, 20))
    sigmas, move = torch.linspace(0.9, 0.3, 9), 0.3 * move

    def result(model, noise):
        options = {"sampler": "dpmpp_sde", "sigmas": sigmas, "cfg": 1.0, "noise": noise}
        return ksample(model, POSITIVE, NEGATIVE, 0 * noise, **options)

    expected = result(wan("5b"), noise + move)
    error = result(moving(wan("5b"), sigmas[0] * move, 0), noise) - expected
    assert error.norm() < 0.025 * (expected - result(wan("5b"), noise)).norm()


def by_hand(sigmas, move, moved_step, ancestral):
    x, draw = NOISE, default_noise_sampler(NOISE, SEED)
    for step, (now, then) in enumerate(pairwise(sigmas)):
        if step == moved_step:
            x = x + move
        down = then**2 / now if ancestral else then
        x = x + (down - now) * velocity(wan(), x, now, POSITIVE[0][0])
        if ancestral and then > 0:
            gain = (1 - then) / (1 - down)
            fresh = draw(now, then)
            x = gain * x + (then**2 - (gain * down) ** 2).sqrt() * fresh
    return wan().model.process_latent_out(x)


@pytest.mark.parametrize(("sampler", "tolerance"), [("euler", 1e-4), ("euler_ancestral", 0.04)])
@pytest.mark.parametrize("step", [3, 7])
def test_a_later_move_equals_an_update_in_place(sampler, tolerance, step):
    sigmas, ancestral = sigmas_of(wan(), 8), sampler != "euler"
    expected, unmoved = (by_hand(sigmas, move, step, ancestral) for move in (MOVE, 0))
    assert distance(run(wan(), sampler=sampler, steps=8, cfg=1.0), unmoved) < 1e-5
    result = run(moving(wan(), MOVE, step), sampler=sampler, steps=8, cfg=1.0)
    assert (result - expected).norm() < tolerance * (expected - unmoved).norm()


@pytest.mark.parametrize("sampler", ["euler", "uni_pc", "heun"])
def test_a_move_reaches_the_second_of_two_samplers(sampler):
    def result(first, noise):
        middle = run(first, noise, sampler=sampler, steps=8, last_step=4)
        return ksample(
            wan(), POSITIVE, NEGATIVE, middle, 8, sampler=sampler, start_step=4, noise=0 * noise
        )

    assert distance(result(moving(wan(), MOVE, 0), NOISE), result(wan(), NOISE + MOVE)) < 1e-5


def test_a_move_survives_predictions_replayed_from_a_cache():
    cached = LazyCacheNode.execute(wan(), 3.0, 0.3, 1.0, False).args[0]
    expected = run(cached, NOISE + MOVE, steps=12)
    assert distance(expected, run(wan(), NOISE + MOVE, steps=12)) > 1e-2
    assert distance(run(moving(cached, MOVE, 0), steps=12), expected) < 1e-4


def test_the_sampler_is_left_as_it_was():
    sampler = comfy.samplers.sampler_object("euler")
    function = sampler.sampler_function
    with pytest.raises(RuntimeError, match="must match"):
        by_guider(moving(wan(), MOVE[..., :3], 0), sampler, NOISE)
    assert sampler.sampler_function is function


def test_a_move_reaches_a_sampler_with_a_loop_of_its_own():
    sampler = pytest.importorskip("comfy_extras.nodes_void").VOID_DDIM()
    expected, unmoved = (by_guider(wan(), sampler, noise) for noise in (NOISE + MOVE, NOISE))
    result = by_guider(moving(wan(), MOVE, 0), sampler, NOISE)
    assert (result - expected).norm() < 1e-3 * (expected - unmoved).norm()
