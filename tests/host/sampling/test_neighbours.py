"""Beside nodes that change the prediction, the attention or the batches."""

import threading

import comfy.ldm.wan.model
import comfy.samplers
import pytest
import torch
from comfy.ldm.modules import attention
from comfy.patcher_extension import WrappersMP
from comfy_extras.nodes_apg import APG
from comfy_extras.nodes_cfg import CFGZeroStar
from comfy_extras.nodes_custom_sampler import Guider_DualCFG
from comfy_extras.nodes_model_advanced import RescaleCFG
from comfy_extras.nodes_slg import SkipLayerGuidanceDiT, SkipLayerGuidanceDiTSimple
from comfy_extras.nodes_torch_compile import TorchCompileModel
from nodes import ConditioningAverage, ConditioningSetMask

from motion_guidance.guidance.perturbation import draw_noise
from motion_guidance.harness.random_wan import random_wan
from motion_guidance.host.sampling.animatediff import GROUP_NORM
from support.family_runs import model_of, sampled
from support.wan_runs import (
    METHODS,
    SEED,
    SHAPE,
    batch_sizes,
    box_guidance,
    boxes,
    distance,
    guider_sample,
    ksample,
    marked,
    motion_cfg,
    plain,
    rows_of,
    sigmas_of,
    start_noise,
    wan,
    watched,
)

NEIGHBOURS = {
    "CFGZeroStar": lambda model: CFGZeroStar.execute(model)[0],
    "APG": lambda model: APG.execute(model, 0.5, 0.1, 0.0)[0],
    "RescaleCFG": lambda model: RescaleCFG().patch(model, 0.7)[0],
    "SkipLayer": lambda model: SkipLayerGuidanceDiT.execute(model, 3.0, 0.0, 1.0, "1")[0],
    "SkipLayerSimple": lambda model: SkipLayerGuidanceDiTSimple.execute(model, 0.0, 1.0, "1")[0],
}
each_neighbour = pytest.mark.parametrize("theirs", NEIGHBOURS.values(), ids=NEIGHBOURS)


def in_boxes(clip, model, method="bias", strength=1.0):
    return box_guidance(model, method, strength, boxes=boxes(marked(clip)))


def everything(clip, model):
    return motion_cfg(in_boxes(clip, model, "gradient"))


def one_step(clip, model, positive=None, negative=None, **options):
    return ksample(model, positive or marked(clip), negative or plain(clip), steps=1, **options)


def first_perturbed(clip):
    """What MotionCFG guides away from at noise level 1."""
    text = marked(clip)[0][0].clone()
    text[:, rows_of(clip, "runs") + rows_of(clip, "jumps")] += 0.5 * draw_noise(512, SEED, 0, 1.0)
    return [[text, {}]]


@each_neighbour
def test_a_neighbour_takes_a_motion_step_for_cfg_against_the_perturbed_prompt(clip, theirs):
    expected = one_step(clip, theirs(wan()), negative=first_perturbed(clip), cfg=7.0)
    assert distance(one_step(clip, motion_cfg(wan())), expected) > 1e-4
    for model in (motion_cfg(theirs(wan())), theirs(motion_cfg(wan()))):
        assert distance(one_step(clip, model), expected) < 1e-5


@each_neighbour
@pytest.mark.parametrize("method", ["bias", "gradient"])
def test_a_neighbour_and_box_guidance_both_act_in_either_order(clip, theirs, method):
    first, second, faint, only_ours, only_theirs = (
        one_step(clip, model)
        for model in (
            in_boxes(clip, theirs(wan()), method),
            theirs(in_boxes(clip, wan(), method)),
            in_boxes(clip, theirs(wan()), method, strength=1e-7),
            in_boxes(clip, wan(), method),
            theirs(wan()),
        )
    )
    assert torch.equal(first, second)
    assert distance(faint, only_theirs) < 1e-5
    assert min(distance(first, only_ours), distance(first, only_theirs)) > 1e-4


def test_skip_layer_guidances_extra_pass_is_biased_too(clip):
    skipping = wan().clone()
    skipping.set_model_patch_replace(lambda args, _: args, "dit", "double_block", 1)
    whole, skipped, both = (
        one_step(clip, in_boxes(clip, model), cfg=1.0)
        for model in (wan(), skipping, NEIGHBOURS["SkipLayer"](wan()))
    )
    assert distance(both, whole + 3 * (whole - skipped)) < 1e-5


@pytest.mark.parametrize("method", ["bias", "gradient"])
def test_box_guidance_reaches_the_positive_of_dual_cfg(clip, method):
    model = in_boxes(clip, wan(), method)
    dual = Guider_DualCFG(model)
    dual.set_conds(marked(clip), plain(clip), plain(clip))
    dual.set_cfg(3.0, 1.0)
    assert distance(guider_sample(dual, sigmas_of(model, 1)), one_step(clip, model)) < 1e-5


def test_motion_cfg_runs_compiled_in_either_order(clip):
    def compiled(model):
        return TorchCompileModel.execute(model, "eager")[0]

    model, was_compiled = random_wan(num_layers=1), torch.zeros(())
    expected = one_step(clip, motion_cfg(model))

    def note(*_):
        was_compiled.add_(torch.compiler.is_compiling())

    model.model.diffusion_model.head.register_forward_hook(note)
    for both in (motion_cfg(compiled(model)), compiled(motion_cfg(model))):
        assert distance(one_step(clip, both), expected) < 1e-5
    assert was_compiled == 2


@pytest.mark.parametrize("backend", ["attention_basic", "attention_split", "attention_sub_quad"])
def test_each_attention_backend_agrees_with_pytorchs(clip, backend, monkeypatch):
    stock, expected = one_step(clip, wan()), one_step(clip, everything(clip, wan()))
    monkeypatch.setattr(comfy.ldm.wan.model, "optimized_attention", getattr(attention, backend))
    assert distance(one_step(clip, everything(clip, wan())) - stock, expected - stock) < 1e-3


def favouring_the_first_half(model):
    """As KJNodes' NAG does: a new cross-attention, which takes that half for the positive."""
    module = model.model.diffusion_model.blocks[0].cross_attn

    def forward(*args, **kwargs):
        first, *rest = type(module).forward(module, *args, **kwargs).chunk(2)
        return torch.cat([2 * first, *rest])

    model = model.clone()
    model.add_object_patch("diffusion_model.blocks.0.cross_attn.forward", forward)
    return model


def test_ltx_runs_a_motion_steps_branches_apart_beside_a_new_text_attention():
    model, sizes = model_of("LTX-Video").clone(), []
    module = model.model.diffusion_model.transformer_blocks[0].attn2

    def forward(x, **kwargs):
        sizes.append(len(x))
        return type(module).forward(module, x, **kwargs)

    model.add_object_patch("diffusion_model.transformer_blocks.0.attn2.forward", forward)
    sampled("LTX-Video", motion_cfg(model), steps=1)
    model.unpatch_model()
    assert sizes == [1, 1]


def test_a_patch_on_half_the_batch_reaches_both_branches_of_a_motion_step(clip):
    theirs = favouring_the_first_half(random_wan(num_layers=1))
    c, perturbed = (
        one_step(clip, theirs, text, cfg=1.0) for text in (marked(clip), first_perturbed(clip))
    )
    assert distance(one_step(clip, motion_cfg(theirs), cfg=1.0), c + 6 * (c - perturbed)) < 1e-5


def attending(model, change):
    """A first cross-attention that hands `change(x, context)` to the stock one."""
    module = model.model.diffusion_model.blocks[0].cross_attn

    def forward(x, context, **kwargs):
        return type(module).forward(module, *change(x, context), **kwargs).expand_as(x)

    model = model.clone()
    model.add_object_patch("diffusion_model.blocks.0.cross_attn.forward", forward)
    return model


@pytest.mark.parametrize(
    ("change", "symptom"),
    [
        (lambda x, text: (x[:1], text[:1]), "a batch of 1 instead of 2"),
        (lambda x, text: (x, torch.cat([text, text[:, :4]], 1)), "516 text tokens instead of 512"),
    ],
    ids=["half the batch", "more keys"],
)
def test_the_bias_refuses_a_cross_attention_on_other_inputs(clip, change, symptom):
    with pytest.raises(RuntimeError, match=f"{symptom}.*Remove that node"):
        one_step(clip, in_boxes(clip, attending(random_wan(num_layers=1), change)))


def test_the_bias_refuses_a_clip_that_is_sampled_in_tiles(clip):
    def in_halves(apply_model, call):
        tiles = call["input"].chunk(2, -1)
        return torch.cat([apply_model(tile, call["timestep"], **call["c"]) for tile in tiles], -1)

    model = wan().clone()
    model.set_model_unet_function_wrapper(in_halves)
    with pytest.raises(RuntimeError, match="sample in tiles"):
        one_step(clip, in_boxes(clip, model))


def test_gradients_refuse_a_self_attention_only_if_it_bypasses_the_hosts(clip):
    stock = random_wan(num_layers=2)
    module = stock.model.diffusion_model.blocks[0].self_attn

    def run(method, forward):
        model = stock.clone()
        model.add_object_patch("diffusion_model.blocks.0.self_attn.forward", forward)
        return one_step(clip, in_boxes(clip, model, method))

    def own_kernel(x, freqs, transformer_options):
        return type(module).forward(module, x.detach(), freqs)

    for method, forward in (("bias", own_kernel), ("gradient", module.forward)):
        assert torch.equal(run(method, forward), one_step(clip, in_boxes(clip, stock, method)))
    with pytest.raises(RuntimeError, match=r"kernel of its own.*`bias`"):
        run("gradient", own_kernel)


def test_a_node_that_forces_its_own_cfg_is_refused(clip, monkeypatch):
    # AnimateDiff-Evolved replaces this function while it samples.
    stock = comfy.samplers.sampling_function

    def at_cfg_1(model, x, timestep, uncond, cond, _, **options):
        return stock(model, x, timestep, uncond, cond, 1.0, **options)

    monkeypatch.setattr(comfy.samplers, "sampling_function", at_cfg_1)
    with pytest.raises(RuntimeError, match="in place of MotionCFG's omega"):
        one_step(clip, motion_cfg(wan()))


@pytest.mark.parametrize(("key", "passes"), [(GROUP_NORM, 2), ("a cache", 1)])
def test_the_gradient_pass_keeps_only_wrappers_that_are_part_of_the_network(clip, key, passes):
    model, traced = wan().clone(), set()

    def note(executor, x, *args, **kwargs):
        traced.add(x.requires_grad)
        return executor(x, *args, **kwargs)

    model.add_wrapper_with_key(WrappersMP.DIFFUSION_MODEL, key, note)
    one_step(clip, in_boxes(clip, model, "gradient"))
    assert len(traced) == passes


def test_gradients_refuse_animatediffs_adapters(clip):
    model = wan().clone()
    model.add_wrapper_with_key(
        WrappersMP.APPLY_MODEL, "ADE_special_model_apply_model", lambda run, *a, **k: run(*a, **k)
    )
    with pytest.raises(ValueError, match="camera adapters"):
        one_step(clip, in_boxes(clip, model, "gradient"))


def test_branches_batched_apart_give_what_one_batch_gives(clip, monkeypatch):
    noise = start_noise((2, *SHAPE[1:]))

    def run():
        model, calls = watched(everything(clip, wan()))
        return one_step(clip, model, latent=0 * noise, noise=noise), batch_sizes(calls)

    together, sizes = run()
    # The host splits a batch whose estimate does not fit.
    monkeypatch.setattr(wan().model, "memory_usage_factor", 1e12)
    apart, split_sizes = run()
    assert (sizes, split_sizes) == ([4], [2, 2])
    assert distance(apart, together) < 1e-5


@pytest.mark.new_host("there is no multi-GPU sampling")
def test_the_hosts_device_threads_give_what_one_device_gives(clip):
    model = random_wan(num_layers=2)
    expected = ksample(everything(clip, model), marked(clip), plain(clip), steps=3)
    model.cached_patcher_init = (lambda: random_wan(num_layers=2), ())
    second = model.deepclone_multigpu(torch.device("cpu", 1))
    second.is_multigpu_base_clone = True
    model.set_additional_models("multigpu", [second])
    workers = set()

    def note(executor, *args, **kwargs):
        workers.add((threading.get_ident(), executor.class_obj))
        return executor(*args, **kwargs)

    model.add_wrapper(WrappersMP.DIFFUSION_MODEL, note)
    result = ksample(everything(clip, model), marked(clip), plain(clip), steps=3)
    assert [len(set(kind)) for kind in zip(*workers, strict=True)] == [2, 2]
    assert distance(result, expected) < 1e-5


def test_arguments_that_a_later_host_adds_are_passed_on(clip):
    arrived = []

    def adding(executor, *args, **kwargs):
        return executor(*args, **kwargs, novelty=1)

    def by_keyword(executor, x, timestep, model_options, seed):
        return executor(x, timestep, model_options=model_options, seed=seed)

    model, network = wan().clone(), wan().model.diffusion_model
    model.add_wrapper(WrappersMP.DIFFUSION_MODEL, adding)
    model.add_wrapper(WrappersMP.PREDICT_NOISE, by_keyword)

    def forward_orig(*args, **kwargs):
        arrived.append(kwargs.get("novelty"))
        return type(network).forward_orig(network, *args, **kwargs)

    expected = one_step(clip, motion_cfg(in_boxes(clip, wan())))
    model.add_object_patch("diffusion_model.forward_orig", forward_orig)
    assert torch.equal(one_step(clip, motion_cfg(in_boxes(clip, model))), expected)
    assert arrived == [1]


def halves(left, right):
    mask = torch.zeros(1, *SHAPE[2:])
    mask[..., :4] = 1
    return [
        ConditioningSetMask().append(conditioning, half, "default", 1.0)[0][0]
        for conditioning, half in ((left, mask), (right, 1 - mask))
    ]


@pytest.mark.parametrize("method", ["motion", "bias"])
def test_a_masked_prompt_is_guided_only_inside_its_mask(clip, method):
    model = motion_cfg(wan()) if method == "motion" else in_boxes(clip, wan())
    both = one_step(clip, model, halves(marked(clip), plain(clip, "fog")), cfg=1.0)
    inside, outside = (
        one_step(clip, model, cfg=1.0),
        one_step(clip, wan(), plain(clip, "fog"), cfg=1.0),
    )
    assert distance(both, torch.cat([inside[..., :4], outside[..., 4:]], -1)) < 1e-5


def test_a_masked_prompt_moves_the_latent_as_the_unmasked_one(clip):
    model = in_boxes(clip, wan(), "gradient")
    masked = one_step(clip, model, halves(marked(clip), plain(clip, "fog")))
    assert distance(masked[..., :4], one_step(clip, model)[..., :4]) < 1e-5


@pytest.mark.parametrize("method", METHODS)
def test_an_average_that_keeps_the_whole_prompt_is_guided_as_the_prompt(clip, method):
    average = ConditioningAverage().addWeighted(marked(clip), plain(clip), 1.0)[0]
    model = motion_cfg(in_boxes(clip, wan(), method))
    assert torch.equal(one_step(clip, model, average), one_step(clip, model))


@pytest.mark.filterwarnings("ignore:Should have t", "ignore:To copy construct")
@pytest.mark.parametrize("sampler", comfy.samplers.SAMPLER_NAMES)
def test_every_sampler_feels_each_method(clip, sampler):
    def run(model):
        # From level 1, SDE samplers forget their start, and with it the first step's move.
        sigmas = torch.tensor([0.97, 0.9, 0.6, 0.0])
        return ksample(model, marked(clip), plain(clip), sampler=sampler, sigmas=sigmas)

    stock, motion, bias, gradient = map(
        run, (wan(), motion_cfg(wan()), in_boxes(clip, wan()), in_boxes(clip, wan(), "gradient"))
    )
    for on, off in ((motion, stock), (bias, stock), (gradient, bias)):
        assert 1e-5 < distance(on, off) < 1
