"""A thing in the start picture follows its box, wherever a family's nodes put that picture."""

from types import SimpleNamespace

import pytest
import torch
from comfy_extras import nodes_hunyuan, nodes_lt, nodes_wan

from motion_guidance.harness import sampling
from motion_guidance.harness.random_families import TINY
from motion_guidance.layout.formats.text import parse_layout
from motion_guidance.layout.sources import from_masks
from support import family_runs
from support.wan_runs import box_guidance, distance, marked, plain, reports, wan

SIDE, FRAMES = 8, 3
START, END = (slice(1, 3), slice(1, 3)), (slice(5, 7), slice(5, 7))
PATH = "dog: 0.125 0.125 0.25 0.25 @0 -> 0.625 0.625 0.25 0.25 @0.6"
IMAGE = torch.zeros(1, 8, 8, 3)


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level("INFO", "motion_guidance")


class Picture:
    """Stands for a VAE, whose every picture shows a square of one colour on a faint texture."""

    def __init__(self, model, cell, stride):
        form, random = model.model.latent_format, torch.Generator().manual_seed(0)
        # MiniMax H3 states the channels of its audio, which are more.
        self.latent_channels = 24 if "MiniMax" in type(form).__name__ else form.latent_channels
        self.colour = 3 * torch.randn(self.latent_channels, generator=random)
        latent = torch.randn(1, self.latent_channels, 1, SIDE, SIDE, generator=random) / 4
        latent[0, :, 0, START[0], START[1]] = self.colour[:, None, None]
        self.latent, self.stride = model.model.process_latent_out(latent), stride
        self.downscale_index_formula = (stride, cell, cell)
        self.spacial_compression_encode = lambda: cell
        self.size = {"width": SIDE * cell, "height": SIDE * cell, "length": 2 * stride + 1}

    def encode(self, pixels):
        return self.latent.repeat(1, 1, (len(pixels) - 1) // self.stride + 1, 1, 1)


def wan_14b(clip, node=nodes_wan.WanImageToVideo, text="a dog runs", **images):
    model = wan("i2v 2.2")
    vae, images = Picture(model, 8, 4), images or {"start_image": IMAGE}
    conds = marked(clip, text), plain(clip)
    return model, vae, *node.execute(*conds, vae, **vae.size, batch_size=2, **images).args


def wan_5b(clip):
    vae = Picture(wan("5b"), 16, 4)
    made = nodes_wan.Wan22ImageToVideoLatent.execute(vae, *vae.size.values(), 1, IMAGE)
    return wan("5b"), vae, marked(clip), plain(clip), *made.args


def hunyuan(_):
    model = family_runs.model_of(name := "HunyuanVideo 1.5")
    vae, node = Picture(model, 16, 4), nodes_hunyuan.HunyuanVideo15ImageToVideo
    made = node.execute(*family_runs.prompts(name), vae, *vae.size.values(), 1, IMAGE)
    return model, vae, *made.args


def ltx(_, name="LTX-Video", strength=1.0):
    vae = Picture(model := family_runs.model_of(name), 32, 8)
    conds = family_runs.prompts(name)
    made = nodes_lt.LTXVImgToVideo.execute(*conds, IMAGE, vae, *vae.size.values(), 1, strength)
    return model, vae, *made.args


def ltx_guide(_):
    vae = Picture(model := family_runs.model_of("LTX-Video"), 32, 8)
    empty = {"samples": torch.zeros(1, 128, FRAMES, SIDE, SIDE)}
    made = nodes_lt.LTXVAddGuide.execute(*family_runs.prompts("LTX-Video"), vae, empty, IMAGE, 0, 1)
    return model, vae, *made.args


def ltx_2(_):
    *inputs, video = ltx(_, "LTX-2", 0.7)
    audio = {"samples": torch.zeros(TINY["LTX-2"].audio)}
    return *inputs, *nodes_lt.LTXVConcatAVLatent.execute(video, audio).args


def minimax(_):
    vae = Picture(model := family_runs.model_of("MiniMax H3"), 16, 4)
    from comfy_extras.nodes_minimax_h3 import MiniMaxH3ImageToVideo

    positive, negative = family_runs.prompts("MiniMax H3")
    encoder = SimpleNamespace(
        tokenize=lambda *_, **__: None, encode_from_tokens_scheduled=lambda _: positive
    )
    positive, latent = MiniMaxH3ImageToVideo.execute(encoder, vae, "", 128, 128, 22, IMAGE).args
    return model, vae, positive, negative, latent


def predicted(inputs, layout=PATH, method="bias", **settings):
    """The first step's prediction [clip, channel, frame, y, x], in the model's scale."""
    model, _, positive, negative, latent = inputs
    boxes = parse_layout(layout, 64, 64) if isinstance(layout, str) else layout
    guided = box_guidance(model, method, boxes=boxes, **settings)
    options = {"steps": 1, "cfg": 1.0, "noise_mask": latent.get("noise_mask")}
    result = sampling.sample(guided, positive, negative, latent["samples"], **options)
    return model.model.process_latent_in(result.unbind()[0] if result.is_nested else result)


def likeness(frame, place, colour):
    """The cosine of `colour` and what stands out at a place of frames [clip, channel, y, x]."""
    seen = frame[..., place[0], place[1]].mean((-2, -1)) - frame.flatten(2).median(2).values
    return torch.cosine_similarity(seen, colour[None]).min()


@pytest.mark.parametrize("graph", [wan_14b, wan_5b, hunyuan, ltx, ltx_guide, ltx_2, minimax])
def test_the_pictures_subject_is_put_at_the_end_of_its_path(clip, graph, caplog):
    inputs = graph(clip)
    last = predicted(inputs)[:, :, -2 if graph is ltx_guide else -1]
    assert likeness(last, END, inputs[1].colour) > 0.9
    assert likeness(last, START, inputs[1].colour) < 0.5
    assert "carried from the picture in 1 of them: dog" in reports(caplog)[0]


def test_the_first_frame_is_not_steered(clip, monkeypatch):
    dragged = predicted(wan_14b(clip))
    monkeypatch.setattr("motion_guidance.host.sampling.picture_drag.pull", lambda *_: 0)
    biased = predicted(wan_14b(clip))
    assert torch.equal(dragged[:, :, 0], biased[:, :, 0])
    assert distance(dragged, biased) > 0.1


def test_a_last_frame_is_left_to_its_picture(clip, caplog):
    inputs = wan_14b(clip, nodes_wan.WanFirstLastFrameToVideo, start_image=IMAGE, end_image=IMAGE)
    assert likeness(predicted(inputs)[:, :, -1], END, inputs[1].colour) < 0.5
    predicted(inputs, "dog: 0.125 0.125 0.25 0.25")
    assert "carried from the picture" in reports(caplog)[0]
    assert "the last frame decides where they go: dog" in reports(caplog)[1]


def test_a_start_box_gets_a_path_from_its_verb_and_a_second_keyframe_pins_it(clip, caplog):
    inputs, mask = wan_14b(clip, text="a dog runs to the right"), torch.zeros(1, 64, 64)
    mask[0, 8:24, 8:24] = 1
    last = predicted(inputs, from_masks(mask, "dog", False))[:, :, -1]
    further = [(START[0], slice(x, x + 2)) for x in range(3, 7)]
    assert max(likeness(last, place, inputs[1].colour) for place in further) > 0.9
    predicted(inputs, "dog: 0.125 0.125 0.25 0.25 -> 0.125 0.125 0.25 0.25")
    assert ["carried" in report for report in reports(caplog)] == [True, False]


def test_the_papers_method_does_not_drag(clip, caplog):
    predicted(wan_14b(clip), method="paper", constraints="boxes")
    assert "carried" not in reports(caplog)[0]
