"""Boxes beside Normalized Attention Guidance, which attends to a negative inside every block."""

from functools import partial

import pytest
import torch
from comfy.ldm.modules.attention import optimized_attention

from motion_guidance.harness.random_wan import random_wan
from support.wan_runs import (
    SHAPE,
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    plain,
    with_picture,
)


def nag_forward(layer, negative, scale, x, context, context_img_len=None, transformer_options=None):
    """The calls of KJNodes' WanVideoNAG: any picture, then each half of the batch in turn."""

    def attend(q, text, k=layer.k, norm=layer.norm_k, v=layer.v):
        return optimized_attention(
            q,
            norm(k(text)),
            v(text),
            heads=layer.num_heads,
            transformer_options=transformer_options,
        )

    def queries(x):
        return layer.norm_q(layer.q(x))

    picture = 0
    if hasattr(layer, "k_img"):
        image, context = context[:, :context_img_len], context[:, context_img_len:]
        picture = attend(queries(x), image, layer.k_img, layer.norm_k_img, layer.v_img)
    (q, text), *rest = zip(map(queries, x.chunk(2)), context.chunk(2), strict=True)
    wanted = attend(q, text)
    pushed = wanted + scale * (wanted - attend(q, negative))
    pushed.mul_(wanted.norm(dim=-1, keepdim=True) / pushed.norm(dim=-1, keepdim=True))
    return layer.o(torch.cat([pushed, *(attend(*half) for half in rest)]) + picture)


def with_nag(model, scale):
    model, network = model.clone(), model.model.diffusion_model
    negative = torch.randn(1, 512, network.dim, generator=torch.Generator().manual_seed(0))
    for i, block in enumerate(network.blocks):
        forward = partial(nag_forward, block.cross_attn, negative, scale)
        model.add_object_patch(f"diffusion_model.blocks.{i}.cross_attn.forward", forward)
    return model


@pytest.mark.parametrize(
    ("variant", "method", "cfg", "clips"),
    [
        ("t2v", "bias", 1.0, 1),
        ("t2v", "bias", 3.0, 1),
        ("i2v", "bias", 1.0, 1),
        ("i2v", "bias", 3.0, 1),
        ("t2v", "gradient", 1.0, 1),
        ("t2v", "gradient", 1.0, 2),
    ],
)
def test_both_act_and_an_idle_nag_changes_nothing(clip, variant, method, cfg, clips):
    stock, inputs = random_wan(variant, num_layers=2), (marked(clip), plain(clip))
    latent = torch.zeros(clips, *SHAPE[1:])
    inputs = (*inputs, latent) if variant == "t2v" else with_picture(variant, *inputs)

    def run(model, strength):
        guided = box_guidance(model, method, strength, boxes=boxes(inputs[0]))
        return ksample(guided, *inputs, steps=1, cfg=cfg)

    neither, ours = run(stock, 0), run(stock, 1)
    assert distance(run(with_nag(stock, 0), 1) - neither, ours - neither) < 0.01
    theirs, faint, both = (run(with_nag(stock, 2), strength) for strength in (0, 1e-7, 1))
    assert distance(faint, theirs) < 1e-5 < 1e-4 < min(distance(both, theirs), distance(both, ours))
