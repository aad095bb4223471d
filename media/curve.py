"""The curve of motion against damage, as a picture."""

from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from .clip_grid import BACKGROUND
from .trade_off import DAMAGE_LIMIT, Point

WIDTH, HEIGHT = 640, 400
LEFT, TOP, RIGHT, BOTTOM = 64, 36, WIDTH - 24, HEIGHT - 56
TICKS = 4


def draw_curve(points: Sequence[Point], names: Sequence[str], best: int | None) -> Image.Image:
    """`names` label the points, and `best` is the place of the one to ring."""
    widest = 1.25 * max([DAMAGE_LIMIT, *(point.damage for point in points)])
    highest = 1.15 * max([0.01, *(point.motion for point in points)])

    def at(damage: float, motion: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * damage / widest, BOTTOM - (BOTTOM - TOP) * motion / highest

    picture = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(15)
    pen.rectangle((at(DAMAGE_LIMIT, highest), (RIGHT, BOTTOM)), (58, 36, 38))
    pen.text((RIGHT - 6, BOTTOM - 6), "too much damage", "salmon", font, "rd")
    pen.line(((LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)), "gray")
    for tick in range(TICKS + 1):
        damage, motion = widest * tick / TICKS, highest * tick / TICKS
        x, y = at(damage, motion)
        pen.text((x, BOTTOM + 6), f"{damage:.2f}", "silver", font, "ma")
        pen.text((LEFT - 8, y), f"{motion:.2g}", "silver", font, "rm")
    pen.text((8, 6), "Subjects' motion, in pixels a frame", "white", font)
    pen.text(((LEFT + RIGHT) / 2, HEIGHT - 8), "Damage: flicker and colour", "white", font, "md")

    places = [at(point.damage, point.motion) for point in points]
    for segment in pairwise(places):
        pen.line(segment, "steelblue", 2)
    for index, ((x, y), name) in enumerate(zip(places, names, strict=True)):
        radius, colour = (8, "gold") if index == best else (4, "lightblue")
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
        pen.text((x + 10, y - 2), name, colour, font, "ld")
    return picture
