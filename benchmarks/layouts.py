"""How many raw language model layouts load, and what reading and drawing them costs.

FILE is JSON that maps each prompt to a list of replies, as LVD's cache of GPT-4 layouts does.
"""

import argparse
import json
import re
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..layout.checks import boxes_in
from ..layout.formats.text import parse_layout
from ..layout.matching import assign
from ..layout.model import Layout
from ..layout.planner.plan import plan
from ..media.box_preview import as_image, draw_frames
from ..prompt.read import read_prompt

WRITTEN_BOX = re.compile(r"box['\"]:\s*\[([-\d.,\s]+)\]")


def same_boxes(reply: str, layout: Layout, canvas: int) -> bool:
    """A check apart from the parser: the boxes read are all those with an area in the text."""
    written = [[float(n) for n in box.split(",")] for box in WRITTEN_BOX.findall(reply)]
    expected = Counter(tuple(n / canvas for n in box) for box in written if box[2] and box[3])
    return expected == Counter(map(tuple, boxes_in(layout)))


def load_all(replies: dict[str, list[str]], canvas: int) -> None:
    totals = Counter[str]()
    for prompt, texts in replies.items():
        reading = read_prompt(prompt)
        for text in texts:
            totals["replies"] += 1
            try:
                layout = parse_layout(text, canvas, canvas)
                totals["loaded"] += 1
                totals["with exactly the written boxes"] += same_boxes(text, layout, canvas)
                assign(layout, reading)
                totals["with every name matched"] += 1
            except ValueError as error:
                print(f"{prompt}\n  {error}")
    print(", ".join(f"{count} {what}" for what, count in totals.items()))


def reply_of(subjects: int, frames: int) -> str:
    def frame(at: int) -> list[dict[str, object]]:
        return [
            {"id": n, "name": "dog", "box": [at * 400 // frames, n * 6, 100, 100]}
            for n in range(subjects)
        ]

    return "\n".join(f"Frame {at + 1}: {frame(at)}" for at in range(frames))


def milliseconds(work: Callable[[], object]) -> float:
    """The best of three, in processor time."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        work()
        runs.append(time.process_time() - began)
    return 1000 * min(runs)


def costs() -> None:
    for subjects, frames in ((3, 8), (3, 81), (3, 810), (30, 81), (30, 1100)):
        text = reply_of(subjects, frames)
        read = partial(parse_layout, text, 512, 512)
        tracemalloc.start()
        read()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(
            f"read {subjects} x {frames} frames, {len(text):,} characters: "
            f"{milliseconds(read):.1f} ms, {peak:.2f} MB"
        )
    for subjects in (2, 6):
        planning = partial(plan, read_prompt(" and ".join(["a dog runs"] * subjects)))
        print(f"plan {subjects} subjects: {milliseconds(planning):.1f} ms")
    layout = parse_layout(reply_of(3, 8), 512, 512)

    def preview(width: int, height: int, length: int) -> int:
        return as_image(draw_frames(layout, width, height, length)).nbytes

    for clip in ((832, 480, 81), (1280, 720, 241)):
        draw = partial(preview, *clip)
        print(f"preview {clip}: {milliseconds(draw):.0f} ms, {draw() / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--canvas", type=int, default=512, help="the replies' canvas, in pixels")
    arguments = parser.parse_args()
    load_all(json.loads(arguments.file.read_bytes()), arguments.canvas)
    costs()
