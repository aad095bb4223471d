"""What a node shows in the editor after it has run.

The host's own text channel loses line breaks in the Vue renderer, reaches only the graph that is
on screen, and says nothing for a cached node. So reports have their own event, and are kept.
"""

from threading import Lock
from typing import Any

from comfy_execution.utils import get_executing_context

from .jobs import find_job
from .routes import running_server

EVENT = "motion_guidance.report"
KEPT = 128

Report = dict[str, Any]
# By the node that shows it, the node that made it, and that node's signature. Oldest first.
_reports: dict[tuple[str, str, int], Report] = {}
_lock = Lock()


def running_node() -> str | None:
    """Outside a server's job there is none."""
    context = get_executing_context()
    return context.node_id if context else None


def show_on_node(text: str, node: str | None = None, **facts: object) -> None:
    """Replace the text on a node, by default the running one. `facts` are for its panel.

    When samplers report for another node, each sampler of the job has a line of its own.
    """
    server, context = running_server(), get_executing_context()
    if not (server and context):
        return
    job, author = find_job(server, context.prompt_id), context.node_id
    if job.workflow is None:
        return
    node = node or author
    report = {
        "node": node,
        "type": job.class_of(node),
        "sampler": None if author == node else f"{job.class_of(author)} #{author}",
        "workflow": job.workflow,
        "job": context.prompt_id,
        "text": text,
        **facts,
    }
    with _lock:
        _keep((node, author, job.signature(author)), report)
    server.send_sync(EVENT, report, server.client_id)


def _keep(key: tuple[str, str, int], report: Report) -> None:
    _reports.pop(key, None)
    _reports[key] = report
    if len(_reports) > KEPT:
        del _reports[next(iter(_reports))]


def last_reports(workflow: str) -> list[Report]:
    """For a page that has just opened the workflow: each node's, from its last job."""
    with _lock:
        found = [report for report in _reports.values() if report["workflow"] == workflow]
    last_job = {report["node"]: report["job"] for report in found}
    return [report for report in found if report["job"] == last_job[report["node"]]]


def cached_reports(job_id: str, cached: list[str]) -> list[Report]:
    """What a job's cached nodes said when they ran, which may be several jobs ago."""
    job = find_job(running_server(), job_id)
    authors = {(node, job.signature(node)) for node in job.graph.keys() & cached}
    with _lock:
        again = {
            key: {**report, "workflow": job.workflow, "job": job_id}
            for key, report in _reports.items()
            if key[1:] in authors and job.class_of(key[0]) == report["type"]
        }
        for key, report in again.items():
            _keep(key, report)
    return list(again.values())
