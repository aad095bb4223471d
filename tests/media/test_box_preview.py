import pytest
import torch

from motion_guidance.layout.formats.text import parse_layout
from motion_guidance.media.box_preview import (
    BACKGROUND,
    PIXEL_BUDGET,
    as_image,
    backdrop_of,
    draw_frames,
)


def test_a_box_is_drawn_where_and_when_the_layout_says():
    layout = parse_layout("小狗: -0.1 0.5 0.4 0.4 -> absent -> 0.7 0.1 0.4 0.4", 16, 16)
    frames = draw_frames(layout, 640, 320, 3)
    low_left, high_right = (50, 125), (290, 60)
    drawn = [[f.getpixel(at) != BACKGROUND for at in (low_left, high_right)] for f in frames]
    assert drawn == [[True, False], [False, False], [False, True]]


@pytest.mark.parametrize(("width", "height", "length"), [(1280, 720, 241), (16, 16384, 1)])
def test_the_preview_stays_small(width, height, length):
    image = as_image(draw_frames(parse_layout("dog: 0 0 1 1", 16, 16), width, height, length))
    assert len(image) == length
    assert 0 < image[..., 0].numel() <= PIXEL_BUDGET
    assert 0 <= image.min() < image.max() <= 1


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_the_backdrop_is_cropped_about_its_centre(channels):
    images = torch.zeros(2, 20, 60, channels)
    images[0, :, 15:45] = 1
    (frame,) = draw_frames(parse_layout("dog: 0 0 .1 .1", 16, 16), 64, 64, 1, backdrop_of(images))
    assert frame.getpixel((0, 160)) == frame.getpixel((319, 160)) == (255, 255, 255)
