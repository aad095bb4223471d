"""A layout drawn as a small labelled animation."""

from colorsys import hsv_to_rgb
from math import ceil, floor

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..layout.model import Box, Layout, Size

LONG_SIDE = 320
BACKDROP_SIDE = 1024
PIXEL_BUDGET = 6_000_000
"""Over all frames, so that the IMAGE output stays under 72 MB however long the clip is."""
BACKGROUND = (30, 30, 34)

Colour = tuple[int, ...]


def backdrop_of(images: torch.Tensor) -> Image.Image:
    """The first picture of an IMAGE, no larger than the editor needs."""
    pixels = images[0, ..., :3].float().clamp(0, 1).mul(255).round().byte().expand(-1, -1, 3)
    picture = Image.fromarray(pixels.cpu().numpy())
    picture.thumbnail((BACKDROP_SIDE, BACKDROP_SIDE))
    return picture


def cut(picture: Image.Image, window: Box, size: Size) -> Image.Image:
    """The part of a picture that a clip shows, in the clip's shape. Padding is black."""
    x, y, width, height = (part * picture.size[at % 2] for at, part in enumerate(window))
    scale = LONG_SIDE / max(size)
    shape = (max(round(size[0] * scale), 1), max(round(size[1] * scale), 1))
    return picture.crop((floor(x), floor(y), ceil(x + width), ceil(y + height))).resize(shape)


def draw_frames(
    layout: Layout, width: int, height: int, length: int, backdrop: Image.Image | None = None
) -> list[Image.Image]:
    """One small picture a frame, with a line along the bottom that shows the time."""
    scale = min(LONG_SIDE / max(width, height), (PIXEL_BUDGET / (width * height * length)) ** 0.5)
    # Video encoders want even sides.
    size = (max(int(width * scale) // 2 * 2, 2), max(int(height * scale) // 2 * 2, 2))
    empty = ImageOps.fit(backdrop, size) if backdrop else Image.new("RGB", size, BACKGROUND)
    frames = [empty.copy() for _ in range(length)]
    pens = [ImageDraw.Draw(frame, "RGBA") for frame in frames]
    for index, track in enumerate(layout):
        colour = tuple(round(255 * part) for part in hsv_to_rgb(0.08 + index * 0.382, 0.6, 1))
        label = _label(track.name, index, colour)
        for frame, pen, box in zip(frames, pens, track.frames(length), strict=True):
            if box is None:
                continue
            left, top = max(box.x, 0) * size[0], max(box.y, 0) * size[1]
            right = min(box.x + box.width, 1) * size[0] - 1
            bottom = min(box.y + box.height, 1) * size[1] - 1
            if left <= right and top <= bottom:
                pen.rectangle((left, top, right, bottom), (*colour, 50), colour, width=2)
                frame.paste(label, (min(int(left), max(size[0] - label.width, 0)), int(top)))
    for number, pen in enumerate(pens, 1):
        pen.rectangle((0, size[1] - 2, size[0] * number / length, size[1]), (200, 200, 200))
    return frames


def _label(name: str, index: int, colour: Colour) -> Image.Image:
    """Pillow's own font has no Chinese, so such a box is labelled with its line in the text."""
    font = ImageFont.load_default(13)
    text = name[:24] if name.isascii() else f"line {index + 1}"
    label = Image.new("RGB", (int(font.getlength(text)) + 8, 17), colour)
    ImageDraw.Draw(label).text((4, 0), text, (0, 0, 0), font)
    return label


def as_image(frames: list[Image.Image]) -> torch.Tensor:
    return torch.from_numpy(np.stack([np.asarray(frame) for frame in frames])).float().div_(255)
