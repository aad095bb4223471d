"""Steer a run's early predictions against their own still version."""

from itertools import count

from torch import Tensor

from ...guidance.schedule import FINAL_LEVEL
from ...guidance.stillness import background_motion, motion
from ..families import family_of
from .pictures import pictures_of
from .run import SamplerRun

GAIN_LEVEL = 0.85
LOCK_LEVEL = 0.5


class Stillness:
    """Scales the predicted motion by 1 + `gain`, and holds the background if `is_locked`."""

    def __init__(self, run: SamplerRun, gain: float, is_locked: bool) -> None:
        self.family, self.cond = family_of(run.model), run.positive[0]
        self.gain, self.is_locked = gain, is_locked
        self.scaled = self.held = range(0)
        self.obstacle = ""
        self.drift: Tensor | None = None
        self.reached = run.reached
        if not (gain or is_locked):
            return
        spans = self.family.latent_spans(run.noise.shape, self.cond)
        own = [frame for frame, span in enumerate(spans) if span]
        pictures = pictures_of(run, self.cond)
        # A clip that continues another starts with several frames, of which the last is held.
        given = next(frame for frame in count() if frame not in pictures)
        frames = own[max(given - 1, 0) :]
        if len(frames) < 2:
            self.obstacle = "this latent has no later frames"
        elif len(pictures) > given:
            self.obstacle = "a later picture fixes where the clip goes"
        else:
            self.frames = slice(frames[0], frames[-1] + 1)
            self.scaled = early_steps(run, GAIN_LEVEL) if gain else range(0)
            self.held = early_steps(run, LOCK_LEVEL) if is_locked else range(0)

    @property
    def steps(self) -> set[int]:
        return {*self.scaled, *self.held}

    def steered(self, step: int, denoised: Tensor) -> Tensor:
        if step not in self.steps:
            return denoised
        denoised = denoised.clone()
        video = self.family.video(denoised, self.cond)[:, :, self.frames]
        if step in self.scaled:
            video += self.gain * motion(video)
        if step in self.held:
            video -= background_motion(video)
            # The first prediction has the VAE's own drift in colour, and not yet a camera's.
            means = video.mean((-2, -1), keepdim=True)
            drift = means - means[:, :, :1]
            self.drift = drift if self.drift is None else self.drift
            video += self.drift - drift
        return denoised

    def describe(self) -> list[str]:
        if self.obstacle:
            return [f"the frames are not steered, because {self.obstacle}"]
        held = len(self.reached.intersection(self.held))
        return [f"camera held on {held} steps"] if self.is_locked else []


def early_steps(run: SamplerRun, level: float) -> range:
    """Never the last of several steps, whose prediction is the clip itself."""
    steps = run.steps_down_to(level)
    is_final = run.sigmas[-1] < FINAL_LEVEL
    return steps[: max(len(run.sigmas) - 2, 1)] if is_final else steps
