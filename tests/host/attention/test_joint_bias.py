import math
from functools import partial

import pytest
import torch
from comfy.ldm.modules import attention

from motion_guidance.benchmarks.cost_at_full_size import bias_over_stock
from motion_guidance.benchmarks.full_size import FAMILIES, in_full_size_run
from motion_guidance.benchmarks.guided_scene import LAYOUT
from motion_guidance.guidance import key_bias
from motion_guidance.guidance.key_bias import KeyBias, masked_in_chunks
from motion_guidance.host.attention import intercept, kernels
from motion_guidance.host.attention.intercept import TextAttention
from motion_guidance.host.attention.joint_bias import JointBias
from support.family_runs import model_of, sampled
from support.wan_runs import box_guidance, distance

HEADS, TOKENS, WIDTH = 3, 150, 16
KEYS = torch.tensor([0, 2, 3, 7])
JOINT = ["CogVideoX", "HunyuanVideo 1.0", "HunyuanVideo 1.5", "Mochi", "MiniMax H3"]


def scores(q, k):
    return q.double() @ k.double().mT / math.sqrt(q.shape[-1])


def plain(q, k, v, added):
    return ((scores(q, k) + added).softmax(-1) @ v.double()).transpose(1, 2).flatten(2)


def sageattn(q, k, v, return_lse=False, base=math.e, **_):
    """Sage's interface, on plain arithmetic."""
    output = (scores(q, k).softmax(-1) @ v.double()).to(q)
    return (output, (scores(q, k).logsumexp(-1) / math.log(base)).float()) if return_lse else output


def sage_1(q, k, v, **_):
    return sageattn(q, k, v)


def inputs(dtype, is_sink):
    random = torch.Generator().manual_seed(0)
    q, k, v = torch.randn(3, 2, HEADS, TOKENS, WIDTH, generator=random)
    if is_sink:
        # The first key takes all but a thousandth of the attention, and all logits are low.
        q[..., 0], k[..., 0] = 8, -10
        k[:, :, 0, 0] = -4
    values = torch.rand(TOKENS, 2, generator=random) * 16 - 12
    shares = torch.tensor([[1, 1, 0.5, 0], [0, 0, 0.5, 1]])
    return q.to(dtype), k.to(dtype), v.to(dtype), KeyBias(KEYS, shares, values, spare=80)


@pytest.mark.parametrize("is_sink", [False, True], ids=["spread", "sink"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize(
    ("backend", "library", "attentions"),
    [
        ("attention_pytorch", None, 1),
        ("attention_sage", sageattn, 1),
        ("attention_sage", partial(sageattn, base=2), 1.5),
        ("attention_sage", sage_1, 1.5),
        ("attention_sub_quad", None, 1),
    ],
    ids=["fused", "sage", "a wrong log-sum-exp", "no log-sum-exp", "as a mask"],
)
@torch.inference_mode()
def test_each_way_equals_plain_biased_attention(
    backend, library, attentions, dtype, is_sink, monkeypatch
):
    monkeypatch.setattr(attention, "sageattn", library, raising=False)
    monkeypatch.setattr(key_bias, "QUERIES_AT_ONCE", 64)
    q, k, v, bias = inputs(dtype, is_sink)
    before, mask, seen = (k.clone(), v.clone()), None, []
    added = torch.zeros(2, 1, TOKENS, TOKENS)
    added[1, 0, :, KEYS] = bias.values @ bias.shares
    if not library:
        mask = torch.zeros(2, 1, 1, TOKENS, dtype=dtype)
        mask[..., 3], mask[..., 10:20] = -1, -1e4
        added = added + mask

    def counting(kernel, q, *args, **kwargs):
        seen.append(q.shape)
        return kernel(q, *args, **kwargs)

    call = TextAttention(None, range(2), q, k, v, mask, getattr(attention, backend), counting, {})
    if backend in kernels.MASK_KERNELS:
        stock, biased = call.of(range(1)), call.of(range(1, 2))
        masked = masked_in_chunks(call.stock, biased.q, biased.k, biased.v, biased.mask, bias)
        output = torch.cat([stock.as_stock(), masked])
    else:
        output = JointBias().attend(call, {range(1, 2): bias})
    # An unfused kernel rounds its logits, which are large beside a sink.
    roundings = 16 if dtype == torch.float32 or backend in kernels.MASK_KERNELS else 2
    assert distance(output[1], plain(q, k, v, added)[1]) < roundings * torch.finfo(dtype).eps
    assert {shape[-1] for shape in seen} == {WIDTH}
    assert sum(map(math.prod, seen)) == attentions * q.numel()
    assert torch.equal(output[:1], call.of(range(1)).as_stock())
    assert all(map(torch.equal, before, (k, v)))


@pytest.mark.parametrize("name", JOINT)
def test_a_family_is_biased_alike_by_correction_and_by_mask(name, monkeypatch):
    stock, model = sampled(name, model_of(name)), box_guidance(model_of(name), "bias", boxes=LAYOUT)
    corrected = sampled(name, model)
    monkeypatch.setattr(kernels, "MASK_KERNELS", ("attention_pytorch",))
    assert distance(corrected - stock, sampled(name, model) - stock) < 5e-3


def test_another_nodes_kernel_gets_the_calls_that_it_gets_in_stock_sampling():
    def shapes_seen(model):
        def override(backend, q, k, v, heads, *args, **kwargs):
            seen.append((q.numel(), k.numel(), v.numel(), heads, kwargs.get("mask")))
            return backend(q, k, v, heads, *args, **kwargs)

        seen, model = [], model.clone()
        model.model_options["transformer_options"][intercept.OVERRIDE] = override
        sampled("HunyuanVideo 1.5", model, steps=1)
        return seen

    stock = model_of("HunyuanVideo 1.5")
    assert shapes_seen(box_guidance(stock, "bias", boxes=LAYOUT)) == shapes_seen(stock)


@pytest.mark.new_host("a model cannot be loaded on the meta device")
@pytest.mark.parametrize("name", FAMILIES)
def test_the_bias_is_free_at_full_size(name):
    operations, peak = in_full_size_run(name, bias_over_stock)
    assert 0.95 < operations < 1.05
    assert peak < 1.05
