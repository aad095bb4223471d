"""The drag's maths, on pictures whose subjects and ground are known."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.boxes import box_masks
from motion_guidance.guidance.drag import Drag, Path, carried, pull
from motion_guidance.guidance.matte import blurred, matte

SIDE, CHANNELS = 24, 8
RANDOM = torch.Generator().manual_seed(0)
GROUND = 2 * blurred(torch.randn(1, CHANNELS, SIDE, SIDE, generator=RANDOM), 1.5)
RED, BLUE = 6 * torch.eye(CHANNELS)[:2]


def box(x, y, side=6):
    return torch.tensor([x, y, side, side]) / SIDE


def scene(*things):
    """A frame [1, channel, y, x] of (colour, box) on the textured ground."""
    frame = GROUND
    for colour, place in things:
        frame = frame.lerp(colour[:, None, None], box_masks(place, SIDE, SIDE))
    return frame


def amount(frame, colour, place):
    """How much of `colour` the middle of a box holds."""
    x, y, side, _ = (place * SIDE).round().int().tolist()
    middle = frame[0, :, y + 1 : y + side - 1, x + 1 : x + side - 1].mean((1, 2))
    return float(middle @ colour / colour.square().sum())


def steered(picture, prediction, *moves, mask=None):
    drag = Drag(picture, [Path(start, end[None], mask) for start, end in moves])
    return prediction + drag.change(prediction[:, :, None])[:, :, 0]


START, END, ASIDE = box(2, 2), box(15, 14), box(15, 2)
PICTURE = scene((RED, START))


@given(st.integers(-5, 5), st.integers(-5, 5))
def test_a_move_by_whole_cells_is_a_shift(x, y):
    moved = carried(GROUND, box(8, 8), box(8 + x, 8 + y)[None], (SIDE, SIDE))[:, :, 0]
    shifted = GROUND.roll((y, x), (2, 3))
    assert torch.allclose(moved[..., 5:-5, 5:-5], shifted[..., 5:-5, 5:-5], atol=1e-4)


def test_the_matte_finds_a_subject_off_the_middle_of_a_loose_box_beside_another():
    truth = box_masks(box(7, 8), SIDE, SIDE)
    picture = scene((RED, box(7, 8)), (BLUE, box(15, 8)))
    found = matte(picture, box(5, 5, 12), torch.zeros(SIDE, SIDE))[0, 0]
    assert (found - truth).abs().sum() < 0.1 * truth.sum()


@pytest.mark.parametrize("predicted", [START, ASIDE], ids=["stayed", "strayed"])
def test_the_subject_is_moved_and_leaves_no_double(predicted):
    result = steered(PICTURE, scene((RED, predicted)), (START, END))
    assert amount(result, RED, END) > 0.85
    assert abs(amount(result, RED, predicted)) < 0.25


def test_the_ground_and_a_thing_without_a_box_are_not_touched():
    prediction = scene((RED, START), (BLUE, ASIDE))
    result = steered(scene((RED, START), (BLUE, box(2, 15))), prediction, (START, END))
    far = box_masks(torch.stack([box(0, 0, 10), box(14, 13, 8)]), SIDE, SIDE).amax(0) == 0
    assert (result - prediction)[..., far].abs().max() < 0.05 * RED.max()


def test_a_twin_without_a_box_may_move():
    picture = scene((RED, START), (RED, box(2, 15)))
    result = steered(picture, scene((RED, START), (RED, ASIDE)), (START, END))
    assert amount(result, RED, ASIDE) > 0.85


def test_a_prediction_that_obeys_keeps_its_own_fine_detail():
    stripes = (-1) ** torch.arange(SIDE) * box_masks(END, SIDE, SIDE) * RED[:, None, None] / 4
    prediction = scene((RED, END)) + stripes
    assert (steered(PICTURE, prediction, (START, END)) - prediction).norm() < 0.3 * stripes.norm()


def test_a_subject_grows_with_its_box():
    result = steered(PICTURE, PICTURE, (START, box(11, 11, 12)))
    assert min(amount(result, RED, box(at, at, 4)) for at in (12, 18)) > 0.8


def test_a_mask_decides_what_is_carried():
    mask = torch.zeros(60, 120, dtype=torch.bool)
    mask[:, :60] = True
    both = torch.tensor([2, 2, 12, 6]) / SIDE
    picture = scene((RED, START), (BLUE, box(8, 2)))
    result = steered(picture, picture, (both, both + box(0, 14, 0)), mask=mask)
    assert amount(result, RED, box(2, 16)) > 0.8
    assert amount(result, BLUE, box(8, 16)) < 0.15 < 0.8 < amount(result, BLUE, box(8, 2))


def test_where_paths_cross_neither_subject_is_lost():
    picture = scene((RED, START), (BLUE, ASIDE))
    result = steered(picture, picture, (START, END), (ASIDE, END))
    assert min(amount(result, colour, END) for colour in (RED, BLUE)) > 0.7


def test_later_frames_may_have_another_contrast_and_offset_than_the_picture():
    plain, graded = (steered(PICTURE, p, (START, END)) for p in (1.2 * PICTURE, 1.8 * PICTURE + 1))
    assert torch.allclose(graded, 1.5 * plain + 1, atol=1e-3)


boxes = st.tuples(*[st.floats(-0.2, 0.9)] * 2, *[st.floats(0.21, 2)] * 2).map(torch.tensor)


@given(boxes, boxes | st.just(torch.zeros(4)), st.sampled_from([0, 1]), st.sampled_from([1, SIDE]))
def test_any_boxes_on_any_picture_give_a_bounded_change(start, end, contrast, side):
    picture = contrast * PICTURE[..., :side, :side]
    assert steered(picture, PICTURE[..., :side, :side], (start, end)).abs().max() < 4 * RED.max()


def test_the_last_step_does_not_overshoot():
    assert pull(0, 0.5) == 0.5
    assert pull(0, 3) == 1 < pull(0.9)
