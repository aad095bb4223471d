import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.box_methods import PAPER_BOX, PAPER_SYNTAX
from motion_guidance.guidance.losses import Region, box_loss, symmetric_kl, syntax_loss
from support.paper_equations import spatial, syntactic

WORDS, FRAMES, HEIGHT, WIDTH = 5, 3, 3, 4
PAIRS = [(0, 1), (3, 2), (3, 4)]
seeds = st.integers(0, 2**32 - 1)


def random_scene(seed, clips=2):
    """Maps, and the regions of two subjects whose masks cover cells partly."""
    generator = torch.Generator().manual_seed(seed)
    maps = torch.rand(clips, WORDS, FRAMES, HEIGHT, WIDTH, generator=generator).double() + 1e-3
    masks = torch.rand(2, 1, FRAMES, HEIGHT, WIDTH, generator=generator).double()
    return maps, [Region((0, 1), masks[0]), Region((2, 3), masks[1])]


def cells(*places):
    """A box a place, which is the same single cell in every frame."""
    masks = torch.zeros(len(places), FRAMES, HEIGHT, WIDTH)
    for box, (y, x) in enumerate(places):
        masks[box, :, y, x] = 1
    return masks


@given(seeds)
def test_the_box_loss_is_equations_1_to_3(seed):
    maps, regions = random_scene(seed)
    masks = {word: region.masks[0] for region in regions for word in region.words}
    expected = torch.stack([spatial(clip, masks) for clip in maps])
    assert torch.allclose(PAPER_BOX.loss(maps, regions, PAIRS), expected)


@given(seeds)
def test_the_syntax_loss_is_equations_4_to_6(seed):
    maps, regions = random_scene(seed)
    expected = torch.stack([syntactic(clip, PAIRS) for clip in maps])
    assert torch.allclose(PAPER_SYNTAX.loss(maps, regions, PAIRS), expected)


@pytest.mark.parametrize(("update", "weight"), [(PAPER_BOX, 30), (PAPER_SYNTAX, 20)])
def test_the_step_is_equation_7(update, weight):
    gradient, z = random_scene(0)[0]
    assert torch.equal(update.move(gradient, z, torch.ones(1)), -weight * gradient)


@given(seeds, st.floats(1e-3, 1e3))
def test_losses_ignore_the_scale_of_the_maps_and_the_rest_of_the_batch(seed, scale):
    maps, regions = random_scene(seed)
    for loss in (lambda m: box_loss(m, regions), lambda m: syntax_loss(m, PAIRS)):
        assert torch.allclose(loss(scale * maps[1:]), loss(maps)[1:], rtol=1e-4)


@given(seeds)
def test_the_distance_is_symmetric_and_zero_only_between_equals(seed):
    p, q = random_scene(seed)[0].flatten(-2).softmax(-1).unflatten(-1, (HEIGHT, WIDTH))
    assert torch.allclose(symmetric_kl(p, q), symmetric_kl(q, p))
    assert (symmetric_kl(p, q) > 0).all()
    assert not symmetric_kl(p, p).any()


def test_the_box_loss_runs_from_all_inside_to_all_outside():
    region = Region((0,), cells((0, 1)))
    assert box_loss(cells((0, 1))[None], [region]) == pytest.approx(0, abs=1e-9)
    assert box_loss(cells((2, 2))[None], [region]) == pytest.approx(1)


def test_a_word_with_several_boxes_is_balanced_inside_their_union():
    region = Region((0,), cells((0, 0), (2, 3)))

    def loss(first, second, outside=0.0):
        weights = torch.tensor([first, second, outside]).view(3, 1, 1, 1)
        return float(
            box_loss((weights * cells((0, 0), (2, 3), (1, 1))).sum(0)[None, None], [region])
        )

    assert loss(0.5, 0.5) == pytest.approx(0, abs=1e-9)
    assert loss(0.5, 0.5) < loss(0.7, 0.3) < loss(1.0, 0.0)
    assert loss(0.4, 0.4, outside=0.2) == pytest.approx(0.2**2)


def test_a_word_is_suppressed_in_frames_where_its_subject_is_absent():
    masks = cells((1, 1))
    masks[:, -1] = 0
    maps = cells((1, 1))[None].requires_grad_()
    (gradient,) = torch.autograd.grad(box_loss(maps, [Region((0,), masks)]), maps)
    assert (gradient[:, :, -1] > 0).all()
    assert box_loss(masks[None], [Region((0,), masks)]) == pytest.approx(0, abs=1e-9)


def test_maps_that_underflow_or_are_all_alike_give_finite_gradients():
    regions = random_scene(0)[1]
    for value in (0.0, 0.5):
        maps = torch.full(
            (1, WORDS, FRAMES, HEIGHT, WIDTH), value, dtype=torch.double
        ).requires_grad_()
        loss = box_loss(maps, regions) + syntax_loss(maps, PAIRS)
        assert math.isfinite(loss.item())
        assert torch.autograd.grad(loss, maps)[0].isfinite().all()
