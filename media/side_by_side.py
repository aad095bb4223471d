"""Clips next to each other, each under its caption."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

Frames = Sequence[Image.Image]

NARROWEST_PANEL = 256
GAP = 4
BACKGROUND = (30, 30, 34)
# What Windows, macOS and Linux call theirs. Pillow looks for them in the system's folders.
FONTS_WITH_CHINESE = ("msyh.ttc", "Hiragino Sans GB.ttc", "NotoSansCJK-Regular.ttc")


def frames_of(clip: Tensor, height: int) -> list[Image.Image]:
    """An IMAGE batch at `height`. What is transparent becomes black."""
    size = (max(round(clip.shape[2] * height / clip.shape[1]), 1), height)
    frames = []
    for frame in clip:
        frame = frame.float().nan_to_num().clamp_(0, 1)
        colour = frame[..., :3] * frame[..., 3:] if frame.shape[-1] == 4 else frame
        pixels = (colour * 255).round_().byte().expand(-1, -1, 3).cpu().numpy()
        frames.append(Image.fromarray(pixels).resize(size))
    return frames


def caption(letter: str, label: str, figures: str, width: int, size: int) -> Image.Image:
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
    return bar


def side_by_side(clips: Sequence[Frames], labels: Sequence[str], figures: Sequence[str]) -> Tensor:
    """The clips are equally high. A shorter one holds its last frame."""
    zoom = max(min(NARROWEST_PANEL // clip[0].height, 16) for clip in clips) or 1
    height = clips[0][0].height * zoom
    widths = [max(clip[0].width * zoom, NARROWEST_PANEL) for clip in clips]
    size = max(min(widths) // 36, 14)
    lefts = [sum(widths[:index]) + index * GAP for index in range(len(clips))]
    # Video encoders want even sides.
    sides = [side + side % 2 for side in (lefts[-1] + widths[-1], 3 * size + height)]
    sheet = Image.new("RGB", (sides[0], sides[1]), BACKGROUND)
    for letter, label, line, left, width in zip("AB", labels, figures, lefts, widths, strict=True):
        sheet.paste(caption(letter, label, line, width, size), (left, 0))

    video = torch.empty(max(map(len, clips)), sheet.height, sheet.width, 3)
    for index, target in enumerate(video):
        for clip, left in zip(clips, lefts, strict=True):
            frame = clip[min(index, len(clip) - 1)]
            shown = frame.resize((frame.width * zoom, height), Image.Resampling.NEAREST)
            sheet.paste(shown, (left, 3 * size))
        target.copy_(torch.from_numpy(np.array(sheet))).div_(255)
    return video
