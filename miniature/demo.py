"""Start pictures sampled in 4 steps with Motion Amount and with dragged boxes, as one animation."""

from PIL import Image, ImageDraw, ImageFont

from ..harness.pinned_host import ROOT
from ..harness.server import serve
from . import world
from .jobs import Guidance, Setup, scores_of
from .metrics import mean_and_error
from .pixels import NOUN_COLOURS
from .scene import Scene
from .scenes import scene


def four_steps(guidance: Guidance) -> Setup:
    return Setup(guidance, model="first_4step", start="picture")


COLUMNS = {
    "Motion Amount -1": four_steps("amount").having(amount={"amount": -1}),
    "plain": four_steps("plain"),
    "Motion Amount 1": four_steps("amount"),
    "dragged boxes": four_steps("boxes"),
}
SCORES = {"travel": "travel (cells)", "end error": "from the box's end", "exact": "exact subjects"}
SEEDS = range(8)
SEEDS_SHOWN = 4
OUTPUT = ROOT / "output" / "demo.gif"
TILE, GAP, LINE = 160, 6, 22

Clip = list[Image.Image]


def draw(scenes: list[Scene], clips: dict[str, list[Clip]], frame: int) -> Image.Image:
    size = (len(clips) * (TILE + GAP) + GAP, LINE + len(scenes) * (TILE + LINE) + GAP)
    sheet = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for column, (label, of_method) in enumerate(clips.items()):
        left = GAP + column * (TILE + GAP)
        pen.text((left + TILE / 2, GAP), label, "black", font, anchor="ma")
        for row, shown in enumerate(scenes):
            top = 2 * LINE + row * (TILE + LINE)
            sheet.paste(of_method[row][frame].resize((TILE, TILE)), (left, top))
            if column == 0:
                pen.text((left, top - 3), shown.prompt, "dimgray", font, anchor="ld")
            for track in shown.layout if COLUMNS[label].guidance == "boxes" else ():
                if box := track.frames(world.FIRST.length)[frame]:
                    x, y, width, height = (side * TILE for side in box)
                    colour = tuple(NOUN_COLOURS[world.NOUNS.index(track.name)].tolist())
                    pen.rectangle(
                        (left + x, top + y, left + x + width, top + y + height), None, colour
                    )
    return sheet


def main() -> None:
    scenes = [scene("tight", seed) for seed in SEEDS]
    clips: dict[str, list[Clip]] = {label: [] for label in COLUMNS}
    scores: dict[str, list[dict[str, float]]] = {label: [] for label in COLUMNS}
    with serve() as server:
        print(f"ComfyUI is up at {server.url}")
        for seed, drawn in zip(SEEDS, scenes, strict=True):
            print(f"seed {seed}: {drawn.prompt}", flush=True)
            for label, setup in COLUMNS.items():
                outputs = server.run(setup.graph(drawn, seed))
                scores[label] += scores_of(server, outputs, drawn, from_picture=True)
                files = (
                    server.folder / "temp" / i["filename"] for i in outputs["frames"]["images"]
                )
                clips[label].append([Image.open(file).convert("RGB") for file in files])

    frames = [draw(scenes[:SEEDS_SHOWN], clips, frame) for frame in range(world.FIRST.length)]
    OUTPUT.parent.mkdir(exist_ok=True)
    frames[0].save(OUTPUT, save_all=True, append_images=frames[1:], duration=120, loop=0)

    print(f"\nThe miniature Wan at 4 steps, {len(SEEDS)} clips a row (mean ± standard error)")
    print(" " * 18 + "".join(f"{title:>20}" for title in SCORES.values()))
    for label, rows in scores.items():
        cells = ("{:.2f} ± {:.2f}".format(*mean_and_error([r[s] for r in rows])) for s in SCORES)
        print(f"{label:18}" + "".join(f"{cell:>20}" for cell in cells))
    print(f"\nWrote {OUTPUT}")
