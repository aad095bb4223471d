"""Finished work on disk, each job under a hash of all that made it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np

from ...harness.workflow import saver
from .jobs import FILES, Job, Metric, Scores


def write_whole(path: Path, content: bytes) -> None:
    """An interruption leaves the whole file or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


@dataclass(frozen=True)
class Store:
    folder: Path
    stamp: str = ""
    """What shapes a clip besides its graph, such as the host's version."""

    def path(self, job: Job, suffix: str) -> Path:
        made_by = json.dumps([job.graph, repr(job.case), self.stamp], sort_keys=True)
        return self.folder / (sha256(made_by.encode()).hexdigest()[:24] + suffix)

    def files(self, job: Job) -> dict[str, Path]:
        return {file: self.path(job, FILES[file]) for file in FILES if saver(file) in job.graph}

    def has(self, job: Job) -> bool:
        return all(path.exists() for path in self.files(job).values())

    def scores(self, job: Job, metrics: Sequence[Metric]) -> Scores:
        """The mean over a job's clips, which share a prompt and so count as one sample."""
        path = self.path(job, ".json")
        known = json.loads(path.read_bytes()) if path.exists() else {}
        for metric in metrics:
            if metric.name not in known:
                clips = metric.score(self.files(job)[metric.reads], job)
                known[metric.name] = {n: float(np.mean([c[n] for c in clips])) for n in clips[0]}
                write_whole(path, json.dumps(known).encode())
        return {name: value for metric in metrics for name, value in known[metric.name].items()}
