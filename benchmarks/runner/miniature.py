"""The miniature's scenes as cases, and its exact metrics. It needs the host to be importable."""

from pathlib import Path

from ...miniature.jobs import has_picture, read_latents
from ...miniature.metrics import measure
from ...miniature.scenes import scene
from ...miniature.world import FIRST, World
from .jobs import Case, Job, Metric, Scores

CLIPS_A_SCENE = 2


def scene_cases(kind: str, first_seed: int, count: int, world: World = FIRST) -> list[Case]:
    scenes = {seed: scene(kind, seed, world) for seed in range(first_seed, first_seed + count)}
    return [Case(drawn.prompt, seed, drawn) for seed, drawn in scenes.items()]


def score(path: Path, job: Job) -> list[Scores]:
    drawn = job.case.scene
    assert drawn
    clips = read_latents(path.read_bytes())
    return [measure(clip, drawn, has_picture(job.graph)) for clip in clips]


EXACT = Metric("miniature", "latent", score)
