"""From the command line to the report."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from hashlib import sha256

import requests

from ...harness import workflow
from ...harness.in_process import host_flags, import_host
from ...harness.pinned_host import ROOT
from ...harness.server import Client, Graph, JobFailed, serve
from . import engine
from .arguments import SCENES, parse_arguments, settings_of
from .jobs import Case, Job
from .methods import can_have_boxes, graph_for, without_motion_words
from .report import write_report
from .store import Store
from .video_metrics import video_metric

RESUME = "Finished clips are kept, and the same command resumes."


def prompt_cases(arguments: Namespace) -> list[Case]:
    lines = arguments.prompts.read_text(encoding="utf-8-sig").splitlines()
    prompts = [line.strip() for line in lines if line.strip()][: arguments.limit]
    if len(prompts) < 2:
        raise ValueError(f"{arguments.prompts} needs at least 2 prompts, one a line.")
    return [Case(prompt, seed) for seed, prompt in enumerate(prompts, arguments.seed)]


def stamp(servers: Sequence[Client], graphs: Sequence[Graph], is_ours: bool) -> str:
    """All that can be known of the servers. Only ours shows its flags and weights."""
    versions = {server.get("/system_stats")["system"]["comfyui_version"] for server in servers}
    if len(versions) > 1:
        raise ValueError(f"The servers run ComfyUI {' and '.join(versions)}. Use one version.")
    if not is_ours:
        return versions.pop()
    used = {node["inputs"].get("unet_name") for graph in graphs for node in graph.values()}
    files = (file for file in sorted((ROOT / "miniature").iterdir()) if file.name in used)
    return " ".join(
        [*versions, *host_flags(), *(sha256(f.read_bytes()).hexdigest() for f in files)]
    )


def compare(arguments: Namespace, command: str, stack: ExitStack) -> None:
    settings, template = settings_of(arguments.methods), workflow.read_workflow(arguments.workflow)
    networks = {"dino": arguments.dino_model, "clip": arguments.clip_model}
    metrics = [video_metric(name, networks.get(name, "")) for name in arguments.metrics]
    overrides = arguments.set
    if arguments.scenes:
        import_host()
        from .miniature import CLIPS_A_SCENE, EXACT, scene_cases

        cases = scene_cases(arguments.scenes, arguments.seed, arguments.limit or SCENES)
        metrics, overrides = [EXACT, *metrics], [("batch_size", str(CLIPS_A_SCENE)), *overrides]
    else:
        cases = prompt_cases(arguments)
    if any(setting.method == "motioncfg" for setting in settings):
        for prompt in without_motion_words(cases):
            print(f"{prompt!r} has no motion word, so MotionCFG leaves it as it is by default.")
    if any(setting.method == "boxes" for setting in settings):
        for case in [case for case in cases if not can_have_boxes(case)]:
            print(f"{case.prompt!r} has no subject for a box, so every method skips it.")
            cases.remove(case)
        if len(cases) < 2:
            raise ValueError("Method boxes needs two prompts with a subject. Give other --prompts.")
    workflow.save_only(template, {metric.reads for metric in metrics})
    if arguments.dtype:
        workflow.compute_in(template, arguments.dtype)

    urls = (address if "://" in address else f"http://{address}" for address in arguments.server)
    servers = [Client(url.rstrip("/")) for url in urls] or [stack.enter_context(serve())]
    schemas, *other_schemas = (server.get("/object_info") for server in servers)
    rows = {
        s.label: [Job(graph_for(template, s, case, overrides, schemas), case) for case in cases]
        for s in settings
    }
    graphs = [jobs[0].graph for jobs in rows.values()]
    for other in other_schemas:
        if graphs != [graph_for(template, s, cases[0], overrides, other) for s in settings]:
            raise ValueError("The servers' nodes have different defaults. Give them the same pack.")
    store = Store(arguments.out / "clips", stamp(servers, graphs, not arguments.server))

    try:
        engine.run(servers, rows, metrics, store)
    finally:
        finished = engine.finished_rows(rows, store)
        if len(finished[settings[0].label]) > 1:
            results = engine.scores_of(finished, metrics, store)
            parts = (settings, finished, results, store, arguments.plot, command)
            print(write_report(arguments.out, *parts))
            print(f"Open {arguments.out.resolve() / 'index.html'}")


def main(words: Sequence[str] | None = None) -> None:
    words = sys.argv[1:] if words is None else words
    try:
        with ExitStack() as stack:
            compare(parse_arguments(words), shlex.join(words), stack)
    except KeyboardInterrupt:
        sys.exit(f"Stopped. {RESUME}")
    except requests.RequestException as error:
        sys.exit(f"A server does not answer; start it, or correct --server. {RESUME}\n{error}")
    except JobFailed as error:
        sys.exit(f"{error}\n{RESUME}")
    except (ValueError, OSError) as error:
        sys.exit(str(error))
