import pytest
import torch

from support.wan_runs import (
    METHODS,
    SHAPE,
    box_guidance,
    boxes,
    distance,
    in_range,
    ksample,
    marked,
    motion_cfg,
    plain,
    reports,
    start_noise,
    two_stages,
    wan,
    with_picture,
    zeroed,
)


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level("INFO", "motion_guidance")


def guided(clip, method, model=None):
    return box_guidance(model or wan(), method, boxes=boxes(marked(clip)))


@pytest.mark.parametrize("method", METHODS)
def test_it_composes_with_motion_cfg_in_either_order(clip, method):
    first, second, *alone = (
        ksample(model, marked(clip), plain(clip), steps=3)
        for model in (
            motion_cfg(guided(clip, method)),
            guided(clip, method, motion_cfg(wan())),
            guided(clip, method),
            motion_cfg(wan()),
        )
    )
    assert torch.equal(first, second)
    assert all(distance(first, one) > 1e-4 for one in alone)


@pytest.mark.parametrize("method", METHODS)
def test_a_clips_guidance_does_not_depend_on_its_batch(clip, method):
    def run(model, noise):
        return ksample(model, marked(clip), plain(clip), 0 * noise, noise=noise)

    noise, model = start_noise((3, *SHAPE[1:])), guided(clip, method)
    for together, stock, one in zip(run(model, noise), run(wan(), noise), noise, strict=True):
        assert (run(model, one[None])[0] - together).norm() < 1e-2 * (together - stock).norm()


@pytest.mark.parametrize("method", METHODS)
def test_a_split_run_equals_the_whole(clip, method):
    model, conds = guided(clip, method), (marked(clip), plain(clip))
    whole, stock = (ksample(m, *conds, steps=8) for m in (model, wan()))
    assert (two_stages(model, model, *conds, switch=2) - whole).norm() < 1e-2 * (
        whole - stock
    ).norm()


@pytest.mark.parametrize("method", METHODS)
def test_a_sampler_below_the_window_is_stock_and_says_so(clip, method, caplog):
    on, off = (
        ksample(model, marked(clip), plain(clip), start_noise(), sigmas=torch.tensor([0.05, 0.0]))
        for model in (guided(clip, method), wan())
    )
    assert torch.equal(on, off)
    assert "0 steps guided, because" in reports(caplog)[0]


@pytest.mark.parametrize("variant", ["i2v", "vace"])
def test_gradients_move_a_clip_that_has_a_picture(clip, variant):
    positive, _, latent = with_picture(variant, marked(clip), plain(clip))
    on, off = (
        ksample(model, positive, zeroed(positive), latent, steps=1, cfg=1.0)
        for model in (guided(clip, "paper", wan(variant)), wan(variant))
    )
    assert distance(on, off) > 1e-3


@pytest.mark.parametrize("sampler", ["uni_pc", "euler_ancestral"])
def test_gradients_leave_what_a_noise_mask_keeps(clip, sampler):
    latent, mask = start_noise().flip(-1), torch.ones(1, 1, *SHAPE[2:])
    mask[..., :2] = 0
    on, off = (
        ksample(model, marked(clip), plain(clip), latent, noise_mask=mask, sampler=sampler)
        for model in (guided(clip, "paper"), wan())
    )
    assert distance(on[..., :2], off[..., :2]) < 1e-5 < 1e-3 < distance(on, off)


def test_iterations_of_a_step_that_the_sampler_skips_are_made_later(clip, caplog):
    sigmas = torch.tensor([1.0, 0.999, 0.998, 0.95, 0.9, 0.85, 0.8, 0.75, 0.72, 0.0])
    ksample(guided(clip, "paper"), marked(clip), plain(clip), sigmas=sigmas, sampler="dpm_fast")
    assert int(reports(caplog)[0].split(" iterations")[0].split()[-1]) > 30


def test_without_boxes_the_layout_is_an_empty_box_priors(clip):
    planned, wired = (
        ksample(box_guidance(wan(), "bias", boxes=layout), marked(clip), plain(clip))
        for layout in (None, boxes(marked(clip), ""))
    )
    assert torch.equal(planned, wired)


def test_boxes_are_resolved_against_the_samplers_own_prompt(clip, caplog):
    ksample(guided(clip, "bias"), marked(clip, "a cat sleeps while the dog barks"), plain(clip))
    assert "words in boxes: cat, sleeps, dog, barks" in reports(caplog)[0]


@pytest.mark.parametrize("method", METHODS)
def test_combined_prompts_each_get_their_own_boxes(clip, method, caplog):
    positive = (
        marked(clip, "a dog runs") + plain(clip, "oil painting") + marked(clip, "a cat jumps")
    )

    def run(layout):
        model = box_guidance(wan(), method, boxes=boxes(positive, layout))
        return ksample(model, positive, plain(clip), steps=1)

    both = run("dog: 0 0 0.5 1\ncat: 0.5 0 0.5 1")
    assert "words in boxes: dog, runs, cat, jumps" in reports(caplog)[0]
    assert all(distance(both, run(one)) > 1e-5 for one in ("dog: 0 0 0.5 1", "cat: 0.5 0 0.5 1"))


@pytest.mark.parametrize("method", METHODS)
def test_a_prompt_is_guided_only_in_its_time_range(clip, method, caplog):
    def run(model, marked_range, other_range):
        positive = in_range(marked(clip), *marked_range) + in_range(
            plain(clip, "fog"), *other_range
        )
        return ksample(model, positive, plain(clip), sigmas=torch.tensor([1, 0.96, 0.02, 0]))

    early, late = (0, 0.999), (0.99, 1)
    assert distance(run(guided(clip, method), early, late), run(wan(), early, late)) > 1e-4
    assert torch.equal(run(guided(clip, method), late, early), run(wan(), late, early))
    assert "0 steps guided" in reports(caplog)[1]


def test_one_patched_model_serves_several_sizes(clip):
    model = guided(clip, "gradient")
    first, odd, again = (
        ksample(model, marked(clip), plain(clip), torch.zeros(shape), steps=2)
        for shape in (SHAPE, (1, 16, 1, 7, 5), SHAPE)
    )
    assert odd.isfinite().all()
    assert torch.equal(first, again)
