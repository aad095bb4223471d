"""Motion Amount's mechanism, on random weights. Its effects are tested on the miniatures."""

import pytest
import torch
from comfy.patcher_extension import WrappersMP
from comfy_extras import nodes_custom_sampler as custom

from motion_guidance.harness.random_families import TINY
from motion_guidance.harness.sampling import shifted
from motion_guidance.prompt.camera_moves import camera_moves
from support.family_runs import model_of, prompts, sampled
from support.wan_runs import (
    batch_sizes,
    distance,
    guider_sample,
    ksample,
    marked,
    motion_amount,
    motion_cfg,
    plain,
    reports,
    rows_of,
    sigmas_of,
    two_stages,
    wan,
    watched,
    with_picture,
)

# Large enough for the window to end before the last of four steps.
LATENT = torch.zeros(1, 16, 5, 16, 16)
IN_ORDER = "a dog runs, then it jumps"
each_method = pytest.mark.parametrize("patch", [motion_amount, motion_cfg])


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level("INFO", "motion_guidance")


def changed_tokens(text, positive):
    return (text - positive[0][0][0]).any(-1).nonzero().flatten().tolist()


def test_an_amount_of_zero_is_the_model_itself():
    assert motion_amount(wan(), 0) is wan()


@pytest.mark.parametrize(
    ("amount", "camera", "cfg", "evaluations"),
    [
        (1, "free", 1, 5),
        (3, "locked", 1, 5),
        (-1, "free", 1, 4),
        (0, "locked", 1, 4),
        (3, "free", 3, 8),
    ],
)
def test_four_steps_cost_at_most_one_evaluation_more(clip, amount, camera, cfg, evaluations):
    model, calls = watched(motion_amount(wan(), amount, camera))
    result = ksample(model, marked(clip), plain(clip), cfg=cfg)
    assert sum(batch_sizes(calls)) == evaluations
    assert distance(result, ksample(wan(), marked(clip), plain(clip), cfg=cfg)) > 1e-4


@pytest.mark.parametrize("cfg", [1.0, 3.0])
@pytest.mark.parametrize("switch", [1, 2])
def test_a_split_run_is_guided_as_a_whole_one(clip, cfg, switch):
    model, conds = motion_amount(wan()), (marked(clip), plain(clip))
    whole = ksample(model, *conds, cfg=cfg)
    assert distance(two_stages(model, model, *conds, switch, steps=4, cfg=cfg), whole) < 1e-5


@pytest.mark.parametrize("shift", [3, 5, 8])
def test_at_real_size_the_default_stays_in_the_range_that_the_paper_tested(clip, shift):
    """τ up to 0.2, σ_c from 0.1 to 0.5 on embeddings of umT5's size, and ω up to 6."""
    positive, verbs = marked(clip), rows_of(clip, "runs") + rows_of(clip, "jumps")
    to_wans_size = 0.076 / positive[0][0][:, verbs].square().mean().sqrt()
    sizes, scales = [], []

    def instead_of_the_network(_, model, branches, x, *rest):
        if "motion_guidance_prompt" in branches[1][0]:
            clean, noisy = (branch[0]["model_conds"]["c_crossattn"].cond for branch in branches)
            sizes.append((noisy - clean)[:, verbs].square().mean().sqrt() * to_wans_size)
        return [x, x]

    def note_scale(results):
        scales.append(results["cond_scale"])
        return results["denoised"]

    model = motion_amount(shifted(wan(), shift))
    model.add_wrapper(WrappersMP.CALC_COND_BATCH, instead_of_the_network)
    model.set_model_sampler_post_cfg_function(note_scale)
    latent = torch.zeros(1, 16, 21, 60, 104)
    ksample(model, positive, plain(clip), latent, steps=50, cfg=5.0, last_step=12)
    assert 2 <= len(sizes) <= 0.2 * 50
    assert 0.1 <= min(sizes) <= max(sizes) <= 0.5
    assert scales == [1 + 6] * len(sizes) + [5] * (12 - len(sizes))


@pytest.mark.parametrize("name", TINY)
def test_every_family_feels_more_and_less(name):
    stock = sampled(name, model_of(name), cfg=1.0)
    for amount, camera in ((1, "free"), (-1, "locked")):
        result = sampled(name, motion_amount(model_of(name), amount, camera), cfg=1.0)
        assert 0 < distance(result, stock) < 1


@pytest.mark.parametrize("variant", ["i2v", "i2v 2.2", "vace", "reference"])
def test_the_first_frame_is_not_pushed(clip, variant):
    inputs = with_picture(variant, marked(clip), plain(clip))
    on, off = (
        ksample(m, *inputs, steps=1, cfg=1.0) for m in (motion_amount(wan(variant)), wan(variant))
    )
    assert distance(on[:, :, 0], off[:, :, 0]) < 1e-5 < distance(on, off)


def test_a_guider_with_its_own_branches_gets_the_same_push(clip):
    model, conds = motion_amount(wan()), (marked(clip), plain(clip), plain(clip))
    dual = custom.DualCFGGuider.execute(model, *conds, 1.0, 1.0, "regular").args[0]
    assert (
        distance(guider_sample(dual, sigmas_of(model, 4)), ksample(model, *conds[:2], cfg=1)) < 1e-5
    )


@pytest.mark.new_host("there is no Normalized Attention Guidance node")
@each_method
def test_the_hosts_nag_does_not_cancel_the_push(patch):
    from comfy_extras.nodes_nag import NAGuidance

    name = "HunyuanVideo 1.5"
    models = NAGuidance.execute(model_of(name), 5.0, 0.5, 1.5)[0], model_of(name)
    beside, alone = (sampled(name, patch(model), steps=1, cfg=1.0) for model in models)
    assert distance(beside, alone) < 1e-5


def test_a_prompt_without_a_motion_word_is_guided_for_free_and_told_so(clip, caplog):
    model, calls = watched(motion_amount(wan()))
    conds = marked(clip, "a red apple"), plain(clip)
    assert distance(ksample(model, *conds, cfg=1.0), ksample(wan(), *conds, cfg=1.0)) > 1e-4
    assert batch_sizes(calls) == [1] * 4
    assert "no motion word, so name an action" in reports(caplog)[0]


def test_a_prompt_that_is_marked_for_counting_is_pushed_on_its_verbs(clip, caplog):
    ksample(motion_amount(wan()), marked(clip, "two dogs run", target="count"), plain(clip))
    assert "words: run." in reports(caplog)[0]


@each_method
def test_a_negative_strength_fades_its_word_in_both_branches(clip, patch, caplog):
    positive = marked(clip, words="+runs:-1")
    model, calls = watched(patch(wan()))
    ksample(model, positive, plain(clip), steps=1, cfg=1.0)
    ((_, (against, towards)),) = calls
    assert changed_tokens(towards, positive) == rows_of(clip, "runs")
    assert changed_tokens(against, [[towards[None]]]) == rows_of(clip, "jumps")
    assert "words: jumps; calmed on 1 of 1 steps: runs" in reports(caplog)[0]


@pytest.mark.new_host("there is no MiniMax H3")
def test_h3_takes_two_changed_texts_one_at_a_time():
    name = "MiniMax H3"
    guided = sampled(name, motion_amount(model_of(name)), prompts(name, words="+runs:-1"))
    assert guided.isfinite().all()


@pytest.mark.parametrize("camera_words", [True, False])
def test_a_locked_camera_leaves_the_prompts_move_out_of_every_step(clip, camera_words):
    text = "a dog runs, the camera pans left"
    positive = marked(clip, text, camera_words=camera_words)
    model, calls = watched(motion_amount(wan(), 0, "locked"))
    ksample(model, positive, plain(clip), LATENT, steps=6, cfg=1.0)
    expected = rows_of(clip, "camera pans left", text)
    assert [changed_tokens(texts[0], positive) for _, texts in calls] == [expected] * 6


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("a dog runs left, the camera pans to the right", "camera pans to the right"),
        ("slow zoom in on a cat", "zoom in"),
        ("the camera pans, the dog runs", "camera pans"),
        ("a dog runs towards the camera, static camera", ""),
    ],
)
def test_the_words_of_a_camera_move(prompt, expected):
    assert " ".join(word.text for word in camera_moves(prompt)) == expected


@each_method
def test_ordered_verbs_take_turns_for_no_more_evaluations(clip, patch):
    positive = marked(clip, IN_ORDER)
    model, calls = watched(patch(wan()))
    ksample(model, positive, plain(clip), steps=8)
    assert batch_sizes(calls) == [2] * 8
    first, second = [rows_of(clip, word, IN_ORDER) for word in ("runs", "jumps")]
    expected = [first + second, first, first + second]
    assert [changed_tokens(texts[0], positive) for _, texts in calls[:3]] == expected


@each_method
@pytest.mark.parametrize(("word", "frames"), [("runs", [1, 2]), ("jumps", [2, 3, 4])])
def test_a_verb_is_pushed_in_its_own_frames(clip, patch, word, frames):
    conds = marked(clip, IN_ORDER, words=word), plain(clip)
    on, off = (ksample(model, *conds, LATENT, steps=1, cfg=1.0) for model in (patch(wan()), wan()))
    moved = [frame for frame in range(1, 5) if distance(on[:, :, frame], off[:, :, frame]) > 1e-5]
    assert moved == frames


def test_a_lone_step_goes_to_the_longest_action(clip, caplog):
    conds = marked(clip, "a dog runs. at 0.9 seconds: it jumps"), plain(clip)
    models = motion_amount(wan()), wan()
    on, off = (ksample(model, *conds, LATENT, steps=1, cfg=1.0) for model in models)
    assert all(distance(on[:, :, frame], off[:, :, frame]) > 1e-5 for frame in range(1, 5))
    assert "pushed only in 0% to 85% of the clip" in reports(caplog)[0]


def test_motion_cfg_cannot_share_a_model_with_it():
    for first, second in ((motion_amount, motion_cfg), (motion_cfg, motion_amount)):
        with pytest.raises(ValueError, match="Keep one of the two"):
            second(first(wan()))
