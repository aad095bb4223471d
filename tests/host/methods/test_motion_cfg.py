import io

import pytest
import torch
from comfy_extras import nodes_custom_sampler as custom

from motion_guidance.guidance.perturbation import draw_noise
from support.wan_runs import (
    SEED,
    SHAPE,
    batch_sizes,
    distance,
    guider,
    guider_sample,
    in_range,
    ksample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    reports,
    rows_of,
    sigmas_of,
    start_noise,
    velocity,
    wan,
    watched,
    with_picture,
    zeroed,
)


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level("INFO", "motion_guidance")


def motion_rows(clip):
    return rows_of(clip, "runs") + rows_of(clip, "jumps")


def algorithm_1(clip, sigmas, tau, omega, delay=0.0, anchor="positive", cfg_until=1.0):
    """With Euler steps on the bare network, σ_c 0.5 and a standard scale of 3."""
    c, negative = marked(clip)[0][0], plain(clip)[0][0]
    z, total = start_noise(), len(sigmas) - 1
    for step, sigma in enumerate(sigmas[:-1]):
        v = velocity(wan(), z, sigma, c)
        if step >= round((delay + tau) * total, 6):
            v_negative = velocity(wan(), z, sigma, negative)
            v = v_negative + (3 if step < cfg_until * total else 1) * (v - v_negative)
        elif step >= round(delay * total, 6):
            c_pert = c.clone()
            c_pert[:, motion_rows(clip)] += 0.5 * draw_noise(512, SEED, 0, float(sigma))
            v_pert = velocity(wan(), z, sigma, c_pert)
            v = (v if anchor == "positive" else v_pert) + omega * (v - v_pert)
        z = z + (sigmas[step + 1] - sigma) * v
    return wan().model.process_latent_out(z)


def guided(clip, sigmas, **schedule):
    positive = marked(clip)
    made, _ = guider(wan(), positive, plain(clip), perturbed(positive), **schedule)
    return guider_sample(made, sigmas)


@pytest.mark.parametrize(
    "schedule",
    [
        {"tau": 0.2, "omega": 6.0},
        {"tau": 0.25, "omega": 4.0, "anchor": "perturbed"},
        {"tau": 0.2, "omega": 6.0, "delay": 0.2},
        {"tau": 1.0, "omega": 2.0},
        {"tau": 0.2, "omega": 6.0, "cfg_until": 0.5},
        {"tau": 0.3, "omega": 6.0, "cfg_until": 0.0},
    ],
)
def test_the_guider_is_algorithm_1(clip, schedule):
    sigmas = sigmas_of(wan(), 10)
    expected = algorithm_1(clip, sigmas, **schedule)
    assert distance(guided(clip, sigmas, **schedule), expected) < 1e-5
    assert distance(algorithm_1(clip, sigmas, **schedule | {"omega": 5.0}), expected) > 1e-4


@pytest.mark.parametrize(
    ("preset", "tau", "delay"), [("motion", 0.1, 0), ("counting", 0.2, 0), ("cogvideox", 0.1, 0.06)]
)
def test_presets_replace_the_typed_values(clip, preset, tau, delay):
    sigmas = sigmas_of(wan(), 20)
    result = guided(clip, sigmas, tau=0.9, omega=1.0, preset=preset)
    assert distance(result, algorithm_1(clip, sigmas, tau, 6.0, delay)) < 1e-5


@pytest.mark.parametrize("scheduler", ["beta", "karras", "linear_quadratic"])
def test_wired_sigmas_count_steps_on_any_scheduler(clip, scheduler):
    sigmas, positive = sigmas_of(wan(), 10, scheduler), marked(clip)
    made, _ = guider(
        wan(), positive, plain(clip), perturbed(positive), tau=0.3, delay=0.1, sigmas=sigmas
    )
    assert distance(guider_sample(made, sigmas), algorithm_1(clip, sigmas, 0.3, 6.0, 0.1)) < 1e-5


def test_the_guider_its_model_and_the_single_node_are_one_mechanism(clip):
    positive, negative = marked(clip), plain(clip)
    made, model = guider(wan(), positive, negative, perturbed(positive))
    result = guider_sample(made, sigmas_of(wan(), 4))
    assert torch.equal(ksample(model, positive, negative), result)
    assert torch.equal(ksample(motion_cfg(wan()), positive, negative), result)
    assert torch.equal(guider_sample(made, sigmas_of(wan(), 4)), result)


def test_basic_guider_is_cfg_1(clip):
    basic = custom.BasicGuider.execute(motion_cfg(wan()), marked(clip)).args[0]
    expected = ksample(motion_cfg(wan()), marked(clip), plain(clip), cfg=1.0)
    assert torch.equal(guider_sample(basic, sigmas_of(wan(), 4)), expected)


@pytest.mark.parametrize(
    ("cfg", "delay", "expected"),
    [
        (3.0, 0.0, [2, 2, 2, 2]),
        (1.0, 0.0, [2, 1, 1, 1]),
        (3.0, 0.25, [1, 2, 2, 2]),
        (1.0, 0.25, [1, 2, 1, 1]),
    ],
)
def test_a_step_is_one_batch_of_at_most_two(clip, cfg, delay, expected):
    model, calls = watched(wan())
    positive = marked(clip)
    made, _ = guider(model, positive, plain(clip), perturbed(positive), cfg, tau=0.1, delay=delay)
    guider_sample(made, sigmas_of(model, 4))
    assert batch_sizes(calls) == expected


def test_four_steps_at_cfg_1_with_a_zeroed_negative(clip, caplog):
    positive = marked(clip)
    runs = [
        ksample(motion_cfg(wan(), 0.1, tau=0.1), positive, negative, cfg=1.0)
        for negative in (zeroed(positive), plain(clip))
    ]
    assert torch.equal(*runs)
    assert distance(runs[0], ksample(wan(), positive, plain(clip), cfg=1.0)) > 1e-4
    assert "1 of 4 steps guided" in reports(caplog)[0]
    assert "words: runs, jumps" in reports(caplog)[0]


def shifts_seen(clip, variation=0, **options):
    """What was added to the prompt in each call, with every step guided."""
    model, calls = watched(wan())
    positive = marked(clip)
    _, model = guider(model, positive, plain(clip), perturbed(positive, 0.5, variation), tau=1.0)
    ksample(model, positive, plain(clip), **options)
    assert set(batch_sizes(calls)) == {2}
    return torch.stack([(texts - positive[0][0]).sum(0) for _, texts in calls])


def test_each_step_draws_one_fresh_vector_for_the_motion_rows(clip):
    shifts, rows = shifts_seen(clip), motion_rows(clip)
    assert shifts.any(-1).any(0).nonzero().flatten().tolist() == rows
    draws = shifts[:, rows[0]]
    assert torch.allclose(shifts[:, rows], draws[:, None], atol=1e-6)
    assert draws.std() == pytest.approx(0.5, rel=0.05)
    others = [shifts_seen(clip, **other)[:, rows[0]] for other in ({"seed": 8}, {"variation": 1})]
    correlations = torch.cat([draws, *others]).corrcoef().triu(1)
    assert correlations.abs().max() < 0.2


@pytest.mark.parametrize(
    ("sampler", "steps_of_calls"),
    [
        ("dpm_2", [0, 0, 1, 1, 2, 2, 3]),
        ("dpmpp_sde", [0, 0, 1, 1, 2, 2, 3]),
        ("heun", [0, 1, 1, 2, 2, 3, 3]),
        ("uni_pc", [0, 1, 2, 3]),
    ],
)
def test_evaluations_within_a_step_share_its_draw(clip, sampler, steps_of_calls):
    shifts = shifts_seen(clip, sampler=sampler, sigmas=sigmas_of(wan(), 4))
    assert torch.equal(shifts, shifts_seen(clip)[steps_of_calls])


@pytest.mark.parametrize("variant", ["i2v", "i2v 2.2", "vace", "reference"])
def test_the_perturbed_branch_keeps_the_pictures(clip, variant):
    positive, negative, latent = with_picture(variant, marked(clip), plain(clip))

    def run(strength):
        # Perturbed before the picture was added: only its recipe counts.
        _, model = guider(
            wan(variant), positive, negative, perturbed(marked(clip), strength), tau=1.0
        )
        return ksample(model, positive, negative, latent, steps=2)

    positive_alone = ksample(wan(variant), positive, negative, latent, steps=2, cfg=1.0)
    assert distance(run(1e-7), positive_alone) < 1e-5
    assert distance(run(0.5), positive_alone) > 1e-3


def test_every_clip_of_a_batch_is_guided_as_if_alone(clip):
    noise = start_noise((3, *SHAPE[1:]))

    def run(noise):
        return ksample(motion_cfg(wan()), marked(clip), plain(clip), noise * 0, noise=noise)

    assert distance(run(noise), torch.cat([run(one) for one in noise.split(1)])) < 1e-5


def test_a_noise_mask_is_kept(clip):
    latent, mask = start_noise().flip(-1), torch.ones(1, 1, *SHAPE[2:])
    mask[..., :4] = 0
    on, off = (
        ksample(model, marked(clip), plain(clip), latent, noise_mask=mask)
        for model in (motion_cfg(wan()), wan())
    )
    assert distance(on[..., :4], latent[..., :4]) < 1e-5
    assert distance(on[..., 4:], off[..., 4:]) > 1e-3


def test_perturbed_conditioning_is_a_plain_negative_with_one_draw(clip):
    positive = marked(clip)
    before = positive[0][0].clone()
    model, calls = watched(wan())
    ksample(model, positive, perturbed(positive))
    shifts = torch.stack([(texts - before).sum(0) for _, texts in calls])
    assert shifts.any(-1).any(0).nonzero().flatten().tolist() == motion_rows(clip)
    assert (shifts == shifts[0]).all()
    assert not torch.equal(perturbed(positive, variation=1)[0][0], perturbed(positive)[0][0])
    assert torch.equal(positive[0][0], before)


def test_a_saved_perturbed_conditioning_guides_as_before(clip):
    def run(third):
        return guider_sample(
            guider(wan(), marked(clip), plain(clip), third)[0], sigmas_of(wan(), 2)
        )

    file = io.BytesIO()
    torch.save(perturbed(marked(clip)), file)
    file.seek(0)
    assert torch.equal(run(torch.load(file)), run(perturbed(marked(clip))))


def test_of_combined_prompts_only_the_marked_are_perturbed(clip):
    style = plain(clip, "oil painting")
    model, calls = watched(motion_cfg(wan(), tau=1.0))
    ksample(model, marked(clip) + style, plain(clip), steps=1)
    texts = torch.cat([texts for _, texts in calls])
    copies = [
        sum(torch.equal(text, c[0][0][0]) for text in texts)
        for c in (style, marked(clip), plain(clip))
    ]
    assert (len(texts), copies) == (4, [2, 1, 0])


def test_steps_outside_the_prompts_time_range_keep_their_cfg(clip, caplog):
    positive = in_range(plain(clip, "oil painting"), 0, 0.4) + in_range(marked(clip), 0.4, 1)
    early = ksample(motion_cfg(wan(), tau=0.3), positive, plain(clip))
    assert torch.equal(early, ksample(wan(), positive, plain(clip)))
    assert distance(ksample(motion_cfg(wan(), tau=0.6), positive, plain(clip)), early) > 1e-4
    assert "0 steps guided" in reports(caplog)[0]
    assert "time range of the prompt" in reports(caplog)[0]
    assert "1 of 4 steps guided" in reports(caplog)[1]
