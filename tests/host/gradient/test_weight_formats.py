"""Each format gives its model and the fp32 weights that the model should act as."""

from functools import partial

import comfy.model_management
import comfy.ops
import comfy.sd
import pytest
import torch
from comfy.patcher_extension import WrappersMP
from comfy.quant_ops import QuantizedTensor
from comfy_extras.nodes_torch_compile import TorchCompileModel

from motion_guidance.harness.random_wan import random_weights
from motion_guidance.host.scoped import replaced
from support.gradients import Probe, error, guided, probed, reference, sampled, served

FP8 = torch.float8_e4m3fn


def linears(weights):
    return [k.removesuffix(".weight") for k, w in weights.items() if "blocks" in k and w.ndim == 2]


def first_linear(model):
    return model.model.diffusion_model.blocks[0].self_attn.q


def cast(weights, dtype, compute=torch.float32, **options):
    model = served(weights, {"dtype": dtype, **options})
    model.set_model_compute_dtype(compute)
    assert first_linear(model).weight.dtype == dtype
    return model, model.model.diffusion_model.state_dict()


def with_native_fp8(load, *arguments, **options):
    """As `--supports-fp8-compute` does."""
    with replaced(comfy.model_management, SUPPORT_FP8_OPS=True):
        return load(*arguments, **options)


def fast_fp8(weights):
    model, exact = with_native_fp8(cast, weights, FP8, fp8_optimizations=True)
    assert isinstance(first_linear(model), comfy.ops.fp8_ops.Linear)
    return model, exact


def scaled_fp8(weights):
    # ComfyUI 0.3.75 holds every linear layer in fp8, with or without a scale, and its bias too.
    weights = {name: weight.to(FP8).float() for name, weight in weights.items()}
    stored, exact = {**weights, "scaled_fp8": torch.zeros(0, dtype=FP8)}, dict(weights)
    for name in linears(weights):
        scale = weights[f"{name}.weight"].abs().max() / 448
        quantised = (weights[f"{name}.weight"] / scale).to(FP8)
        stored |= {f"{name}.weight": quantised, f"{name}.scale_weight": scale}
        exact[f"{name}.weight"] = quantised.float() * scale
    model = served(stored)
    layer = first_linear(model)
    # ComfyUI 0.3.75 keeps the scale beside the weight.
    assert isinstance(layer.weight, QuantizedTensor) or layer.scale_weight < 1
    return model, exact


def plain(weights):
    return served(weights), weights


def with_lora(model, weights, load=comfy.sd.load_lora_for_models):
    lora, exact = {}, {name: weight.float() for name, weight in weights.items()}
    generator = torch.Generator().manual_seed(2)
    for name in linears(weights):
        up, down = (
            0.2 * torch.randn(size, 4, generator=generator)
            for size in weights[f"{name}.weight"].shape
        )
        lora[f"diffusion_model.{name}.lora_up.weight"] = up
        lora[f"diffusion_model.{name}.lora_down.weight"] = down.T
        exact[f"{name}.weight"] = exact[f"{name}.weight"] + up @ down.T
    with torch.inference_mode():
        return load(model, None, {k: w.clone() for k, w in lora.items()}, 1, 0)[0], exact


def offloaded(model, weights):
    """The host then applies LoRAs in each call, as weight functions."""

    def unloading(executor, patcher, *arguments, **options):
        prepared = executor(patcher, *arguments, **options)
        patcher.partially_unload(torch.device("cpu"), float("inf"))
        assert first_linear(patcher).weight_function
        return prepared

    model.add_wrapper(WrappersMP.PREPARE_SAMPLING, unloading)
    return model, weights


def in_a_reused_buffer(model, weights):
    """On a GPU, each offloaded weight overwrites the last one. The CPU has no such path."""
    buffer = torch.empty(max(weight.numel() for weight in weights.values()))

    def fetch(weight):
        # Through numpy, because the host's copies do not tell autograd of the change either.
        buffer.numpy()[: weight.numel()] = weight.flatten().numpy()
        return buffer[: weight.numel()].view_as(weight)

    for name in weights:
        if name.endswith(".weight"):
            model.add_weight_wrapper(f"diffusion_model.{name}", fetch)
    return model, weights


def unpacked_in_each_call(model, weights):
    """As ComfyUI-GGUF does, which is not on PyPI: 8-bit blocks become a weight in each call."""
    exact = dict(weights)

    def forward(codes, scales, bias, x):
        return torch.nn.functional.linear(x, (codes * scales).flatten(1), bias)

    for name in linears(weights):
        blocks = weights[f"{name}.weight"].unflatten(1, (-1, 32))
        scales = blocks.abs().amax(-1, keepdim=True) / 127
        codes = (blocks / scales).round().to(torch.int8)
        exact[f"{name}.weight"] = (codes * scales).flatten(1)
        patch = partial(forward, codes, scales, weights[f"{name}.bias"])
        model.add_object_patch(f"diffusion_model.{name}.forward", patch)
    return model, exact


def without_attention_backward(model, weights):
    def like_sage(backend, q, k, v, *arguments, mask=None, **options):
        assert mask is None
        return backend(q.detach(), k.detach(), v.detach(), *arguments, **options)

    model.model_options["transformer_options"]["optimized_attention_override"] = like_sage
    return model, weights


EXACT, FP16, BF16, FP8_PRODUCTS = 1e-4, 0.01, 0.08, 0.4
FORMATS = {
    "fp16": (lambda w: cast(w, torch.float16, torch.float16), FP16),
    "bf16": (lambda w: cast(w, torch.bfloat16, torch.bfloat16), BF16),
    "fp8": (lambda w: cast(w, FP8), EXACT),
    "fp8 e5m2": (lambda w: cast(w, torch.float8_e5m2), EXACT),
    "fp8, fp16 compute": (lambda w: cast(w, FP8, torch.float16), FP16),
    "fp8, native matmul": (fast_fp8, EXACT),
    "scaled fp8": (scaled_fp8, EXACT),
    "scaled fp8, native matmul": (lambda w: with_native_fp8(scaled_fp8, w), EXACT),
    "merged LoRA": (lambda w: with_lora(*plain(w)), EXACT),
    "bypass LoRA": (
        lambda w: with_lora(*plain(w), comfy.sd.load_bypass_lora_for_models),
        EXACT,
    ),
    "low-VRAM LoRA": (lambda w: offloaded(*with_lora(*plain(w))), EXACT),
    "low-VRAM LoRA on scaled fp8": (lambda w: offloaded(*with_lora(*scaled_fp8(w))), EXACT),
    "reused buffer": (lambda w: in_a_reused_buffer(*plain(w)), EXACT),
    "unpacked in each call": (lambda w: unpacked_in_each_call(*plain(w)), EXACT),
    "attention without backward": (lambda w: without_attention_backward(*plain(w)), EXACT),
}
NEEDS = {
    "bypass LoRA": pytest.mark.new_host("a LoRA cannot be bypassed"),
    "low-VRAM LoRA on scaled fp8": pytest.mark.new_host("the sum is clipped to fp8 again"),
}
each_format = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=NEEDS.get(name, ())) for name in FORMATS]
)


@pytest.fixture
def weights():
    weights = random_weights()
    # Norm weights start at 1, which would hide a mix-up between them.
    generator = torch.Generator().manual_seed(3)
    for name, weight in weights.items():
        if "norm" in name and name.endswith("weight"):
            weight.uniform_(1, 2, generator=generator)
        # The text must matter more than the rounding of fp8 activations does.
        if name.endswith("cross_attn.v.weight"):
            weight *= 8
    return weights


@each_format
def test_gradient_equals_that_of_an_fp32_copy(weights, name):
    build, tolerance = FORMATS[name]
    model, exact = build(weights)
    assert error(probed(model, Probe.gradient), reference(exact, Probe.gradient)) < tolerance


@each_format
def test_both_methods_change_the_samples_as_in_an_fp32_copy(weights, name):
    build, tolerance = FORMATS[name]
    if "native matmul" in name:
        tolerance = FP8_PRODUCTS  # Sampling, unlike the gradient pass, rounds activations to fp8.
    model, exact = build(weights)
    copy = served({name: weight.float() for name, weight in exact.items()})
    stock, expected_stock = sampled(model, steps=2), sampled(copy, steps=2)
    for method in ("bias", "gradient"):
        change = sampled(guided(model, method), steps=2) - stock
        assert error(change, sampled(guided(copy, method), steps=2) - expected_stock) < tolerance
    assert torch.equal(sampled(model, steps=2), stock)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_is_really_computed_in(weights, dtype):
    (model, _), seen = cast(weights, dtype, dtype), set()
    first_linear(model).register_forward_hook(lambda _, __, output: seen.add(output.dtype))
    probed(model, Probe.gradient)
    assert seen == {dtype}


@pytest.mark.parametrize("method", ["bias", "gradient"])
@pytest.mark.parametrize("compile_first", [True, False], ids=["before", "after"])
def test_torch_compile_changes_nothing(method, compile_first):
    def compiled(model):
        return TorchCompileModel.execute(model, "eager")[0]

    model, was_compiled = served(random_weights(num_layers=3)), torch.zeros(())
    expected = sampled(guided(model, method), steps=8, scheduler="exponential")

    def note(*_):
        was_compiled.add_(torch.compiler.is_compiling())

    model.model.diffusion_model.head.register_forward_hook(note)
    both = guided(compiled(model), method) if compile_first else compiled(guided(model, method))
    assert error(sampled(both, steps=8, scheduler="exponential"), expected) < 1e-5
    assert was_compiled


@pytest.mark.parametrize("method", ["bias", "gradient"])
def test_blocks_compiled_in_place_change_nothing(method):
    """Some third-party nodes swap each block for a compiled one."""
    model = served(random_weights())
    expected = sampled(guided(model, method), steps=4, scheduler="exponential")
    for depth, block in enumerate(model.model.diffusion_model.blocks):
        compiled = torch.compile(block, backend="aot_eager")
        model.add_object_patch(f"diffusion_model.blocks.{depth}", compiled)
    assert error(sampled(guided(model, method), steps=4, scheduler="exponential"), expected) < 1e-5
