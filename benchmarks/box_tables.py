"""Boxes from a picture, and actions in order, against their rivals. `effects` runs these groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..host.methods.box_guidance import BoxGuidance, with_box_guidance
from ..layout.model import Layout
from ..layout.sources import from_masks
from ..miniature.models import Start
from ..miniature.scene import Scene
from ..miniature.trials import Run, trial
from .box_rivals import prompt_relay, time_to_move, true_masks
from .runner.jobs import FIRST_SEED
from .runner.table import markdown

Method = Callable[[Run], Run]


class Table(NamedTuple):
    """Methods to compare with plain sampling, on scenes of these kinds taken together."""

    kinds: tuple[str, ...]
    columns: tuple[str, ...]
    rows: dict[str, Method]
    start: Start = "picture"


def guided(boxes: Callable[[Scene], Layout | None], method: str = "bias") -> Method:
    def patched(run: Run) -> Run:
        settings = BoxGuidance(method, layout=boxes(run.scene))
        return replace(run, model=with_box_guidance(run.model, settings, lambda _: None))

    return patched


def drawn(scene: Scene) -> Layout:
    return scene.layout


def with_masks(scene: Scene) -> Layout:
    """Each subject's mask and the box round it, moved along the scene's path."""
    masks, layout = true_masks(scene), []
    for track in scene.layout:
        (found,) = from_masks(masks[track.name], track.name, fill_gaps=False)
        tight, start = found.at(0), track.at(0)
        assert tight
        assert start
        keyframes = tuple(
            key._replace(
                box=tight._replace(x=tight.x + box.x - start.x, y=tight.y + box.y - start.y)
            )
            for key in track.keyframes
            if (box := key.box)
        )
        layout.append(replace(found, keyframes=keyframes))
    return tuple(layout)


def held(weak: float, strong: float) -> dict[str, Method]:
    return {f"Time-to-Move {weak:g} to {strong:g}": partial(time_to_move, weak=weak, strong=strong)}


def relayed(flat: float, spread: float) -> dict[str, Method]:
    return {f"Prompt Relay {flat:g}, {spread:g}": partial(prompt_relay, flat=flat, spread=spread)}


BIAS = {"bias": guided(drawn)}
NO_BOXES = {"bias, no boxes": guided(lambda _: ())}
START_BOXES = {"bias, start boxes": guided(lambda scene: scene.start_boxes)}
# The best of the `tuning` group's rows on the first pair. Held to the end, Time-to-Move is
# nearer its box still, but the subject is a cut-out.
BEST_TIME_TO_MOVE, BEST_RELAY = held(0.75, 0.85), relayed(0.7, 0.25)
HOLDS = ((0, 0.75), (0.25, 0.5), (0.25, 0.75), (0.5, 0.75), (0.5, 0.9), (0.75, 0.85))

DRAG = ("end error", "single", "Δ swing", "Δ ground", "Δ hole", "Δ camera", "Δ first frame")
ORDER = ("order", "on time", "exact", "leap", "Δ seam")
TEXT = ("inside", "exact", "distortion", "Δ travel")
PATHS, SEQUENCES = ("tight", "contrary"), ("sequence2", "sequence3")

GROUPS = {
    "drag": [Table(PATHS, DRAG, BIAS | BEST_TIME_TO_MOVE)],
    "drag_hard": [
        Table(("loose",), DRAG, BIAS | {"bias, with masks": guided(with_masks)}),
        Table(("growing",), (*DRAG, "size error"), BIAS),
        Table(("crossing",), DRAG, BIAS),
        Table(("bystander",), (*DRAG, "unboxed travel", "Δ unboxed travel"), BIAS),
        Table(("tight",), DRAG, BIAS, "ends"),
        Table(("headed",), ("heading", "travel", "exact"), START_BOXES),
    ],
    "order": [Table(SEQUENCES, ORDER, BEST_RELAY | NO_BOXES | START_BOXES)],
    "order_text": [
        Table(SEQUENCES, ORDER, BEST_RELAY | {"bias, planned": guided(lambda _: None)}, "text")
    ],
    "text": [
        Table(("tight", "tight3"), TEXT, BIAS | {"gradient": guided(drawn, "gradient")}, "text"),
        Table(("halves",), TEXT, BIAS, "text"),
    ],
    "tuning": [
        Table(PATHS, DRAG, {k: v for shares in HOLDS for k, v in held(*shares).items()}),
        Table(SEQUENCES, ORDER, relayed(0.4, 0.25) | relayed(0.7, 0.25) | relayed(0.7, 1)),
    ],
}
SCENES = 16


def print_table(table: Table, model: str, scenes: int, fast: bool) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + scenes)
    methods: dict[str, Method] = {"plain": lambda run: run, **table.rows}
    results = {
        label: [
            scores
            for kind in table.kinds
            for scores in trial(model, kind, seeds, method, table.start, clips=1, fast=fast)
        ]
        for label, method in methods.items()
    }
    print(f"\n{model} from {table.start}: {scenes} scenes each of {', '.join(table.kinds)}\n")
    print(markdown(table.columns, results), flush=True)
