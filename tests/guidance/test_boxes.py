from math import ceil

import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.boxes import box_masks, compress_time

CELL = 4


@given(st.tuples(*[st.integers(-10, 30)] * 2, *[st.integers(0, 30)] * 2), st.data())
def test_masks_equal_a_painted_picture_averaged_over_each_cell(box, data):
    width, height = (data.draw(st.integers(1, 24)) for _ in range(2))
    x, y, w, h = box
    expected = torch.zeros(ceil(height / CELL), ceil(width / CELL))
    for row in range(height):
        for column in range(width):
            inside = x <= column < x + w and y <= row < y + h
            expected[row // CELL, column // CELL] += inside / CELL**2
    fractions = torch.tensor([x / width, y / height, w / width, h / height])
    masks = box_masks(fractions, height / CELL, width / CELL)
    torch.testing.assert_close(masks, expected, atol=1e-4, rtol=0)


def test_leading_dimensions_are_kept_apart():
    boxes = torch.rand(2, 3, 4, generator=torch.Generator().manual_seed(0))
    assert torch.equal(box_masks(boxes, 5, 7)[1, 2], box_masks(boxes[1, 2], 5, 7))


@given(st.integers(1, 6), st.sampled_from([1, 4, 8]))
def test_time_is_packed_as_a_causal_vae_packs_it(latent_frames, stride):
    length = 1 + (latent_frames - 1) * stride
    masks = torch.rand(2, length, 3, 2, generator=torch.Generator().manual_seed(0))
    groups = [[f for f in range(length) if ceil(f / stride) == t] for t in range(latent_frames)]
    expected = torch.stack([masks[:, group].mean(1) for group in groups], dim=1)
    assert sum(map(len, groups)) == length
    torch.testing.assert_close(compress_time(masks, stride), expected)
