import json

import pytest
import torch
import torch.nn.functional as F

from motion_guidance.media import clip_grid
from motion_guidance.nodes.analysis.compare_motion import CompareMotion


def pan(right, down=0, frames=3, height=48, width=64):
    """A window that slides over a smooth random picture."""
    coarse = torch.rand(1, 3, 80, 100, generator=torch.Generator().manual_seed(0))
    picture = F.interpolate(coarse, scale_factor=height // 8, mode="bicubic")[0].movedim(0, -1)
    windows = [picture[i * down :, i * right :][:height, :width] for i in range(frames)]
    return torch.stack(windows).clamp(0, 1)


def compare(a, b, label_a="plain", label_b="guided"):
    video, report = CompareMotion.execute([a], [label_a], [label_b], [b]).result[:2]
    return video, *json.loads(report).values()


@pytest.mark.parametrize(("right", "down", "height"), [(1, 0, 48), (3, 4, 96), (24, 10, 480)])
def test_flow_is_the_known_shift_and_a_still_clip_has_none(right, down, height):
    _, still, moving = compare(*(pan(k * right, k * down, 2, height, 2 * height) for k in (0, 1)))
    assert (still["flow"], still["ssim"]) == pytest.approx((0, 1), abs=1e-4)
    assert moving["flow"] == pytest.approx((right**2 + down**2) ** 0.5, rel=0.05)
    assert moving["ssim"] < 0.95


def test_each_clip_is_shown_as_it_is_on_its_own_side():
    a, b = pan(1, height=258, width=301, frames=2), pan(2, height=258, width=300, frames=2)
    video, _, _ = compare(a, b)
    assert video.shape[1] % 2 == video.shape[2] % 2 == 0
    assert torch.allclose(video[:, -258:, :301], a, atol=1 / 255)
    assert torch.allclose(video[:, -258:, 305:605], b, atol=1 / 255)


def test_unequal_clips_are_measured_at_one_scale_and_on_their_own_frames():
    small = pan(2, frames=2)
    large = pan(2, frames=4).repeat_interleave(2, 1).repeat_interleave(2, 2)
    video, a, b = compare(small, large)
    assert a["flow"] == pytest.approx(b["flow"], rel=0.05)
    assert (a["frames"], b["frames"], len(video), b["height"]) == (2, 4, 4, 48)
    assert torch.equal(video[1, :, :320], video[3, :, :320])
    assert not torch.equal(video[1], video[3])


def test_one_frame_has_no_figures_and_hidden_pixels_do_not_move():
    transparent = F.pad(pan(3), (0, 1))
    _, a, b = compare(pan(0, frames=1)[..., :1], transparent)
    assert (a["flow"], a["ssim"], b["flow"], b["ssim"]) == (None, None, 0, 1)


def test_chinese_labels_are_drawn_or_left_out_but_never_empty_boxes(monkeypatch):
    clip = pan(0, frames=1)
    bare, _, _ = compare(clip, clip, "")
    one, a, _ = compare(clip, clip, "原始")
    other, _, _ = compare(clip, clip, "引导")
    assert a["label"] == "原始"
    assert torch.equal(one, other) == torch.equal(one, bare)
    monkeypatch.setattr(clip_grid, "FONTS_WITH_CHINESE", ("absent.ttc",))
    assert torch.equal(compare(clip, clip, "原始")[0], bare)
    assert not torch.equal(compare(clip, clip, "two\nlines")[0], bare)


@pytest.mark.parametrize("shape", [(0, 48, 64, 3), (2, 4, 64, 3), (2, 480, 30, 3)])
def test_a_clip_that_is_too_small_is_refused(shape):
    with pytest.raises(ValueError, match=r"clip_b has .* at least 7 pixels"):
        compare(pan(1), torch.zeros(shape))


def scene(speed, pan_speed=0, gain=1.0):
    """A textured square that moves over a ground that may pan."""
    clip = pan(pan_speed, height=96, width=128, frames=4).clone()
    subject = pan(0, height=64, width=64, frames=1)[0, :32, :32].flip(0, 2)
    for index, frame in enumerate(clip):
        frame[32:64, 30 + index * speed :][:, :32] = subject
    return ((clip - 0.5) * gain + 0.5).clamp(0, 1)


def sweep(clips):
    output = CompareMotion.execute(list(clips.values()), ["a"], ["b"], amounts=list(clips))
    return output, json.loads(output.args[1])


def test_a_sweep_suggests_the_most_motion_that_is_neither_a_pan_nor_burnt():
    clips = {3: scene(8, gain=1.8), 1: scene(4), 0: scene(1), 0.5: scene(2), 2: scene(-3, 3)}
    output, figures = sweep(clips)
    grid, _, curve, amount = output.args
    assert amount == figures["suggested"]["amount"] == 1
    assert "amount 3 moves more, but its damage" in figures["suggested"]["reason"]
    assert output.ui["text"][0].startswith("Suggested: amount 1, as the subjects move")
    assert [figures[letter]["amount"] for letter in "abcde"] == list(clips)
    assert (figures["c"]["damage"], figures["e"]["camera"]) == pytest.approx((0, 3), abs=0.2)
    # Three columns and two rows, each clip at twice its size.
    assert torch.allclose(grid[:, -192::2, 260:516:2], clips[2])
    assert curve.shape == (1, 400, 640, 3)


@pytest.mark.parametrize(
    ("clips", "amount", "reason"),
    [
        ({0: scene(2), 1: scene(2), -1: scene(0)}, 0, "no other clip adds"),
        ({0: scene(0), 1: scene(4), 2: scene(4)}, 1, "they do not; stronger ones add little"),
        ({0: scene(1), 1: scene(3)}, 1, "no stronger one was tried"),
    ],
)
def test_the_reason_fits_the_curve(clips, amount, reason):
    suggested = sweep(clips)[1]["suggested"]
    assert suggested["amount"] == amount
    assert reason in suggested["reason"]


def test_a_sweep_that_does_not_reach_the_sampler_is_refused():
    with pytest.raises(ValueError, match="3 amounts and 1 clips"):
        CompareMotion.execute([scene(1)], ["a"], ["b"], amounts=[0, 1, 2])


def test_without_a_sweep_no_amount_is_passed_on(server):
    size = {"width": 16, "height": 16, "batch_size": 2, "color": 0}
    inputs = {"clip_a": ["clip", 0], "label_a": "a", "label_b": "b"}
    graph = {
        "clip": {"class_type": "EmptyImage", "inputs": size},
        "compare": {"class_type": "MotionGuidance_CompareMotion", "inputs": inputs},
    }
    assert server.run(graph)["compare"]["text"][0].startswith("a: subjects 0.00")
    graph["use"] = {"class_type": "PreviewAny", "inputs": {"source": ["compare", 3]}}
    assert "use" not in server.run(graph)
