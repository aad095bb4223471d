"""Runs the jobs that a store lacks, on one or more servers."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import compress

import requests
from tqdm import tqdm

from ...harness.server import Client, JobFailed
from ...harness.workflow import freshly_named, saver
from .jobs import Job, Metric, Scores
from .store import Store, write_whole

Rows = Mapping[str, Sequence[Job]]
"""Each method's jobs, for the same cases in the same order."""
Task = tuple[str, Job]

# One job runs and one waits, so that a server never idles while its last clip is scored.
QUEUED = 2
POLL_SECONDS = 0.1


@contextmanager
def naming(server: Client, label: str, job: Job) -> Iterator[None]:
    try:
        yield
    except JobFailed as error:
        where = f"{label} failed on {job.case.prompt!r} at {server.url}"
        raise JobFailed(f"{where}: {error}") from None


def fetch(server: Client, id: str, job: Job, store: Store) -> None:
    outputs = server.outputs(id)
    for file, path in store.files(job).items():
        (saved,) = outputs[saver(file)]["images" if file == "video" else "latents"]
        write_whole(path, server.download(saved))


def generate(
    servers: Sequence[Client], tasks: Sequence[Task], store: Store
) -> Generator[Job, None, None]:
    """Yields each job once its files are in the store. A faster server gets more of them."""
    waiting = deque(tasks)
    lanes: list[tuple[Client, dict[str, Task]]] = [(server, {}) for server in servers]
    try:
        while waiting or any(sent for _, sent in lanes):
            for server, sent in lanes:
                if waiting and len(sent) < QUEUED:
                    with naming(server, *waiting[0]):
                        id = server.queue(freshly_named(waiting[0][1].graph))
                    sent[id] = waiting.popleft()
            ended = [(s, sent, id) for s, sent in lanes if sent for id in ended_of(s, sent)]
            for server, sent, id in ended:
                label, job = sent.pop(id)
                with naming(server, label, job):
                    fetch(server, id, job, store)
                yield job
            if not ended:
                time.sleep(POLL_SECONDS)
    finally:
        for server, sent in lanes:
            if sent:
                with suppress(requests.RequestException):
                    server.withdraw(list(sent))


def ended_of(server: Client, sent: Mapping[str, Task]) -> list[str]:
    unfinished = server.unfinished()
    return [id for id in sent if id not in unfinished]


def run(servers: Sequence[Client], rows: Rows, metrics: Sequence[Metric], store: Store) -> None:
    """Case by case, so that a prompt is encoded once and a stopped run still has whole pairs."""
    tasks = {
        store.path(job, ""): (label, job)
        for jobs in zip(*rows.values(), strict=True)
        for label, job in zip(rows, jobs, strict=True)
    }
    missing = [task for task in tasks.values() if not store.has(task[1])]
    bar = tqdm(total=len(tasks), initial=len(tasks) - len(missing), unit="job", smoothing=0.05)
    with bar, closing(generate(servers, missing, store)) as finished:
        for job in finished:
            store.scores(job, metrics)
            bar.update()


def finished_rows(rows: Rows, store: Store) -> Rows:
    """Only the cases that every method has."""
    whole = [all(map(store.has, jobs)) for jobs in zip(*rows.values(), strict=True)]
    return {label: list(compress(jobs, whole)) for label, jobs in rows.items()}


def scores_of(rows: Rows, metrics: Sequence[Metric], store: Store) -> dict[str, list[Scores]]:
    """Scores that are missing, as after adding a metric, are made from the stored files."""
    return {
        label: [store.scores(job, metrics) for job in jobs]
        for label, jobs in tqdm(rows.items(), "Scoring", unit="method", delay=5)
    }
