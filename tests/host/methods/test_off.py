import pytest
import torch

from support.wan_runs import (
    METHODS,
    box_guidance,
    guider,
    guider_sample,
    ksample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    reports,
    sigmas_of,
    wan,
)


@pytest.fixture(scope="module")
def stock(clip):
    """From CLIP Text Encode and an unpatched model."""
    return ksample(wan(), plain(clip, "a dog runs and a cat jumps"), plain(clip))


@pytest.mark.parametrize("setting", ["noise_strength", "omega", "tau"])
def test_motion_cfg_at_zero_is_stock(clip, stock, setting):
    assert torch.equal(ksample(motion_cfg(wan(), **{setting: 0}), marked(clip), plain(clip)), stock)


@pytest.mark.parametrize(
    ("strength", "schedule"),
    [(0.0, {}), (None, {}), (0.5, {"tau": 0}), (0.5, {"omega": 0, "anchor": "perturbed"})],
    ids=["no noise", "bypassed", "tau", "omega"],
)
def test_the_guider_at_zero_is_stock_even_with_a_delay(clip, stock, strength, schedule):
    positive = marked(clip)
    third = positive if strength is None else perturbed(positive, strength)
    made, model = guider(wan(), positive, plain(clip), third, delay=0.3, **schedule)
    assert torch.equal(guider_sample(made, sigmas_of(wan(), 4)), stock)
    assert torch.equal(ksample(model, positive, plain(clip)), stock)


@pytest.mark.parametrize("method", METHODS)
def test_box_guidance_at_zero_is_stock(clip, stock, method):
    assert torch.equal(ksample(box_guidance(wan(), method, 0.0), marked(clip), plain(clip)), stock)


@pytest.mark.parametrize("text", ["a red apple", ""])
def test_a_prompt_without_motion_words_is_stock_and_says_so(clip, caplog, text):
    caplog.set_level("INFO", "motion_guidance")
    positive = marked(clip, text)
    expected = ksample(wan(), positive, plain(clip))
    _, by_guider = guider(wan(), positive, plain(clip), perturbed(positive), delay=0.3)
    for model in (motion_cfg(wan()), by_guider):
        assert torch.equal(ksample(model, positive, plain(clip)), expected)
    assert (
        reports(caplog)
        == ["MotionCFG: 0 steps guided, because the prompt has no word to perturb."] * 2
    )


def test_guided_runs_leave_the_model_and_the_prompt_as_they_were(clip, stock):
    ksample(motion_cfg(box_guidance(wan(), "gradient")), marked(clip), plain(clip))
    assert torch.equal(ksample(wan(), marked(clip), plain(clip)), stock)
