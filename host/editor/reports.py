"""What nodes say while they run, kept for the editor.

The host reuses a node's result wherever the node and its sources have the same settings, under any
id and in any workflow. So what a node said is kept by its signature, and is matched to ids anew for
each job. The host's own text channel cannot serve: it goes by id, is silent for a cached node, and
loses line breaks in the Vue renderer.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple, Protocol

from ..compat import host, spared
from .jobs import Job, Signature
from .routes import running_server

EVENT = "motion_guidance.report"
KEPT = 512
"""How many authors' reports are kept."""
MOST_LINES = 64
"""For each author."""


class Reporter(Protocol):
    """Shows text on one node. `facts` are for its panel."""

    def __call__(self, text: str, **facts: object) -> None: ...


class Line(NamedTuple):
    """One thing that was said, and the node that it is about."""

    subject: Signature
    text: str
    facts: dict[str, object]
    run: int
    """Counted from 1. The host runs a node once for each item of a list."""


@dataclass
class Said:
    """All that was said while one node, the author, last ran."""

    job: str
    lines: dict[Hashable, Line] = field(default_factory=dict)


_said: dict[Signature, Said] = {}
_lock = Lock()


@spared(None)
def running_node() -> str | None:
    """Outside a server's job there is none."""
    context = host.get_executing_context()
    return context.node_id if context else None


def show_on_node(text: str, **facts: object) -> None:
    """Replace the text on the running node. `facts` are for its panel."""
    _say(_running_signature(), text, facts)


def report_here() -> Reporter:
    """Shows text on the node that is running now, even when a sampler node calls it later.

    Each such call adds a line, under the caller's name.
    """
    subject = _running_signature()
    return lambda text, **facts: _say(subject, text, facts)


def said_in(job: Job) -> dict[str, Said]:
    """By the id of each of the job's nodes that has spoken, in this job or in an earlier one."""
    with _lock:
        return {
            node: Said(said.job, dict(said.lines))
            for node, signature in job.signatures.items()
            if (said := _said.get(signature))
        }


@spared(None)
def _say(subject: Signature | None, text: str, facts: dict[str, object]) -> None:
    context, author = host.get_executing_context(), _running_signature()
    if subject is None or author is None:
        return
    with _lock:
        said = _said.pop(author, None)
        if said is None or said.job != context.prompt_id:
            said = Said(context.prompt_id)
        line = Line(subject, text, facts, (context.list_index or 0) + 1)
        # A node replaces its own line. A sampler that loops adds one each time.
        said.lines[line.run if subject == author else object()] = line
        _said[author] = said
        _drop_oldest(said.lines, MOST_LINES)
        _drop_oldest(_said, KEPT)
    server = running_server()
    if server.client_id:
        server.send_sync(EVENT, {}, server.client_id)


def _drop_oldest(kept: dict[Any, Any], most: int) -> None:
    if len(kept) > most:
        del kept[next(iter(kept))]


@spared(None)
def _running_signature() -> Signature | None:
    context = host.get_executing_context()
    if not (context and running_server() and (job := _running_job(context.prompt_id))):
        return None
    # A loop runs copies of the graph's nodes.
    shown_as = host.get_progress_state().dynprompt.get_display_node_id(context.node_id)
    return job.signatures.get(shown_as)


@lru_cache(maxsize=1)
def _running_job(job_id: str) -> Job | None:
    """Also renews the reports of its cached nodes, which a long batch would otherwise push out."""
    running, _ = running_server().prompt_queue.get_current_queue_volatile()
    job = next((Job(item) for item in running if item[1] == job_id), None)
    with _lock:
        for signature in _said.keys() & (job.signatures.values() if job else ()):
            _said[signature] = _said.pop(signature)
    return job
