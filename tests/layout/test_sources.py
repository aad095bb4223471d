import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.layout.model import Box
from motion_guidance.layout.sources import from_detections, from_masks, from_splines, from_tracks
from motion_guidance.layout.thinning import TOLERANCE, thinned, track_of

CANVAS, SIZE = (200, 100), (0.2, 0.4)


def lefts(track, length):
    return [box and round(box.x * CANVAS[0]) for box in track.frames(length)]


def moving_mask(*places):
    masks = torch.full((len(places), 100, 200), 0.2)
    for mask, x in zip(masks, places, strict=True):
        if x is not None:
            mask[10:60, x : x + 40] = 0.9
    return masks


def test_a_mask_batch_is_resampled_to_any_length():
    (track,) = from_masks(moving_mask(0, 40, 80), "fox", fill_gaps=False)
    assert track.keyframes == ((0, Box(0, 0.1, 0.2, 0.5)), (1, Box(0.4, 0.1, 0.2, 0.5)))
    assert lefts(track, 5) == [0, 20, 40, 60, 80]


def test_only_gaps_between_sightings_are_filled():
    masks = moving_mask(None, 0, None, 80, None)
    assert lefts(from_masks(masks, "fox", False)[0], 5) == [None, 0, None, 80, None]
    assert lefts(from_masks(masks, "fox", True)[0], 5) == [None, 0, 40, 80, None]


def test_a_mask_without_a_batch_stays_still():
    assert lefts(from_masks(moving_mask(30)[0], "fox", False)[0], 2) == [30, 30]


@pytest.mark.parametrize(("level", "word"), [(0.0, "empty"), (0.7, "full")])
def test_a_flat_mask_is_refused(level, word):
    with pytest.raises(ValueError, match=f"{word} in every frame"):
        from_masks(torch.full((3, 8, 8), level), "fox", False)


def found(x, y=10, **extras):
    return {"x": x, "y": y, "width": 20, "height": 30, **extras}


def detected(value, name="fox", count=0):
    return from_detections(value, name, CANVAS, count, fill_gaps=False)


@pytest.mark.parametrize("value", [found(50), [found(50)], [[found(50)]]])
def test_every_nesting_of_one_box(value):
    assert detected(value)[0].frames(2) == [Box(0.25, 0.1, 0.1, 0.3)] * 2


def test_subjects_that_cross_keep_their_identity_whatever_the_order():
    steps = range(0, 180, 30)
    frames = [[found(x), found(150 - x, 14)][:: (-1) ** n] for n, x in enumerate(steps)]
    first, second = detected(frames)
    assert (first.name, lefts(first, 6)) == ("fox 1", list(steps))
    assert (second.name, lefts(second, 6)) == ("fox 2", list(steps)[::-1])


def test_count_keeps_the_surest_path_not_each_frames_best_box():
    frames = [[found(0, score=0.8)], [found(150, score=0.9), found(9, score=0.8)], []]
    (track,) = detected(frames, count=1)
    assert lefts(track, 3) == [0, 9, None]


def test_the_name_picks_the_class():
    frames = [[found(0, label="person"), found(90, label="sports ball")]]
    assert [lefts(track, 1) for track in detected(frames, "red balls")] == [[90]]
    with pytest.raises(ValueError, match="found person, sports ball"):
        detected(frames, "fox")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([[], []], "No frame has a box"),
        ([], "No frame has a box"),
        ([(0, 0, 5, 5)], "by name"),
        ({"x": 1, "y": 2}, "four numbers"),
        (found(900), "misses its 200 x 100 canvas"),
        ([found(0)] * 65, "64 boxes"),
    ],
)
def test_unusable_detections(value, message):
    with pytest.raises(ValueError, match=message):
        detected(value)


POINTS = torch.tensor([[[20.0, 50], [100, 50]], [[60, 50], [140, 50]], [[80, 50], [160, 50]]])


def tracked(visible, separate):
    tracks = {"track_path": POINTS, "track_visibility": torch.tensor(visible).bool()}
    return from_tracks(tracks, "fox", CANVAS, SIZE, separate)


def test_points_share_a_box_that_holds_the_visible_ones():
    (track,) = tracked([[1, 1], [0, 1], [0, 0]], separate=False)
    assert track.frames(3) == [Box(0.1, 0.3, 0.4, 0.4), Box(0.6, 0.3, 0.2, 0.4), None]


def test_separate_points_with_visibility_from_a_longer_mask():
    layout = tracked([[1], [1], [1], [0], [0]], separate=True)
    assert [lefts(track, 3) for track in layout] == [[0, 40, None], [80, 120, None]]


def test_visibility_for_other_points_is_refused():
    with pytest.raises(ValueError, match="2 points in 3 frames, and visibility for 3"):
        tracked([[1, 1, 1]], separate=False)


LINE = [{"x": 20, "y": 50}, {"x": 100, "y": 50}]
BEND = [{"x": 180, "y": 20}, {"x": 60.0, "y": 80}, {"x": 40, "y": 20}]


@pytest.mark.parametrize(
    "text", [json.dumps([LINE, BEND]), f" {[LINE, BEND]}\n", [json.dumps(LINE), str(BEND)]]
)
def test_splines_of_different_lengths(text):
    layout = from_splines(text, "fox", CANVAS, SIZE)
    assert [lefts(track, 3) for track in layout] == [[0, 40, 80], [160, 40, 20]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a list"),
        ("[]", "no points"),
        ('[{"x": 0.2, "y": 0.9}]', "coord_str"),
        ('[{"x": 20}]', "no x and y"),
        (f"{LINE}\n{BEND}", "follows the spline"),
        ('[{"x": 500, "y": 500}]', "misses its 200 x 100 canvas"),
    ],
)
def test_unusable_splines(text, message):
    with pytest.raises(ValueError, match=message):
        from_splines(text, "fox", CANVAS, SIZE)


@given(st.lists(st.none() | st.integers(-4, 4), min_size=1, max_size=40))
def test_thinning_keeps_every_frame_within_the_tolerance(steps):
    x, path = 0.4, []
    for step in steps:
        x += (step or 0) / 1000
        path.append(None if step is None else Box(x, 0.1, x / 2, 0.2))
    restored = thinned(track_of("fox", path)).frames(len(path))
    assert restored == [box and pytest.approx(box, abs=TOLERANCE * 1.001) for box in path]
