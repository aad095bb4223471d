import re
from dataclasses import replace
from types import SimpleNamespace

import comfy.model_management
import comfy.ops
import comfy.sample
import comfy.samplers
import pytest
import torch

from motion_guidance.benchmarks.cost_at_full_size import (
    GRADIENT,
    LATENT,
    SIZES,
    TEXT_WIDTH,
    Passes,
    in_small_run,
    on_meta,
)
from motion_guidance.benchmarks.guided_scene import in_sampler, random_prompt
from motion_guidance.benchmarks.meter import Meter
from motion_guidance.guidance.maps import fold_padding
from motion_guidance.harness.random_wan import random_wan, random_weights
from motion_guidance.host.attention import map_pass
from motion_guidance.host.families import family_of
from motion_guidance.host.families.wan import Wan
from motion_guidance.host.gradient.memory import MARGIN, backward_bytes, is_short_of_memory
from support.gradients import SHAPE, Probe, error, guided, probed, reference, sampled, served


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(1))


START = {"concat_latent_image": noise(*SHAPE)}
VISION = {"clip_vision_output": SimpleNamespace(penultimate_hidden_states=noise(1, 257, 1280))}
VACE = {"vace_frames": [noise(1, 32, 2, 8, 8), -noise(1, 32, 2, 8, 8)], "vace_strength": [1, 0.5]}
CASES = {
    "t2v": ("t2v", {}),
    "i2v with CLIP vision": ("i2v", {"extras": START | VISION}),
    "i2v without CLIP vision": ("i2v", {"extras": START}),
    "i2v 2.2": ("i2v 2.2", {"extras": START}),
    "5b": ("5b", {"shape": (1, 48, 2, 8, 8)}),
    "5b, a timestep for each frame": (
        "5b",
        {"shape": (1, 48, 2, 8, 8), "mask": torch.arange(2.0).view(1, 1, 2, 1, 1)},
    ),
    "reference tokens": ("reference", {"extras": {"reference_latents": [noise(1, 16, 1, 8, 8)]}}),
    "vace": ("vace", {"extras": VACE, "depths": (1, 2, 3)}),
    "odd and not square": ("t2v", {"shape": (1, 16, 3, 7, 11)}),
    "batch": ("t2v", {"shape": (3, 16, 2, 8, 8)}),
    "first block": ("t2v", {"depths": (0,)}),
    "every block": ("t2v", {"depths": range(4)}),
    "checkpoints off the device": ("t2v", {"off_device": True}),
    "vace, checkpoints off the device": ("vace", {"extras": VACE, "off_device": True}),
}
cases = pytest.mark.parametrize(("variant", "options"), CASES.values(), ids=CASES)


@pytest.fixture
def model():
    return served(random_weights())


def in_fp16(weights, **sizes):
    model = served(weights, {"dtype": torch.float16}, **sizes)
    model.set_model_compute_dtype(torch.float16)
    return model


def rounded(weights):
    return {name: weight.half() for name, weight in weights.items()}


@cases
def test_maps_and_gradient_equal_the_straightforward_ones(variant, options):
    def both(probe):
        return probe.maps(), probe.gradient()

    weights = random_weights(variant)
    maps, gradient = probed(served(weights), both, **options)
    expected_maps, expected_gradient = reference(weights, both, **options)
    torch.testing.assert_close(maps, expected_maps, rtol=1e-4, atol=0)
    assert max(map(error, gradient, expected_gradient)) < 1e-4


@cases
def test_gradient_equals_finite_differences(variant, options):
    def slopes(probe):
        gradient = probe.gradient()
        step = 0.2 * gradient / gradient.norm()
        up, down = (probe.loss_of(probe.maps(s).mean(0)).sum() for s in (step, -step))
        return float((gradient * step).sum()), float(up - down) / 2

    predicted, measured = probed(served(random_weights(variant)), slopes, **options)
    assert predicted == pytest.approx(measured, rel=0.005)


def test_a_text_without_padding_is_not_folded():
    assert torch.equal(fold_padding(noise(1, 515, 4)), torch.zeros(515))


def test_the_pass_stops_at_the_last_guided_block(model):
    ran = set()
    for depth, block in enumerate(model.model.diffusion_model.blocks):
        block.self_attn.register_forward_hook(lambda *_, depth=depth: ran.add(depth))
    probed(model, Probe.gradient, depths=(1,))
    assert ran == {0, 1}


def test_a_clip_without_loss_has_no_gradient_and_leaves_the_other_alone(model):
    def with_and_without(probe):
        whole, loss_of = probe.gradient(), probe.loss_of
        probe.loss_of = lambda maps: loss_of(maps) * torch.tensor([0, 1])
        return whole, probe.gradient()

    whole, partial = probed(model, with_and_without, shape=(2, *SHAPE[1:]))
    assert not partial[0].any()
    assert error(partial[1], whole[1]) < 1e-5


def test_fp16_at_real_size_underflows_without_the_loss_scaling(monkeypatch):
    attention = comfy.ops.scaled_dot_product_attention

    def accumulating_in_fp32(q, k, v, attn_mask, **options):
        """As GPU kernels do. The CPU's fp16 kernel takes minutes at this size."""
        return attention(q.float(), k.float(), v.float(), attn_mask, **options).to(q.dtype)

    def unscaled(loss, maps, z, peak):
        return torch.autograd.grad(loss.sum(), z)[0]

    def gradient(probe):
        # The one head here gets the share of the loss that each has in 15 blocks of Wan 1.3B.
        whole = probe.loss_of
        probe.loss_of = lambda maps: whole(maps) / (15 * 12)
        return probe.gradient()

    monkeypatch.setattr(comfy.ops, "scaled_dot_product_attention", accumulating_in_fp32)
    sizes = {"dim": 16, "num_heads": 1, "num_layers": 1, "ffn_dim": 16}
    real_size = {"shape": (1, 16, 21, 60, 104), "depths": (0,)}
    weights = rounded(random_weights(**sizes))
    expected = reference(weights, gradient, sizes, **real_size)
    model = in_fp16(weights, **sizes)
    scaled = error(probed(model, gradient, **real_size), expected)
    monkeypatch.setattr(map_pass, "scaled_gradient", unscaled)
    plain = error(probed(model, gradient, **real_size), expected)
    assert scaled < 0.01
    assert plain > 0.5


def test_an_overflow_in_the_backward_pass_is_retried_at_a_smaller_scale():
    weights = random_weights()
    # With tiny activations, the first norm multiplies the gradient a thousandfold.
    for name in weights:
        if name.startswith(("patch_embedding", "blocks.0.self_attn.o")):
            weights[name] /= 1000
    weights["blocks.0.cross_attn.norm_q.weight"] *= 8
    weights["blocks.0.cross_attn.norm_k.weight"] *= 8
    weights = rounded(weights)
    model, passes = in_fp16(weights), []
    model.model.diffusion_model.patch_embedding.register_forward_hook(lambda *_: passes.append(1))
    gradient = probed(model, Probe.gradient, depths=(0,))
    assert len(passes) > 1
    assert error(gradient, reference(weights, Probe.gradient, depths=(0,))) < 0.05


def test_a_loss_that_is_not_finite_is_an_error():
    weights = random_weights()
    weights["patch_embedding.weight"] *= 1e6
    with pytest.raises(FloatingPointError, match="bf16"):
        sampled(guided(in_fp16(weights), "gradient"))


def test_a_gradient_that_is_not_finite_is_an_error(model):
    def poison(_, __, output):
        if output.requires_grad:
            output.register_hook(lambda slope: slope * torch.nan)

    model.model.diffusion_model.patch_embedding.register_forward_hook(poison)
    with pytest.raises(FloatingPointError, match="not finite"):
        sampled(guided(model, "paper"))


def test_the_memory_manager_is_told_what_the_pass_needs(model, monkeypatch):
    load, asked = comfy.model_management.load_models_gpu, []

    def listening(models, **options):
        asked.append((options["memory_required"], options["minimum_memory_required"]))
        load(models, **options)

    monkeypatch.setattr(comfy.model_management, "load_models_gpu", listening)
    # The host's formula for the CPU's attention asks for more than any backward pass.
    monkeypatch.setattr(comfy.model_management, "pytorch_attention_flash_attention", lambda: True)
    for each in (guided(model, "gradient"), guided(model, "bias"), model):
        sampled(each, steps=1)
    gradient, bias, stock = asked
    assert min(gradient) >= backward_bytes(family_of(model.model), torch.Size(SHAPE)) > max(stock)
    assert bias == stock


def shallow(name, variant="t2v"):
    """With the checkpoints off the device, the peak does not depend on the depth."""
    size = SIZES[name]
    return on_meta(replace(size, sizes={**size.sizes, "num_layers": 6}), variant)


def test_the_meter_counts_products_and_live_tensors():
    x = torch.empty(10, 10, device="meta")
    with Meter() as meter:
        kept = (x @ x @ x @ x).T.cpu()
    assert meter.operations == 3 * 2 * 10**3
    assert meter.peak == {"meta": 2 * x.nbytes, "cpu": kept.nbytes}
    assert meter.live["meta"] == 0


@pytest.mark.new_host("a model cannot be loaded on the meta device")
@pytest.mark.parametrize("name", SIZES)
def test_the_peak_at_full_size_stays_near_that_of_stock_sampling(name):
    large = shallow(name)

    def peaks(run):
        passes = Passes(large, run)
        meters = passes.step(False), passes.step(True), passes.iteration(GRADIENT, off_device=True)
        return [meter.peak["meta"] for meter in meters]

    stock, bias, gradient = in_small_run(peaks)
    assert bias < 1.05 * stock
    assert gradient < 1.5 * stock


@pytest.mark.new_host("a model cannot be loaded on the meta device")
@pytest.mark.parametrize("variant", ["t2v", "i2v", "vace", "5b"])
def test_the_estimate_agrees_with_the_peak_at_full_size(variant):
    large = shallow("14B", variant)

    def peak_and_estimate(run):
        passes = Passes(large, run)
        if mask := run.positive[0]["model_conds"].get("denoise_mask"):
            mask.cond = mask.cond.to("meta")
        peak = passes.iteration(GRADIENT, off_device=True).peak["meta"]
        return peak, backward_bytes(passes.family, run.noise.shape)

    latent = torch.zeros(1, 48 if variant == "5b" else 16, *LATENT[2:])
    prompt = random_prompt(TEXT_WIDTH, **VISION if variant == "i2v" else {})
    options = {"noise_mask": torch.ones(1, 1, *LATENT[2:])} if variant == "5b" else {}
    peak, estimate = in_sampler(random_wan(variant), prompt, latent, peak_and_estimate, **options)
    assert estimate / MARGIN == pytest.approx(peak, rel=0.03)


def test_checkpoints_leave_the_device_when_memory_is_short(model, monkeypatch):
    def is_short(run, free):
        monkeypatch.setattr(comfy.model_management, "get_free_memory", lambda _: free)
        return is_short_of_memory(run, family_of(run.model), range(4))

    def answers(run):
        needed = backward_bytes(family_of(run.model), run.noise.shape)
        loaded = [is_short(run, needed), is_short(run, 2 * needed)]
        # With dynamic VRAM the weights arrive later, so the free memory is not all ours.
        run.guider.model_patcher.partially_unload(torch.device("cpu"), float("inf"))
        return [*loaded, is_short(run, 2 * needed)]

    assert in_sampler(model, random_prompt(), torch.zeros(SHAPE), answers) == [True, False, True]


def test_a_pass_that_cannot_fit_is_refused_before_the_first_step_with_both_figures(monkeypatch):
    model, calls = random_wan(), []
    model.model.diffusion_model.patch_embedding.register_forward_hook(lambda *_: calls.append(1))
    monkeypatch.setattr(Wan, "backward_elements", lambda *_: 21 * 2**30 // 4)
    monkeypatch.setattr(comfy.model_management, "get_total_memory", lambda _: 24 * 2**30)
    monkeypatch.setattr(comfy.model_management, "get_free_memory", lambda *_: 11 * 2**30)
    with pytest.raises(ValueError, match=r"need 21\.0 GiB.* room for 11\.0 GiB.*`bias`"):
        sampled(guided(model, "gradient"))
    assert not calls
    # A later stage takes no gradient, so it needs no room for one.
    sampled(guided(model, "gradient"), sigmas=torch.tensor([0.1, 0]), latent=noise(*SHAPE))
    monkeypatch.setattr(comfy.model_management, "get_free_memory", lambda *_: 22 * 2**30)
    assert sampled(guided(model, "gradient"), steps=1).isfinite().all()


@pytest.mark.parametrize("method", ["gradient", "paper"])
@pytest.mark.parametrize("sides", [(2, 2, 16), (2, 16, 2), (1, 2, 16), (1, 2, 2)])
def test_a_grid_one_token_across_is_guided(model, method, sides, caplog):
    with caplog.at_level("INFO", "motion_guidance"):
        result = sampled(guided(model, method), steps=1, latent=torch.zeros(1, 16, *sides))
    assert result.isfinite().all()
    assert "moved the latent" in caplog.text
    assert "nan" not in caplog.text


@pytest.mark.parametrize("method", ["gradient", "paper"])
def test_a_latent_of_zeros_is_moved_by_a_number(model, method, caplog):
    with caplog.at_level("INFO", "motion_guidance"):
        assert sampled(guided(model, method), steps=1, noise=torch.zeros(SHAPE)).isfinite().all()
    assert re.search(r"moved the latent by \d", caplog.text)


class CublasLinear(torch.nn.Linear):
    """Named as the layer of `--fast cublas_ops`, whose kernel autograd does not see."""

    def forward(self, x):
        return torch.nn.functional.linear(x.detach(), self.weight, self.bias)

    forward_comfy_cast_weights = forward


def test_cublas_layers_are_differentiated_as_ordinary_ones(model):
    expected = probed(model, Probe.gradient)
    for layer in model.model.diffusion_model.blocks.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.__class__ = type("Linear", (CublasLinear, type(layer)), {})
    assert error(probed(model, Probe.gradient), expected) < 1e-5


def out_of_memory():
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB.")


def out_of_memory_in_the_driver():
    raise torch.AcceleratorError("CUDA error: out of memory")


def cancel():
    comfy.model_management.interrupt_current_processing()


FAILURES = [
    pytest.param(lambda: torch.ones(2).view(3), RuntimeError, "^shape", id="error"),
    pytest.param(out_of_memory, torch.OutOfMemoryError, "`bias`", id="out of memory"),
    pytest.param(
        out_of_memory_in_the_driver,
        torch.OutOfMemoryError,
        "`bias`",
        id="out of memory in the driver",
        marks=pytest.mark.new_host("only torch's own error counts as out of memory"),
    ),
    pytest.param(cancel, comfy.model_management.InterruptProcessingException, None, id="cancel"),
]


@pytest.mark.parametrize("in_backward", [False, True], ids=["forward", "backward"])
@pytest.mark.parametrize(("fail", "raised", "message"), FAILURES)
def test_a_failure_leaves_nothing_behind(model, fail, raised, message, in_backward):
    network, sampler = model.model.diffusion_model, comfy.samplers.sampler_object("euler")

    def run(model):
        start, sigmas = noise(*SHAPE), torch.tensor([1, 0.9, 0.5, 0])
        with torch.inference_mode():
            arguments = (start, 3, sampler, sigmas, *random_prompt(), torch.zeros(SHAPE))
            return comfy.sample.sample_custom(model, *arguments, disable_pbar=True)

    def shared_state():
        return (
            getattr(comfy.model_management, "in_training", None),
            comfy.ops.fp8_linear,
            sampler.sampler_function,
            [sorted(vars(module)) for module in network.modules()],
            "memory_required" in vars(model.model),
            torch.is_grad_enabled(),
            torch.is_inference_mode_enabled(),
            torch.overrides.has_torch_function((torch.zeros(()),)),
        )

    def failing(module, inputs):
        # A checkpointed block's input is traced only when the backward pass runs it again.
        in_gradient = getattr(comfy.model_management, "in_training", False)
        if in_gradient and inputs[0].requires_grad == in_backward:
            fail()

    stock, steered = run(model), run(guided(model, "gradient"))
    before = shared_state()
    hook = network.blocks[0].cross_attn.register_forward_pre_hook(failing)
    with hook, pytest.raises(raised, match=message):
        run(guided(model, "gradient"))
    assert shared_state() == before
    assert torch.equal(run(model), stock)
    assert torch.equal(run(guided(model, "gradient")), steered)


def test_a_skipped_block_is_an_error(model):
    model.set_model_patch_replace(lambda inputs, _: inputs, "dit", "double_block", 1)
    with pytest.raises(RuntimeError, match="1 of 2 blocks"):
        probed(model, Probe.gradient)


def test_a_replaced_cross_attention_is_an_error(model):
    model.add_object_patch("diffusion_model.blocks.0.cross_attn.forward", lambda x, *_, **__: x)
    with pytest.raises(RuntimeError, match="replaced its cross-attention"):
        probed(model, Probe.gradient)
