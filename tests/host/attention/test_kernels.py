"""Where the host avoids PyTorch's attention, as on Apple and many AMD cards, we do too."""

from dataclasses import replace
from functools import partial

import comfy.ldm.flux.math
import comfy.ldm.wan.model
import comfy.model_management
import pytest
import torch
import torch.nn.functional as F
from comfy.ldm.modules import attention

from motion_guidance.benchmarks import cost_at_full_size
from motion_guidance.benchmarks.cost_at_full_size import GRADIENT, SIZES, Passes, on_meta
from motion_guidance.benchmarks.full_size import in_full_size_run
from motion_guidance.benchmarks.guided_scene import LAYOUT
from motion_guidance.guidance import chunked_attention, key_bias
from motion_guidance.host.attention.map_pass import MapPass
from motion_guidance.host.methods.box_guidance import prompts_of
from support.family_runs import model_of, sampled
from support.wan_runs import box_guidance, distance


def avoid_pytorchs_attention(monkeypatch):
    monkeypatch.setattr(comfy.model_management, "ENABLE_PYTORCH_ATTENTION", False)
    for module in (attention, comfy.ldm.flux.math, comfy.ldm.wan.model):
        monkeypatch.setattr(module, "optimized_attention", attention.attention_sub_quad)


@pytest.mark.parametrize("mask_shape", [None, (2, 1, 1, 9), (7, 9)])
def test_chunked_attention_and_its_gradient_equal_torchs(mask_shape, monkeypatch):
    monkeypatch.setattr(chunked_attention, "LOGITS_AT_ONCE", 60)
    draw = partial(torch.randn, generator=torch.Generator().manual_seed(0))
    qkv = [draw(2, 3, *shape).requires_grad_() for shape in ((7, 8), (9, 8), (9, 5))]
    mask, slope = mask_shape and draw(mask_shape), draw(2, 3, 7, 5)
    ours, torchs = (
        (output, *torch.autograd.grad(output, qkv, slope))
        for kernel in (chunked_attention.chunked_attention, F.scaled_dot_product_attention)
        for output in [kernel(*qkv, mask)]
    )
    torch.testing.assert_close(ours, torchs)


@pytest.mark.parametrize("name", ["HunyuanVideo 1.5", "LTX-Video"])
def test_guidance_is_the_same_without_pytorchs_attention(name, monkeypatch):
    model = box_guidance(model_of(name), "gradient", boxes=LAYOUT)
    stock, expected = (sampled(name, each, steps=1) for each in (model_of(name), model))
    avoid_pytorchs_attention(monkeypatch)
    assert distance(sampled(name, model, steps=1) - stock, expected - stock) < 0.01


@pytest.mark.new_host("a model cannot be loaded on the meta device")
@pytest.mark.parametrize("name", ["Wan", "HunyuanVideo 1.5"])
def test_nothing_is_tokens_by_tokens_at_full_size(name, monkeypatch):
    avoid_pytorchs_attention(monkeypatch)
    # The meta device has only the fallback, unless the benchmark puts a fused kernel in.
    monkeypatch.setattr(cost_at_full_size, "fused_attention", F.scaled_dot_product_attention)
    # The meta device is slow, so every strip is an eighth of one head's logits.
    tokens = {"Wan": 21 * 30 * 52, "HunyuanVideo 1.5": 31 * 45 * 80}[name]
    monkeypatch.setattr(chunked_attention, "LOGITS_AT_ONCE", tokens**2 // 8)
    monkeypatch.setattr(key_bias, "QUERIES_AT_ONCE", tokens // 8)

    # The host's kernel keeps to the memory that is free, so only ours is in question.
    def within_memory(q, *_, **__):
        return torch.empty_like(q)

    monkeypatch.setattr(attention, "efficient_dot_product_attention", within_memory)
    monkeypatch.setattr(comfy.model_management, "get_free_memory", lambda *_: (2**33, 0))

    def peaks(model, run):
        passes = Passes(model, run)
        (prompt,) = prompts_of(GRADIENT, passes.run)
        maps = partial(MapPass(passes.family, prompt, (0,)).maps, *passes.at)
        meters = passes.step(True, cfg=1.0), passes.measured(maps), passes.iteration(GRADIENT)
        return [meter.largest for meter in meters]

    if name == "Wan":
        wan = on_meta(replace(SIZES["1.3B"], sizes={**SIZES["1.3B"].sizes, "num_layers": 2}))
        largest = cost_at_full_size.in_small_run(partial(peaks, wan))
    else:
        largest = in_full_size_run(name, peaks)
    assert max(largest) < tokens**2 / 2
