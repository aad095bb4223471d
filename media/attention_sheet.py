"""A survey of attention as pictures and as a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from ..guidance.block_choice import best_blocks, inside_by_block
from ..guidance.losses import Region
from ..guidance.token_grid import TokenGrid
from ..layout.model import Layout
from ..layout.regions import tracks_by_word
from ..prompt.reading import Reading, Word

LONG_SIDE = 256
PIXEL_BUDGET = 24_000_000
GAP = 2
MOST_COLUMNS = 4
# The room that the node gives a sheet at its first size, and the labels' size there, in pixels.
SHOWN_SIZE = (400, 190)
SHOWN_LABEL = 13


@dataclass(frozen=True)
class Survey:
    """Where a model attended to each word of a prompt, and where the boxes wanted it to."""

    grid: TokenGrid
    words: tuple[Word, ...]
    regions: tuple[Region, ...]
    depths: range
    maps: Tensor
    """[noise level, block, word, frame, y, x]"""


def heat(maps: Tensor) -> Tensor:
    """[..., frame, y, x] as colours from black over red and yellow to white at the clip's peak."""
    level = maps / maps.amax((-3, -2, -1), keepdim=True).clamp(min=1e-20)
    return (3 * level[..., None] - torch.arange(3)).clamp(0, 1)


def draw_sheets(
    survey: Survey,
    reading: Reading,
    words: Sequence[Word],
    levels: Sequence[float],
    layout: Layout,
    video: Tensor | None,
) -> list[Image.Image]:
    """A sheet for each latent frame, with a row for each noise level and a column for each word.

    Past four words, the next ones start a new set of rows.
    """
    grid = survey.grid
    panels = len(words) * len(levels) * grid.frames * grid.height * grid.width
    scale = min(LONG_SIDE / max(grid.height, grid.width), (PIXEL_BUDGET / panels) ** 0.5)
    width, height = (max(int(side * scale) // 2 * 2, 2) for side in (grid.width, grid.height))
    colours = heat(survey.maps[:, :, [survey.words.index(w) for w in words]].mean(1))
    tracks = tracks_by_word(layout, reading, phrases=True)
    columns = min(len(words), MOST_COLUMNS)
    size = (columns * (width + GAP), math.ceil(len(words) / columns) * len(levels) * (height + GAP))
    label = SHOWN_LABEL * max(side / shown for side, shown in zip(size, SHOWN_SIZE, strict=True))
    font = ImageFont.load_default(max(min(label, width / 5, height / 3), 1))
    names = labels_of(words)

    sheets = []
    for frame in range(grid.frames):
        # The middle of the video frames that this latent frame holds.
        middle = sum(grid.spans[:frame]) + (grid.spans[frame] - 1) / 2
        time = middle / max(sum(grid.spans) - 1, 1)
        behind = None
        if video is not None:
            behind = picture(video[round(time * (len(video) - 1))], width, height)
        sheet = Image.new("RGB", size, "gray")
        for row, level in enumerate(levels):
            for column, word in enumerate(words):
                panel = picture(colours[row, column, frame], width, height)
                panel = Image.blend(behind, panel, 0.7) if behind else panel
                pen = ImageDraw.Draw(panel)
                for box in filter(None, (track.at(time) for track in tracks.get(word, ()))):
                    left, top = box.x * width, box.y * height
                    corners = (left, top, left + box.width * width, top + box.height * height)
                    pen.rectangle(corners, outline="cyan", width=2)
                for text, y, anchor in ((names[column], 0, "la"), (f"{level:g}", height, "ld")):
                    pen.text((4, y), text, "white", font, anchor, stroke_width=2, stroke_fill=0)
                x, y = column % columns, column // columns * len(levels) + row
                sheet.paste(panel, (x * (width + GAP), y * (height + GAP)))
        sheets.append(sheet)
    return sheets


def labels_of(words: Sequence[Word]) -> list[str]:
    """Pillow's own font has no Chinese."""
    return [w.text if w.text.isascii() else f"word {n}" for n, w in enumerate(words, 1)]


def picture(rgb: Tensor, width: int, height: int) -> Image.Image:
    channels = rgb[..., :3].movedim(-1, 0)[None].float().cpu()
    sized = F.interpolate(channels, (height, width), mode="bilinear", antialias=True)
    return Image.fromarray((sized[0].movedim(0, -1).clamp(0, 1) * 255).byte().numpy())


def block_table(survey: Survey, levels: Sequence[float]) -> tuple[str, range]:
    """The share of attention inside the boxes by block and level, and the blocks to guide."""
    regions = [region for region in survey.regions if region.present.any()]
    if not regions:
        return "Connect boxes around the subjects to compare the blocks.", range(0)
    inside = torch.stack([inside_by_block(maps, regions) for maps in survey.maps], dim=1)
    chance = float(inside_by_block(torch.ones_like(survey.maps[0, :1]), regions))
    lines = [
        f"Share of attention inside the boxes (chance: {chance:.2f})",
        "block" + "".join(f"{level:>7g}" for level in levels),
    ]
    for depth, shares in zip(survey.depths, inside.tolist(), strict=True):
        lines.append(f"{depth:5}" + "".join(f"{share:7.2f}" for share in shares))
    best = best_blocks(inside.mean(1) - chance)
    return "\n".join(lines), survey.depths[best.start : best.stop]
