"""The measures against known movements of photographs, and SSIM against scikit-image's."""

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data
from skimage.metrics import structural_similarity

from motion_guidance.media.motion_measures import adjacent_ssim, measure

HEIGHT, WIDTH, SIDE = 480, 832, 200


def view(name, right=0.0, down=0.0, zoom=1.0):
    """A window on a photograph that is 1,300 pixels wide."""
    photo = torch.from_numpy(getattr(data, name)()).float().div(255).movedim(-1, 0)[None]
    y, x = torch.meshgrid(*(torch.arange(n) - (n - 1) / 2 for n in (HEIGHT, WIDTH)), indexing="ij")
    grid = torch.stack([(x / zoom + right) / 650, (y / zoom + down) / 350], -1)[None]
    return F.grid_sample(photo, grid, align_corners=False)[0].movedim(0, -1)


@settings(max_examples=12)
@given(st.sampled_from(["coffee", "chelsea"]), st.floats(1, 60), st.floats(0, 6.28))
def test_a_pan_is_the_cameras_alone(name, length, angle):
    shift = torch.polar(torch.tensor(length), torch.tensor(angle))
    motion = measure(torch.stack([view(name), view(name, shift.real, shift.imag)]))
    assert (motion.flow, motion.camera) == pytest.approx((length, length), rel=0.1)
    assert motion.subjects < 0.03 * length


def test_a_zoom_is_the_cameras_alone():
    motion = measure(torch.stack([view("coffee"), view("coffee", zoom=1.02)]))
    y, x = torch.meshgrid(*(torch.arange(n) - n / 2 for n in (HEIGHT, WIDTH)), indexing="ij")
    assert motion.camera == pytest.approx(0.02 * float(torch.hypot(x, y).mean()), rel=0.1)
    assert motion.subjects < 0.1


@pytest.mark.parametrize(("pan", "step"), [(0, 2), (0, 20), (4, 12), (-10, 6), (6, 0)])
def test_a_subject_is_told_from_the_camera(pan, step):
    clip = torch.stack([view("coffee"), view("coffee", -pan)])
    subject = view("astronaut")[:400:2, 200:600:2]
    for frame, left in zip(clip, (300, 300 + step), strict=True):
        frame[150 : 150 + SIDE, left : left + SIDE] = subject
    motion = measure(clip)
    assert motion.camera == pytest.approx(abs(pan), rel=0.1, abs=0.02)
    assert motion.subjects == pytest.approx(abs(step - pan) * SIDE**2 / HEIGHT / WIDTH, rel=0.15)


def test_noise_is_flicker_and_not_movement():
    clip = view("coffee") + 0.03 * torch.randn(2, HEIGHT, WIDTH, 3, generator=torch.manual_seed(0))
    motion = measure(clip)
    assert motion.flow < 0.05
    assert motion.flicker > 0.001


@given(st.integers(7, 40), st.integers(7, 40), st.floats(0, 1), st.integers(0, 99))
def test_ssim_is_scikit_images(height, width, mix, seed):
    a, noise = torch.rand(2, height, width, generator=torch.manual_seed(seed))
    b = a.lerp(noise, mix)
    expected = structural_similarity(a.numpy(), b.numpy(), data_range=1)
    assert float(adjacent_ssim(torch.stack([a, b]))) == pytest.approx(expected, abs=1e-4)
