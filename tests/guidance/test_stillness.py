import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.guidance.perturbation import fade
from motion_guidance.guidance.projection import project, project_frames
from motion_guidance.guidance.stillness import background_motion, motion
from motion_guidance.guidance.turns import overlaps, turns

spans = st.sets(st.integers(0, 10), min_size=2, max_size=2).map(
    lambda ends: tuple(end / 10 for end in sorted(ends))
)


def drifting(generator):
    """A still scene, whose frames differ by a mix of the channels and a tint, as Wan's do."""
    picture = torch.randn(4, 16, 16, generator=generator)
    mixes = torch.eye(4) + 0.2 * torch.randn(5, 4, 4, generator=generator)
    mixes[0] = torch.eye(4)
    tints = 0.3 * torch.randn(4, 5, 1, 1, generator=generator)
    return (torch.einsum("tdc,cyx->dtyx", mixes, picture) + tints)[None]


@pytest.mark.parametrize("seed", range(10))
def test_a_vaes_drift_is_no_motion_and_a_subjects_move_is(seed):
    still, subject = drifting(torch.Generator().manual_seed(seed)), torch.zeros(1, 4, 5, 16, 16)
    subject[:, 0, 1:, 4:7, 4:7] = 5
    assert motion(still).norm() < 0.1 * (still - still[:, :, :1]).norm()
    assert (motion(still + subject) - subject).norm() < 0.1 * subject.norm()
    assert background_motion(still + subject).norm() < 0.15 * subject.norm()


@pytest.mark.parametrize("seed", range(10))
def test_a_pan_is_the_backgrounds_motion(seed):
    picture = torch.randn(1, 4, 16, 16, generator=torch.Generator().manual_seed(seed))
    pan = torch.stack([picture.roll(frame, -1) for frame in range(3)], 2)
    assert background_motion(pan).norm() > 0.8 * motion(pan).norm() > 0.5 * pan.norm()


@pytest.mark.parametrize("value", [0.0, 3.0])
def test_a_flat_half_precision_clip_has_no_motion(value):
    flat = torch.full((1, 4, 3, 8, 8), value).half()
    assert torch.equal(motion(flat), 0 * flat)


@pytest.mark.parametrize("shape", [(2, 4, 3, 6, 6), (2, 4, 6, 6)])
def test_each_frame_has_its_own_projection(shape):
    push, prediction = torch.randn(2, *shape, generator=torch.Generator().manual_seed(0))
    last = (..., -1, slice(None), slice(None)) if len(shape) == 5 else ...
    expected = project(push[last], prediction[last])
    assert torch.allclose(project_frames(push, prediction)[last], expected, atol=1e-5)


def test_a_faded_token_moves_to_the_mean_of_the_others():
    c = torch.tensor([[[1.0], [3.0], [10.0], [7.0]]])
    assert fade(c, {2: 0.25}, [0, 1]).flatten().tolist() == [1, 3, 8, 7]
    assert fade(c, {2: 1.0}, []).flatten().tolist() == [1, 3, 0, 7]


@given(st.sets(spans, max_size=5))
def test_the_turns_cover_once_just_the_time_in_which_words_act(times):
    for tenth in ((start / 10, (start + 1) / 10) for start in range(10)):
        covered = sum(overlaps(tenth, span) for span in turns(times))
        assert covered == any(overlaps(tenth, time) for time in times)
