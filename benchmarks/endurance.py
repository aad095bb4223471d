"""Mixed small jobs on one server, failures included, and its memory as they go."""

import argparse
import json
from contextlib import suppress
from itertools import count

from ..harness.server import Graph, JobFailed, Server, serve
from ..miniature.jobs import Guidance, Setup
from ..miniature.scenes import scene

PROMPTS = ("a dog is running", "a cat is climbing and a dog is running")
SAMPLERS = ("euler", "uni_pc", "euler_ancestral")
# (guidance, box method, fault)
ROUND: tuple[tuple[Guidance, str | None, tuple[str, str] | None], ...] = (
    ("plain", None, None),
    ("amount", None, None),
    ("boxes", "bias", None),
    ("both", "gradient", ("error", "gradient backward")),
    ("boxes", "gradient", None),
    ("both", "bias", ("cancel", "sampling")),
    ("both", "paper", ("cancel", "gradient forward")),
    ("both", "gradient", None),
)
SERIALS = count()


def with_fault(graph: Graph, kind: str, phase: str, after: int = 0) -> Graph:
    sampler = graph["sampler"]["inputs"]
    fault = {"model": sampler["model"], "kind": kind, "phase": phase, "after": after}
    return {
        **graph,
        "fault": {"class_type": "Miniature_Fault", "inputs": fault},
        "sampler": {**graph["sampler"], "inputs": {**sampler, "model": ["fault", 0]}},
    }


def job(guidance: Guidance, method: str | None, seed: int, prompt: str, sampler: str) -> Graph:
    setup = Setup(guidance).having(
        prompt={"text": prompt}, sampler={"steps": 2, "sampler_name": sampler}
    )
    graph = setup.graph(scene("free", 0), seed)
    del graph["frames"], graph["decode"]
    if "box_guidance" in graph:
        graph["box_guidance"]["inputs"]["method"] = method
    return graph


def run_round(server: Server) -> None:
    for place, (guidance, method, fault) in enumerate(ROUND):
        prompt, sampler = PROMPTS[place // 4], SAMPLERS[place % len(SAMPLERS)]
        graph = job(guidance, method, next(SERIALS), prompt, sampler)
        if not fault:
            server.run(graph)
            continue
        with suppress(JobFailed):
            server.run(with_fault(graph, *fault))


def census(server: Server) -> dict[str, int]:
    server.clear_history()  # The host's own record of each job.
    node = {"class_type": "Miniature_Census", "inputs": {"serial": next(SERIALS)}}
    return dict(json.loads(server.run({"census": node})["census"]["text"][0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    rounds = parser.parse_args().jobs // len(ROUND)
    print(
        "| Jobs | Live tensors | Their MB | Python objects | Resident MB |\n|---|---|---|---|---|"
    )
    with serve() as server:
        for done in range(1, rounds + 1):
            run_round(server)
            if done == 1 or done % 5 == 0:
                found = census(server)
                tensors = f"{found['tensors']} | {found['tensor bytes'] / 1e6:.1f}"
                process = f"{found['objects']} | {found['resident bytes'] / 1e6:.0f}"
                print(f"| {done * len(ROUND)} | {tensors} | {process} |", flush=True)
