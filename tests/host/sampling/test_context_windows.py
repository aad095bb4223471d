import pytest
import torch

from support.family_runs import model_of, sampled
from support.wan_runs import (
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    motion_cfg,
    plain,
    rows_of,
    wan,
    windowed,
    with_picture,
)

# Five latent frames, in each of which the dog fills another cell of the 3 x 4 grid.
LATENT = torch.zeros(1, 16, 5, 6, 8)
CELLS = [3, 9, 4, 2, 11]


def layout():
    def box(cell):
        return f"{cell % 4 / 4} {cell // 4 / 3:.4f} 0.25 0.3333"

    keys = (f"{box(CELLS[(frame + 3) // 4])} @{frame / 16}" for frame in range(17))
    return "dog: " + " -> ".join(keys)


def guided(clip, model, method="bias"):
    return box_guidance(model, method, boxes=boxes(marked(clip), layout()))


def seen_by_windows(clip, model, positive, latent):
    """For each window: its latent frames, told by their values, and their attention on the dog."""
    network, frames, attention = model.model.diffusion_model, [], []
    numbered = torch.arange(latent.shape[2]).view(-1, 1, 1) + 0 * latent

    def indicator(_, __, values):
        values = torch.zeros_like(values)
        values[:, rows_of(clip, "dog")] = 1
        return values

    def note_frames(_, args):
        frames.append(args[0][0, 0, :, 0, 0].round().int().tolist())

    def note_attention(_, args):
        attention.append(args[0][0].mean(-1).view(-1, 12))

    with (
        network.patch_embedding.register_forward_pre_hook(note_frames),
        network.blocks[0].cross_attn.v.register_forward_hook(indicator),
        network.blocks[0].cross_attn.o.register_forward_pre_hook(note_attention),
    ):
        ksample(model, positive, positive, latent, steps=1, cfg=1.0, noise=numbered)
    return frames, attention


def assert_boxes_follow(clip, cells, variant="t2v", positive=None, latent=LATENT, **windows):
    stock, positive = windowed(wan(variant), **windows), positive or marked(clip)
    frames, off = seen_by_windows(clip, stock, positive, latent)
    assert len(frames) > 1
    for model in (guided(clip, stock), windowed(guided(clip, wan(variant)), **windows)):
        _, on = seen_by_windows(clip, model, positive, latent)
        for window, biased, unbiased in zip(frames, on, off, strict=True):
            gains = (biased / unbiased)[-len(window) :]
            peaks = [None if (gain - 1).abs().max() < 1e-3 else gain.argmax() for gain in gains]
            assert peaks == [cells[frame] for frame in window]


@pytest.mark.parametrize("schedule", ["standard_static", "looped_uniform", "batched"])
def test_boxes_follow_the_window(clip, schedule):
    assert_boxes_follow(clip, CELLS, schedule=schedule)


@pytest.mark.new_host("a window cannot keep the first frame")
def test_a_frame_that_every_window_keeps_has_its_own_box(clip):
    assert_boxes_follow(clip, CELLS, latent_retain_index_list="0")


@pytest.mark.new_host("windows do not cut VACE's frames")
def test_vaces_reference_frame_gets_no_box(clip):
    positive, _, latent = with_picture("vace", marked(clip), plain(clip), length=17)
    assert_boxes_follow(clip, [None, *CELLS], "vace", positive, latent)


@pytest.mark.parametrize("method", ["gradient", "paper"])
def test_gradients_refuse_a_clip_that_is_split(clip, method):
    with pytest.raises(ValueError, match=r"context windows split.*`bias`"):
        ksample(guided(clip, windowed(wan()), method), marked(clip), plain(clip), LATENT)


@pytest.mark.parametrize("method", ["bias", "gradient"])
def test_a_clip_that_fits_one_window_is_guided_as_without(clip, method):
    inside, without = (
        ksample(guided(clip, model, method), marked(clip), plain(clip), LATENT, steps=2)
        for model in (windowed(wan(), length=5), wan())
    )
    assert torch.equal(inside, without)


def test_windows_across_the_picture_are_refused(clip):
    with pytest.raises(ValueError, match="only along the frames"):
        ksample(guided(clip, windowed(wan(), dim=4)), marked(clip), plain(clip), LATENT)


def test_windows_are_refused_outside_wan():
    model = box_guidance(windowed(model_of("Mochi"), length=2), "bias")
    with pytest.raises(ValueError, match="context windows on Mochi"):
        sampled("Mochi", model)


def test_motion_cfg_guides_every_window(clip):
    stock, first, second = (
        ksample(model, marked(clip), plain(clip), LATENT, steps=1, cfg=1.0)
        for model in (windowed(wan()), motion_cfg(windowed(wan())), windowed(motion_cfg(wan())))
    )
    assert torch.equal(first, second)
    assert all(distance(first[:, :, frame], stock[:, :, frame]) > 1e-4 for frame in range(5))
