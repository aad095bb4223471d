"""What the runner's parts hand to each other."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...harness.server import Graph
from ...miniature.scene import Scene

Scores = dict[str, float]
# The miniature's settings were tuned on lower seeds.
FIRST_SEED = 1000
FILES = {"video": ".mp4", "latent": ".latent"}
"""What can be fetched of a job, with the suffix under which it is kept."""


@dataclass(frozen=True)
class Case:
    """One sample of the statistics: the same for every method."""

    prompt: str
    seed: int
    scene: Scene | None = None


@dataclass(frozen=True)
class Job:
    graph: Graph
    case: Case


@dataclass(frozen=True)
class Metric:
    name: str
    """Its scores are kept under this name, so it holds all that they depend on."""
    reads: str
    """One of `FILES`."""
    score: Callable[[Path, Job], list[Scores]]
    """The scores of each clip in the job's batch."""
