import re
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from unittest.mock import patch

import comfy.ops
import pytest
import torch
from comfy.cldm import cldm
from comfy.controlnet import ControlNet
from comfy.samplers import calc_cond_batch

from motion_guidance.benchmarks.guided_scene import in_sampler
from motion_guidance.guidance.box_methods import BIAS_UNTIL_LEVEL
from motion_guidance.guidance.losses import box_loss
from motion_guidance.guidance.schedule import level_for_size
from motion_guidance.harness.random_families import TINY, random_model
from motion_guidance.harness.small_wan_files import is_old_host
from motion_guidance.host.attention import kernels
from motion_guidance.host.attention.map_pass import MapPass
from motion_guidance.host.families import family_of
from motion_guidance.host.methods.box_guidance import BoxGuidance, prompts_of
from motion_guidance.layout.model import Box, Keyframe, Track
from motion_guidance.nodes.analysis.attention_maps import AttentionMaps
from support.direct_attention import attention_in
from support.family_runs import ALL_ROWS, ROW, model_of, prompts, sampled
from support.wan_runs import box_guidance, motion_cfg, start_noise

# The dog is in the top right of the 3 x 4 cells until halfway, and then in the bottom left.
FIRST, LAST = Box(0.75, 0, 0.25, 1 / 3), Box(0, 2 / 3, 0.25, 1 / 3)
LAYOUT = (Track("dog", tuple(map(Keyframe, (0, 0.01, 0.02, 1), (FIRST, FIRST, LAST, LAST)))),)
CELLS = 12
NO_GRADIENT = ("Cosmos Predict2", "MiniMax H3")
DIFFERENTIABLE = [name for name in TINY if name not in NO_GRADIENT]
# Read from the host's models, not from the adapters: the second block's text attention, and
# where the video's tokens and the prompt's rows start in it.
PLACES = {
    "CogVideoX": ("blocks.1", ALL_ROWS, 0),
    "CogVideoX 1.5": ("blocks.1", ALL_ROWS, 0),
    "HunyuanVideo 1.0": ("double_blocks.1", ALL_ROWS + CELLS, 0),
    "HunyuanVideo 1.5": ("double_blocks.1", ALL_ROWS + 5 + 3, 5 + 3),
    "LTX-Video": ("transformer_blocks.1.attn2", 0, 0),
    "LTX-2": ("transformer_blocks.1.attn2", 0, 0),
    "Kandinsky 5": ("visual_transformer_blocks.1.cross_attention", 0, 0),
    "Mochi": ("blocks.1.attn", 0, 2 * CELLS),
    "Cosmos 1": ("blocks.block1.blocks.1", 0, 0),
    "Cosmos Predict2": ("blocks.1.cross_attn", 0, 0),
    "MiniMax H3": ("blocks.1.attn", ALL_ROWS + 6, 0),
    "SD1.5": ("output_blocks.2.1.transformer_blocks.0.attn2", 0, 0),
    "SDXL": ("input_blocks.5.1.transformer_blocks.1.attn2", 0, 0),
}
if is_old_host():
    PLACES["HunyuanVideo 1.0"] = ("double_blocks.1", CELLS, 3 * CELLS)
    PLACES["HunyuanVideo 1.5"] = ("double_blocks.1", 0, 2 * CELLS + 5 + 3)
# Inputs that add tokens before the video or the prompt.
EXTRAS = {
    "HunyuanVideo 1.0": {"ref_latent": torch.ones(1, 16, 1, 6, 8)},
    "HunyuanVideo 1.5": {
        "conditioning_byt5small": torch.ones(1, 3, 1472),
        "clip_vision_output": SimpleNamespace(last_hidden_state=torch.ones(1, 5, 8)),
    },
}


def conditionings(name):
    """The host cannot batch two reference latents, so the negative has none."""
    positive, negative = prompts(name, **EXTRAS.get(name, {}))
    return positive, prompts(name)[1] if name == "HunyuanVideo 1.0" else negative


@contextmanager
def watching(name, model):
    """The bias goes in as a mask here, where it can be seen. test_joint_bias.py ties the two."""
    with (
        patch.object(kernels, "MASK_KERNELS", ("attention_pytorch",)),
        attention_in(model.model.diffusion_model.get_submodule(PLACES[name][0])) as seen,
    ):
        yield seen


def on_word(name, probabilities, word):
    """[batch, frame, cell]"""
    _, video, text = PLACES[name]
    shares = probabilities[:, :, video:, text + ROW[word]].mean(1)
    if text > video:
        shares = shares[:, : 2 * CELLS]
    return shares.unflatten(1, (-1, CELLS))


def probed(name, work, depths=(1,), model=None, latent=None, **extras):
    """Calls `work(map_pass, x, timestep, options)` where the sampler would."""

    def inside(run):
        family = family_of(run.model)
        (prompt,) = prompts_of(BoxGuidance("gradient", layout=LAYOUT), run)
        sigma = family.sigma_at(torch.full((len(run.noise),), 0.6))
        result.append(
            work(
                MapPass(family, prompt, depths or family.depths(0, 1)),
                run.noise,
                sigma,
                run.guider.model_options,
            )
        )

    result, latent = [], TINY[name].latent() if latent is None else latent
    conds = prompts(name, **extras) if extras else conditionings(name)
    in_sampler(model or model_of(name), conds, latent, inside)
    return result[0]


@pytest.mark.parametrize("name", TINY)
def test_maps_equal_those_of_the_models_own_attention(name):
    def both(map_pass, x, sigma, options):
        with watching(name, model_of(name)) as seen:
            calc_cond_batch(map_pass.family.model, [[map_pass.prompt.cond]], x, sigma, options)
        return map_pass.maps(x, sigma, options), seen

    maps, (probabilities,) = probed(name, both)
    expected = torch.stack([on_word(name, probabilities, word) for word in ("dog", "runs")], 1)
    # The words with boxes are "a", "dog" and "runs".
    torch.testing.assert_close(
        maps[0, :, -2:], expected.unflatten(-1, (3, 4)), rtol=1e-3, atol=1e-6
    )


def slopes(map_pass, x, sigma, options):
    """The loss's slope along its gradient and one other direction: claimed, and measured."""

    def loss_of(maps):
        return box_loss(maps, map_pass.prompt.regions)

    def loss_at(x):
        return loss_of(map_pass.maps(x, sigma, options).mean(0)).sum()

    _, gradient = map_pass.gradient(x, sigma, options, loss_of)
    other = torch.randn(x.shape, generator=torch.Generator().manual_seed(2))
    directions = [gradient / gradient.norm(), other / other.norm()]
    measured = [(loss_at(x + 0.05 * d) - loss_at(x - 0.05 * d)) / 0.1 for d in directions]
    return torch.stack([(gradient * d).sum() for d in directions]), torch.stack(measured)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_the_gradient_matches_finite_differences(name):
    claimed, measured = probed(name, slopes, depths=None)
    assert claimed[0] > 0
    assert (claimed - measured).abs().max() < 0.01 * claimed[0]


@pytest.mark.parametrize("name", TINY)
def test_the_bias_moves_attention_into_the_box_and_leaves_the_negative_alone(name):
    model = model_of(name)
    with watching(name, model) as seen:
        sampled(name, model, conditionings(name), steps=1)
    # A batch has the negative first, and separate calls have the positive first.
    order = slice(None, None, 1 if len(seen) == 1 else -1)
    stock_negative, _ = [p for call in seen for p in call.split(1)][order]
    with watching(name, model) as seen:
        sampled(name, box_guidance(model, "bias", boxes=LAYOUT), conditionings(name), steps=1)
    negative, positive = seen[order]
    torch.testing.assert_close(negative, stock_negative, rtol=1e-3, atol=1e-5)
    dog = on_word(name, positive, "dog")[0]
    # CogVideoX 1.5's first frame of tokens covers five of the video's, and so both boxes.
    boxed = {"CogVideoX 1.5": [[3, 8], [8]], "SD1.5": [[3]], "SDXL": [[3]]}.get(name, [[3], [8]])
    assert [(frame > 0.002 * frame.max()).nonzero()[:, 0].tolist() for frame in dog] == boxed


@pytest.mark.parametrize("name", TINY)
def test_a_vanishing_bias_is_the_models_own_attention(name):
    stock = sampled(name, model_of(name), conditionings(name))
    faint = sampled(
        name, box_guidance(model_of(name), "bias", 1e-9, boxes=LAYOUT), conditionings(name)
    )
    assert (faint - stock).norm() < 1e-4 * stock.norm()


@pytest.mark.parametrize("method", ["gradient", "paper"])
@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_gradient_methods_move_the_latent_beside_motion_cfg(name, method, caplog):
    model = box_guidance(motion_cfg(model_of(name)), method, boxes=LAYOUT)
    with caplog.at_level("INFO", "motion_guidance"):
        assert sampled(name, model).isfinite().all()
    (moved,) = re.findall(r"moved the latent by (\S+)", caplog.text)
    assert float(moved) > 1e-3


@pytest.mark.parametrize("name", [name for name in TINY if not TINY[name].audio])
def test_a_clips_guidance_does_not_depend_on_its_batch(name):
    method = "bias" if name in NO_GRADIENT else "gradient"
    model = box_guidance(model_of(name), method, boxes=LAYOUT)
    noise = start_noise((2, *TINY[name].video[1:]))

    def run(model, noise):
        return sampled(name, model, steps=1, latent=0 * noise, noise=noise)

    together, stock = run(model, noise)[1], run(model_of(name), noise)[1]
    assert (run(model, noise[1:])[0] - together).norm() < 0.01 * (together - stock).norm()


@pytest.mark.parametrize("method", ["gradient", "paper"])
@pytest.mark.parametrize("name", NO_GRADIENT)
def test_a_model_without_a_backward_pass_is_refused_on_the_node(name, method):
    with pytest.raises(ValueError, match=r"no backward pass.*`bias`"):
        box_guidance(model_of(name), method)


@pytest.mark.parametrize("name", TINY)
def test_attention_maps_draws_a_sheet_a_frame(name):
    with torch.inference_mode():
        samples = {"samples": TINY[name].latent() + 1}
        sheets, table = AttentionMaps.execute(
            model_of(name), prompts(name)[0], samples, noise_levels="1, 0.5", boxes=LAYOUT
        ).args
    assert len(sheets) == (1 if name.startswith("SD") else 2)
    assert "nan" not in table


@pytest.mark.parametrize("name", ["CogVideoX", "HunyuanVideo 1.0", "Mochi", "SD1.5"])
def test_the_bias_ends_at_the_same_ratio_of_noise_to_signal(name, caplog):
    is_flow = name in ("HunyuanVideo 1.0", "Mochi")
    end = level_for_size(BIAS_UNTIL_LEVEL, TINY[name].latent().numel())
    levels = torch.tensor([0.9, end + 0.01, end - 0.01, 0])
    sigmas = levels if is_flow else levels / (1 - levels)
    with caplog.at_level("INFO", "motion_guidance"):
        sampled(name, box_guidance(model_of(name), "bias", boxes=LAYOUT), sigmas=sigmas)
    assert "2 of 3 steps guided" in caplog.text


@pytest.mark.parametrize("name", ["CogVideoX", "HunyuanVideo 1.5", "Mochi"])
def test_joint_attention_builds_nothing_of_tokens_by_tokens(name):
    latent = torch.zeros(1, TINY[name].video[1], 2, *(3 * side for side in TINY[name].video[3:]))
    with torch.profiler.profile(record_shapes=True) as profile:
        sampled(
            name, box_guidance(model_of(name), "gradient", boxes=LAYOUT), steps=1, latent=latent
        )
    shapes = {
        tuple(s)
        for event in profile.events()
        for s in event.input_shapes
        if all(isinstance(n, int) for n in s)
    }
    sides = [sum(18 * CELLS <= side <= 18 * CELLS + ALL_ROWS for side in s) for s in shapes]
    assert max(sides) == 1


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("name", ["CogVideoX 1.5", "HunyuanVideo 1.5", "LTX-Video", "SD1.5"])
def test_half_precision_gives_the_same_gradient(name, dtype):
    def gradient(map_pass, *at):
        return map_pass.gradient(*at, lambda maps: box_loss(maps, map_pass.prompt.regions))[1]

    half = model_of(name, dtype)
    expected, actual = probed(name, gradient), probed(name, gradient, model=half)
    assert (actual - expected).norm() < 0.15 * expected.norm()
    assert sampled(name, box_guidance(half, "bias", boxes=LAYOUT)).isfinite().all()


def test_ltx_guide_frames_get_no_boxes():
    name = "LTX-Video"
    guides = {"keyframe_idxs": torch.zeros(1, 3, CELLS, *() if is_old_host() else (2,))}
    latent, mask = torch.zeros(1, 128, 3, 3, 4), torch.ones(1, 1, 3, 1, 1)
    with watching(name, model_of(name)) as seen:
        model = box_guidance(model_of(name), "bias", boxes=LAYOUT)
        sampled(name, model, prompts(name, **guides), 1, latent, cfg=1.0, noise_mask=mask)
    dog = on_word(name, seen[0], "dog")[0]
    assert (dog > 1e-4).sum(1).tolist() == [1, 1, CELLS]


def test_ltx_2s_gradient_steps_leave_the_audio_latent_alone():
    def audio_seen(model):
        seen = []
        layer = model.model.diffusion_model.audio_patchify_proj
        with layer.register_forward_pre_hook(lambda _, args: seen.append(args[0].detach().clone())):
            sampled("LTX-2", model, steps=1, cfg=1.0)
        return seen[-1]

    model = model_of("LTX-2")
    assert torch.equal(audio_seen(box_guidance(model, "gradient", boxes=LAYOUT)), audio_seen(model))


class VanillaTemporalModule(torch.nn.Module):
    """Named as AnimateDiff's, and mixes the batch as that does."""

    def forward(self, x):
        return x + 0.3 * x.roll(1, 0)


@pytest.fixture(scope="module")
def animated():
    model = random_model("SD1.5")
    model.model.diffusion_model.input_blocks[1].append(VanillaTemporalModule())
    return model


@pytest.mark.parametrize(("is_animated", "cells"), [(True, [3, 8, 8]), (False, [3, 3, 3])])
def test_a_unets_batch_is_frames_only_with_a_motion_module(animated, is_animated, cells):
    model = animated if is_animated else model_of("SD1.5")
    with watching("SD1.5", model) as seen:
        guided = box_guidance(model, "bias", boxes=LAYOUT)
        sampled("SD1.5", guided, steps=1, latent=torch.zeros(3, 4, 12, 16), cfg=1.0)
    assert on_word("SD1.5", seen[0], "dog")[:, 0].argmax(1).tolist() == cells


def test_the_gradient_over_frames_in_the_batch(animated):
    latent = torch.zeros(3, 4, 12, 16)
    claimed, measured = probed("SD1.5", slopes, None, animated, latent)
    assert (claimed - measured).abs().max() < 0.01 * claimed[0]
    guided = box_guidance(animated, "gradient", boxes=LAYOUT)
    assert sampled("SD1.5", guided, latent=latent).isfinite().all()


@pytest.fixture(scope="module")
def control():
    sizes = {**model_of("SD1.5").model.model_config.unet_config, "hint_channels": 3}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = cldm.ControlNet(**sizes, operations=comfy.ops.manual_cast)
        for weight in network.parameters():
            torch.nn.init.normal_(weight, std=weight[0].numel() ** -0.5)
        hint = torch.rand(1, 3, 96, 128)
    return ControlNet(network, load_device=torch.device("cpu")).set_cond_hint(hint)


def test_faint_guidance_keeps_a_controlnet_on_every_branch(control):
    model, conds = model_of("SD1.5"), prompts("SD1.5", control=control)
    faint = motion_cfg(box_guidance(model, "bias", 1e-9, boxes=LAYOUT), 1e-9)
    stock, guided = (sampled("SD1.5", each, conds, 1, cfg=1.0) for each in (model, faint))
    assert (guided - stock).norm() < 0.01 * (
        sampled("SD1.5", model, None, 1, cfg=1.0) - stock
    ).norm()


def test_the_gradient_runs_through_a_controlnet(control):
    claimed, measured = probed("SD1.5", slopes, None, control=control)
    assert (claimed - measured).abs().max() < 0.01 * claimed[0]
    assert not torch.allclose(claimed, probed("SD1.5", slopes, None)[0], rtol=0.01)


def test_a_unets_text_is_biased_alike_beside_a_longer_negative():
    positive, ((text, extras),) = prompts("SD1.5")
    model = box_guidance(model_of("SD1.5"), "bias", boxes=LAYOUT)
    short, long = (
        sampled("SD1.5", model, (positive, [[text.repeat(1, chunks, 1), extras]]), steps=1)
        for chunks in (1, 2)
    )
    assert (long - short).norm() < 1e-4 * short.norm()


@pytest.mark.parametrize(("context_length", "is_refused"), [(2, True), (3, False), (None, False)])
def test_animatediffs_windows_are_refused_if_they_split_the_clip(
    animated, context_length, is_refused
):
    sizes = {"full_length": 3, "context_length": context_length}
    model = box_guidance(animated, "bias", boxes=LAYOUT)
    state = SimpleNamespace(create_exposed_params=lambda: sizes)
    model.model_options["transformer_options"]["ADGS"] = state
    with pytest.raises(ValueError, match="context options") if is_refused else nullcontext():
        assert sampled("SD1.5", model, steps=1, latent=torch.zeros(3, 4, 12, 16)).isfinite().all()


def test_a_unets_finest_layer_is_biased_too_on_a_latent_of_odd_size():
    model = model_of("SD1.5")
    layer = model.model.diffusion_model.input_blocks[1][1].transformer_blocks[0].attn2
    with attention_in(layer) as seen:
        guided = box_guidance(model, "bias", boxes=LAYOUT)
        sampled("SD1.5", guided, steps=1, latent=torch.zeros(1, 4, 11, 15), cfg=1.0)
    dog = seen[0][0, :, :, ROW["dog"]].mean(0).view(11, 15)
    assert dog[:4, 11:].sum() > 0.9 * dog.sum()


def test_a_unet_whose_text_attention_is_replaced_is_refused():
    model = model_of("SD1.5").clone()
    model.set_model_attn2_replace(lambda q, *_: q, "input", 1)
    with pytest.raises(ValueError, match="IPAdapter"):
        sampled("SD1.5", box_guidance(model, "bias", boxes=LAYOUT))


@pytest.mark.new_host("HunyuanVideo has no attention patches")
def test_another_nodes_mask_over_queries_is_refused():
    def regional(q, *_, **__):
        return {"attn_mask": torch.zeros(1, q.shape[2], q.shape[2])}

    model = model_of("HunyuanVideo 1.0").clone()
    model.set_model_attn1_patch(regional)
    with pytest.raises(RuntimeError, match="its own mask"):
        sampled("HunyuanVideo 1.0", box_guidance(model, "bias", boxes=LAYOUT))
