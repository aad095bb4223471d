"""What the editor asks about the jobs that one of its tabs has queued."""

from collections import defaultdict
from typing import Any

from ..jobs import Job, Signature
from ..reports import Line, Said, said_in
from ..routes import running_server
from .fields import Answer


def latest_runs(jobs: list[str]) -> Answer:
    """Of these jobs: the one that ended last, the one that runs, and the ids of all unfinished."""
    queue, asked = running_server().prompt_queue, set(jobs)
    with queue.mutex:
        running, waiting = queue.get_current_queue_volatile()
        ended = [record for job, record in queue.history.items() if job in asked]
    return {
        "ended": _run(Job(ended[-1]["prompt"]), _failure(ended[-1])) if ended else None,
        "running": next((_run(Job(item)) for item in running if item[1] in asked), None),
        "unfinished": [item[1] for item in (*running, *waiting) if item[1] in asked],
    }


def _failure(record: dict[str, Any]) -> dict[str, str] | None:
    """A job that was cancelled has no message."""
    for event, details in record["status"]["messages"]:
        if event in ("execution_error", "execution_interrupted"):
            message = details.get("exception_message", "").strip()
            return {"node": details["node_id"], "type": details["node_type"], "message": message}
    return None


def _run(job: Job, failure: dict[str, str] | None = None) -> Answer:
    unreached = job.downstream(failure["node"]) if failure else set()
    authors = {
        node: said
        for node, said in said_in(job).items()
        if said.job == job.id or node not in unreached
    }
    lines: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for author, said in authors.items():
        for subject in {line.subject for line in said.lines.values()}:
            for node in _nodes_meant(job, author, subject, authors):
                lines[node][author] += [x for x in said.lines.values() if x.subject == subject]
    reports = {node: _report(job, node, by_author) for node, by_author in lines.items()}
    return {"job": job.id, "reports": reports, "failure": failure}


def _nodes_meant(job: Job, author: str, subject: Signature, authors: dict[str, Said]) -> list[str]:
    """An equal node behind an earlier sampler is that sampler's, and not this one's."""
    others = [
        node
        for node, said in authors.items()
        if job.signatures[node] not in (subject, job.signatures[author])
        and any(line.subject == subject for line in said.lines.values())
    ]
    return [node for node in job.upstream([author], others) if job.signatures[node] == subject]


def _report(job: Job, node: str, by_author: dict[str, list[Line]]) -> Answer:
    """The node's own last facts, each author's in `by`, and all their lines as one `text`."""
    spoken = [(author, line) for author, lines in by_author.items() for line in lines if line.text]
    is_list = any(line.run > 1 for _, line in spoken)
    texts = []
    for author, line in sorted(spoken, key=lambda said: said[1].run):
        label = [f"run {line.run}"] * is_list + [f"{job.class_of(author)} #{author}"] * (
            author != node
        )
        texts.append(f"{', '.join(label)}: {line.text}" if label else line.text)
    return {
        **(by_author[node][-1].facts if node in by_author else {}),
        "type": job.class_of(node),
        "text": "\n".join(texts),
        "by": {
            author: [] if author == node else [line.facts for line in lines]
            for author, lines in by_author.items()
        },
    }
