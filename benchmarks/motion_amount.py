"""Motion Amount on the miniatures: along its dial, against its rivals, and with a locked camera."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..host.methods.motion_amount import Camera, MotionAmount, with_motion_amount
from ..miniature.models import MODELS, Start
from ..miniature.trials import Run, trial
from . import rivals
from .runner.jobs import FIRST_SEED
from .runner.table import markdown

Method = Callable[[Run], Run]
COLUMNS = ("travel", "Δ travel", "exact", "Δ exact", "distortion", "camera")


class Table(NamedTuple):
    """The methods to compare with plain sampling, on one kind of scene."""

    kind: str
    rows: dict[str, Method]
    columns: tuple[str, ...] = COLUMNS


def dial(amount: float, camera: Camera = "free") -> Method:
    settings = MotionAmount(amount, camera)
    return lambda run: replace(run, model=with_motion_amount(run.model, settings, lambda _: None))


def amounts(*values: float) -> dict[str, Method]:
    return {f"amount {value:g}": dial(value) for value in values}


def tuned(name: str, rival: Callable[..., Run], *values: float) -> dict[str, Method]:
    return {f"{name} {value:g}": partial(rival, value) for value in values}


RIVALS = {
    **tuned("early cfg ×", rivals.early_cfg, 1.5, 2, 4),
    **tuned("PainterI2V", rivals.painter, 1.05, 1.15, 1.3),
    **tuned("DyMoS", rivals.dymos, 0.6, 2),
    **tuned("low-pass", rivals.low_pass, 2, 4),
    **tuned("ScaleROPE", rivals.scale_rope, 1.2, 1.5),
}
TABLES = {
    "default": Table("free", amounts(1)),
    "dial": Table("free", amounts(-1, -0.5, 0.5, 1, 2, 3)),
    "long": Table("long", amounts(1)),
    "rivals": Table("free", {**amounts(0.5, 1), **RIVALS}),
    "camera": Table("panned", {"locked": dial(0, "locked"), "locked, amount 1": dial(1, "locked")}),
    "order": Table("sequence2", amounts(1), (*COLUMNS, "order", "Δ order")),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    parser.add_argument("--model", default="first_4step", choices=list(MODELS))
    parser.add_argument("--text", action="store_true", help="instead of from a picture")
    parser.add_argument("--scenes", type=int, default=24, help="of two clips each")
    parser.add_argument("--fp32", action="store_true", help="for a CPU without bf16")
    given = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + given.scenes)
    start: Start = "text" if given.text else "picture"
    for name in given.tables:
        kind, rows, columns = TABLES[name]
        results = {
            label: trial(given.model, kind, seeds, method, start, fast=not given.fp32)
            for label, method in {"plain": dial(0), **rows}.items()
        }
        print(f"\n{name}: {given.model} from {start}, {given.scenes} {kind} scenes of two clips\n")
        print(markdown(columns if given.text else (*columns, "first frame"), results), flush=True)
