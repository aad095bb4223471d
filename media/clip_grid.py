"""Clips in a grid, each under its caption."""

import math
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_uppercase

import torch
import torch.nn.functional as F
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from .box_preview import as_image
from .motion_measures import opaque, size_at
from .optical_flow import resized

NARROWEST_PANEL = 256
GRID_PIXELS = 1920 * 1088
"""More than two clips are reduced to this together, since an IMAGE takes 12 bytes a pixel."""
GAP = 4
BACKGROUND = (30, 30, 34)
# What Windows, macOS and Linux call theirs. Pillow looks for them in the system's folders.
FONTS_WITH_CHINESE = ("msyh.ttc", "Hiragino Sans GB.ttc", "NotoSansCJK-Regular.ttc")


def caption(letter: str, label: str, figures: str, width: int, size: int) -> Tensor:
    font, title = ImageFont.load_default(size), f"{letter}  {' '.join(label.split())}"
    if not title.isascii():
        # Pillow's own font would draw empty boxes, so without one of these the letter stands alone.
        full, title = title, letter
        for name in FONTS_WITH_CHINESE:
            with suppress(OSError):
                font, title = ImageFont.truetype(name, size), full
                break
    bar = Image.new("RGB", (width, 3 * size), BACKGROUND)
    pen = ImageDraw.Draw(bar)
    pen.text((size // 2, 0.9 * size), title[:200], "white", font, "lm")
    pen.text((size // 2, 2.15 * size), figures, "silver", ImageFont.load_default(size), "lm")
    return as_image([bar])[0]


def panel_height(clips: Sequence[Tensor]) -> int:
    height = min(clip.shape[1] for clip in clips)
    area = sum(math.prod(size_at(clip, height)) for clip in clips)
    if len(clips) > 2 and area > GRID_PIXELS:
        return max(int(height * (GRID_PIXELS / area) ** 0.5), 1)
    return height * max(min(NARROWEST_PANEL // height, 16), 1)


def fitted(frame: Tensor, size: tuple[int, int]) -> Tensor:
    frame = opaque(frame)
    if frame.shape[:2] == size:
        return frame
    channels = frame.movedim(-1, 0)[None]
    if size[0] < len(frame):
        return resized(channels, *size)[0].movedim(0, -1)
    return F.interpolate(channels, size, mode="nearest-exact")[0].movedim(0, -1)


def clip_grid(clips: Sequence[Tensor], labels: Sequence[str], figures: Sequence[str]) -> Tensor:
    """The clips become equally high. A shorter one holds its last frame."""
    height = panel_height(clips)
    sizes = [size_at(clip, height) for clip in clips]
    columns = len(clips) if len(clips) <= 3 else math.ceil(len(clips) ** 0.5)
    widths = [max(NARROWEST_PANEL, *(w for _, w in sizes[i::columns])) for i in range(columns)]
    lefts = [sum(widths[:column]) + column * GAP for column in range(columns)]
    text = max(min(widths) // 36, 12)
    row_height = 3 * text + height
    sides = (row_height * math.ceil(len(clips) / columns), lefts[-1] + widths[-1])
    # Video encoders want even sides.
    sheet = (torch.tensor(BACKGROUND) / 255).repeat(*(side + side % 2 for side in sides), 1)

    panels = []
    for index, (label, line, size) in enumerate(zip(labels, figures, sizes, strict=True)):
        row, column = divmod(index, columns)
        cell = sheet[row * row_height :, lefts[column] : lefts[column] + widths[column]]
        cell[: 3 * text] = caption(ascii_uppercase[index], label, line, widths[column], text)
        panels.append(cell[3 * text : row_height, : size[1]])
    video = torch.empty(max(map(len, clips)), *sheet.shape)
    for index, target in enumerate(video):
        for clip, panel, size in zip(clips, panels, sizes, strict=True):
            if index < len(clip):
                panel.copy_(fitted(clip[index], size))
        target.copy_(sheet)
    return video
