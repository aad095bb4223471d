import pytest
import torch

from motion_guidance.guidance.perturbation import draw_noise
from motion_guidance.harness.random_families import TEXT_WIDTH, TINY
from motion_guidance.host.methods import motion_cfg as host
from support.family_runs import ROW, model_of, prompts, sampled
from support.wan_runs import guider, motion_cfg, perturbed


@pytest.mark.parametrize("name", TINY)
def test_a_guided_step_is_cfg_against_the_prompt_with_noise_on_its_verbs(name):
    model, (positive, negative) = model_of(name), prompts(name)
    level = float(model.model.model_sampling.sigma_max)
    one_step = {"sigmas": torch.tensor([level, 0.0])}
    _, guided = guider(model, positive, negative, perturbed(positive), no_delay=True)

    ((embedding, extras),) = positive
    noisy = embedding.clone()
    noisy[:, [ROW["runs"], ROW["jumps"]]] += 0.5 * draw_noise(TEXT_WIDTH, 0, 0, level)
    expected = sampled(name, model, (positive, [[noisy, extras]]), cfg=7.0, **one_step)
    unguided = sampled(name, model, cfg=1.0, **one_step)
    actual = sampled(name, guided, **one_step)
    assert (actual - expected).norm() < 0.01 * (unguided - expected).norm()


def test_hunyuan_is_guided_without_a_negative():
    name = "HunyuanVideo 1.0"
    guided = motion_cfg(model_of(name))
    without = sampled(name, guided, (prompts(name)[0], []), cfg=1.0)
    assert torch.equal(without, sampled(name, guided, cfg=1.0))
    assert not torch.allclose(without, sampled(name, model_of(name), cfg=1.0))


@pytest.mark.parametrize(
    ("name", "schedule", "report"),
    [
        ("CogVideoX", {}, "after 3 without CFG"),
        ("CogVideoX", {"delay": 0.1}, "after 5 without CFG"),
        ("CogVideoX", {"no_delay": True}, ""),
        ("CogVideoX", {"preset": "cogvideox", "no_delay": True}, ""),
        ("LTX-Video", {}, ""),
    ],
)
def test_the_delay_is_the_familys_unless_one_is_set(name, schedule, report, caplog):
    positive, negative = prompts(name)
    _, model = guider(model_of(name), positive, negative, perturbed(positive), tau=0.1, **schedule)
    with caplog.at_level("INFO", "motion_guidance"):
        sampled(name, model, steps=50, last_step=11)
    (line,) = [message for message in caplog.messages if message.startswith(host.MotionCFG.name)]
    assert "5 of 11 steps guided" in line
    assert report in line if report else "without CFG" not in line
