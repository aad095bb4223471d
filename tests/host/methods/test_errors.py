import comfy.model_base
import comfy.samplers
import comfy.supported_models
import pytest
import torch
from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrappersMP
from comfy_extras import nodes_custom_sampler as custom
from comfy_extras.nodes_video_model import ConditioningSetAreaPercentageVideo
from nodes import ConditioningAverage

from motion_guidance.nodes.motion.piecewise_schedule import PiecewiseSchedule
from support.wan_runs import (
    box_guidance,
    boxes,
    guider,
    guider_sample,
    ksample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    sigmas_of,
    wan,
    zeroed,
)

PATCHES = {"motion": motion_cfg, "boxes": lambda model: box_guidance(model, "bias")}
each_patch = pytest.mark.parametrize("patch", PATCHES.values(), ids=PATCHES)


def users_of(clip, conditioning):
    """Each way to hand a conditioning to the pack."""
    yield lambda: perturbed(conditioning)
    yield lambda: boxes(conditioning)
    yield lambda: guider(wan(), conditioning, plain(clip), perturbed(marked(clip)))
    yield lambda: guider(wan(), marked(clip), plain(clip), conditioning)
    yield lambda: ksample(motion_cfg(wan()), conditioning, marked(clip))
    yield lambda: ksample(box_guidance(wan(), "bias"), conditioning, marked(clip))


def test_a_conditioning_without_words_is_refused(clip):
    for use in users_of(clip, plain(clip)):
        with pytest.raises(ValueError, match=r"not come from Motion Token Extract.*not swapped"):
            use()


@pytest.mark.parametrize("change", ["zero", "average"])
def test_stale_rows_are_refused(clip, change):
    positive, other = marked(clip), plain(clip)
    changed = {
        "zero": lambda: zeroed(positive),
        "average": lambda: ConditioningAverage().addWeighted(positive, other, 0.9)[0],
    }[change]()
    for use in users_of(clip, changed):
        with pytest.raises(ValueError, match=r"(changed after|not come from) Motion Token Extract"):
            use()


def test_positive_and_perturbed_cannot_be_swapped(clip):
    with pytest.raises(ValueError, match="positive was changed after"):
        guider(wan(), perturbed(marked(clip)), plain(clip), marked(clip))


def test_negative_and_perturbed_cannot_be_swapped(clip):
    for negative in (plain(clip), marked(clip, "blurry"), zeroed(marked(clip))):
        with pytest.raises(ValueError, match="`negative` and `perturbed` are swapped"):
            guider(wan(), marked(clip), perturbed(marked(clip)), negative)


@pytest.mark.parametrize("text", ["a dog runs and a cat sleeps", ""])
def test_perturbed_from_another_prompt_is_refused(clip, text):
    other = marked(clip, text)
    for third in (perturbed(other), other):
        with pytest.raises(ValueError, match=r"another prompt.*same text-encoding node"):
            guider(wan(), marked(clip), plain(clip), third)


def test_the_guiders_model_refuses_another_prompt_in_ksampler(clip):
    _, model = guider(wan(), marked(clip), plain(clip), perturbed(marked(clip)))
    with pytest.raises(ValueError, match="another prompt"):
        ksample(model, marked(clip, "a bird flies"), plain(clip))


def test_joined_recipes_are_refused(clip):
    joined = perturbed(marked(clip), 0.1) + perturbed(marked(clip), 0.2)
    with pytest.raises(ValueError, match="perturb the result once"):
        guider(wan(), marked(clip), plain(clip), joined)


def test_a_typed_word_that_the_prompt_lacks_is_refused(clip):
    with pytest.raises(ValueError, match="swims"):
        marked(clip, words="swims")


def test_a_box_for_a_subject_that_the_samplers_prompt_lacks_is_refused(clip):
    model = box_guidance(wan(), "bias", boxes=boxes(marked(clip)))
    with pytest.raises(ValueError, match="cat"):
        ksample(model, marked(clip, "a dog runs"), plain(clip))


def test_a_pixel_layout_that_misses_its_canvas_is_refused(clip):
    with pytest.raises(ValueError, match="canvas"):
        boxes(marked(clip), "dog: 300 200 150 100")


@pytest.mark.parametrize("sigmas", [[1.0], [0.0, 0.5, 1.0]])
def test_sigmas_that_are_no_run_are_refused(sigmas):
    with pytest.raises(ValueError, match="Connect the scheduler"):
        PiecewiseSchedule.execute(0.1, 6.0, sigmas=torch.tensor(sigmas))


@each_patch
def test_an_unknown_family_is_refused(patch):
    config = comfy.supported_models.SD20({"disable_unet_model_creation": True})
    model = ModelPatcher(
        comfy.model_base.BaseModel(config), torch.device("cpu"), torch.device("cpu")
    )
    with pytest.raises(ValueError, match=r"does not know the model family BaseModel.*Wan"):
        patch(model)


def test_a_wan_with_its_own_order_of_tokens_is_named_and_refused_boxes():
    sizes = {"dim": 64, "num_heads": 2, "num_layers": 1, "ffn_dim": 64}
    with torch.device("meta"):
        speech = comfy.supported_models.WAN22_S2V(sizes).get_model({})
    with pytest.raises(ValueError, match=r"does not support WanModel_S2V.*Motion Amount alone"):
        box_guidance(ModelPatcher(speech, torch.device("cpu"), torch.device("cpu")), "bias")


@each_patch
def test_a_node_chained_twice_is_refused(patch):
    with pytest.raises(ValueError, match="Keep one of the two"):
        patch(patch(wan()))


@each_patch
@pytest.mark.new_host("there is no autoregressive sampler")
def test_an_autoregressive_sampler_is_refused(clip, patch):
    made = custom.BasicGuider.execute(patch(wan()), marked(clip)).args[0]
    with pytest.raises(ValueError, match=r"Sampler AR Video.*Bypass"):
        guider_sample(made, sigmas_of(wan(), 2), "ar_video")


def test_the_guider_refuses_a_model_that_has_motion_cfg(clip):
    with pytest.raises(ValueError, match="already has MotionCFG"):
        guider(motion_cfg(wan()), marked(clip), plain(clip), perturbed(marked(clip)))


@each_patch
def test_a_guided_step_that_another_patch_answers_is_an_error(clip, patch):
    skipping = wan().clone()
    skipping.add_wrapper(WrappersMP.PREDICT_NOISE, lambda _, x, *rest: x / 2)
    with pytest.raises(RuntimeError, match=r"did not reach Motion Guidance.*Remove"):
        ksample(patch(skipping), marked(clip), plain(clip))


def test_a_bias_that_never_meets_a_block_is_an_error(clip):
    skipping = wan().clone()
    for depth in range(2):
        skipping.set_model_patch_replace(lambda args, _: args, "dit", "double_block", depth)
    with pytest.raises(RuntimeError, match=r"did not reach the model.*Remove"):
        ksample(box_guidance(skipping, "bias"), marked(clip), plain(clip))


def test_the_syntax_loss_needs_a_pair(clip):
    model = box_guidance(wan(), "paper", constraints="syntax")
    with pytest.raises(ValueError, match="needs a subject with a verb"):
        ksample(model, marked(clip, "a red apple"), plain(clip))


def test_an_area_is_refused(clip):
    positive = ConditioningSetAreaPercentageVideo().append(marked(clip), 0.5, 0.5, 1, 0, 0, 0, 1)[0]
    with pytest.raises(ValueError, match="Conditioning Set Mask"):
        ksample(box_guidance(wan(), "bias"), positive, plain(clip))
