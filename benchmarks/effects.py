"""The runner's fixed comparisons on the miniature, one table each."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from ..harness import workflow
from ..harness.server import Client, serve
from ..miniature.jobs import Setup
from ..miniature.models import MODELS
from . import box_tables
from .effect_tables import TABLES, Table
from .runner import engine
from .runner.jobs import FIRST_SEED, Case, Job, Scores
from .runner.miniature import CLIPS_A_SCENE, EXACT, scene_cases
from .runner.store import Store
from .runner.table import markdown

IN_PROCESS = f"for the groups that run in this process: {', '.join(box_tables.GROUPS)}"


def job(setup: Setup, case: Case, dtype: str) -> Job:
    assert case.scene
    graph = setup.having(latent={"batch_size": CLIPS_A_SCENE}).graph(case.scene, case.seed)
    workflow.save_only(graph, ["latent"])
    workflow.compute_in(graph, dtype)
    return Job(graph, case)


def run_table(server: Client, table: Table, scenes: int, dtype: str) -> dict[str, list[Scores]]:
    (world,) = {MODELS[setup.model].world for setup in table.rows.values()}
    cases = scene_cases(table.kind, FIRST_SEED, scenes, world)
    rows = {name: [job(setup, case, dtype) for case in cases] for name, setup in table.rows.items()}
    # These tables follow the code as it changes, so nothing is kept for another run.
    with TemporaryDirectory() as folder:
        store = Store(Path(folder))
        engine.run([server], rows, [EXACT], store)
        return engine.scores_of(rows, [EXACT], store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=[*TABLES, *box_tables.GROUPS])
    parser.add_argument("--scenes", type=int, help="instead of each table's own number")
    parser.add_argument("--dtype", default="bf16", help="use fp32 on a CPU without bf16")
    parser.add_argument("--model", default="first_4step", choices=list(MODELS), help=IN_PROCESS)
    arguments = parser.parse_args()
    for rivalry in (t for group in arguments.groups for t in box_tables.GROUPS.get(group, ())):
        scenes = arguments.scenes or box_tables.SCENES
        box_tables.print_table(rivalry, arguments.model, scenes, arguments.dtype == "bf16")
    if not (tables := [table for group in arguments.groups for table in TABLES.get(group, ())]):
        return
    with serve() as server:
        for table in tables:
            scenes = arguments.scenes or table.scenes
            rows = run_table(server, table, scenes, arguments.dtype)
            print(f"\n{table.title} ({table.kind}, {scenes} scenes of {CLIPS_A_SCENE} clips)\n")
            print(markdown(table.columns, rows), flush=True)
