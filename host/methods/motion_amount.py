"""Motion Amount: one dial for more or less motion, on any model and at any size.

Above 0 it is MotionCFG, against the prompt with its motion words faded as well as noised, and with
the push projected frame by frame. Below 0 it fades those words in the prompt itself, and draws the
early predictions towards their still version.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

import torch
from torch import Tensor

from ...guidance.perturbation import draw_noise, noise_scale, perturb
from ...guidance.projection import project_frames
from ...prompt.camera_moves import camera_moves
from ...prompt.reading import Reading
from ..families import family_of
from ..sampling.pictures import pictures_of
from ..sampling.run import POSITIVE, SamplerRun
from ..sampling.stillness import Stillness
from ..text.marked_prompt import MarkedPrompt, marks_of
from .method import OFF, Sampled, Show, with_method
from .word_guidance import Strengths, WordGuidance, Wording, by_token, faded, wording_of

Camera = Literal["free", "locked"]

PUSH_LEVEL = 0.85
PAID_SHARE = 0.25
"""The most of a run's steps that may cost an evaluation, as each does at cfg 1."""
NOISE_STRENGTH = 0.1
"""The paper's σ_c, in Wan's units."""
OMEGA = 4.0
"""For each unit of amount."""
OMEGA_FOR_CFG = 2.0
"""Added where the push takes the place of CFG, which also moves the subjects."""
MEANS_FROM_TEXT = 0.5
"""With no picture the early predictions are nearly flat, and much of the push is in frame means."""
WORDLESS_GAIN = 0.3
"""For each unit of amount, on the predicted motion of a prompt that has no motion word."""


@dataclass(frozen=True)
class MotionAmount:
    """Pushes the steps that settle the motion towards more of it, or towards less."""

    name: ClassVar[str] = "Motion Amount"
    amount: float
    camera: Camera = "free"

    def sample(self, run: SamplerRun) -> Sampled:
        marks = marks_of(run.positive, POSITIVE)
        wordings = [self.wording(mark) if mark else None for mark in marks]
        found = [wording for wording in wordings if wording]
        strongest = max((s for wording in found for s in wording.pushed.values()), default=0)
        replaces_cfg = run.has_stock_guider and run.guider.cfg > 1
        omega = OMEGA * self.amount * strongest + OMEGA_FOR_CFG * replaces_cfg
        words = WordGuidance(
            run,
            wordings,
            pushed_steps(run, is_free=replaces_cfg),
            1 + omega,
            partial(blurred, run.seed, strongest),
            partial(refined, run, 0 if pictures_of(run, run.positive[0]) else MEANS_FROM_TEXT),
        )
        has_words = any(wording.pushed or wording.calmed for wording in found)
        is_wordless = self.amount > 0 and not has_words
        gain = WORDLESS_GAIN * self.amount if is_wordless else min(self.amount, 0)
        stillness = Stillness(run, gain, self.camera == "locked")

        def predict(step: int, *call: Any) -> Tensor:
            return stillness.steered(step, words.predict(step, *call))

        steps = {*words.steps, *stillness.steps}
        dropped = [word.text for wording in found for word in wording.dropped]
        rest = range(max(steps, default=-1) + 1, len(run.sigmas) - 1) if dropped else range(0)
        if dropped:
            steps.update(range(rest.start))
        samples = run.sample_through(predict, steps, rest, adds_branch=True)

        guided = words.pushed_steps or sorted({*steps, *rest})
        is_idle = stillness.obstacle and not (has_words or dropped)
        report = ["0 steps guided" if is_idle else run.describe(guided)]
        report += [*words.describe(), *stillness.describe()]
        if dropped:
            report.append(f"left out for the locked camera: {' '.join(dropped)}")
        if is_wordless:
            report.append("the prompt has no motion word, so name an action for a clear effect")
        return Sampled(samples, "; ".join(report))

    def wording(self, mark: MarkedPrompt) -> Wording:
        strengths = motion_strengths(mark.reading)
        if self.amount <= 0:
            # Half a fade already stops a subject, so the fade comes in late on the dial.
            strengths = {w: s * self.amount**3 if s > 0 else s for w, s in strengths.items()}
        dropped = camera_moves(mark.reading.text) if self.camera == "locked" else ()
        return wording_of(mark, strengths, dropped)


def motion_strengths(reading: Reading) -> Strengths:
    """A prompt that is marked for counting still has its motion words."""
    numbers = {number for number, _ in reading.counts}
    strengths = {word: value for word, value in reading.targets if word not in numbers}
    is_counting = reading.targets and not strengths
    return dict.fromkeys(reading.motion_words, 1.0) if is_counting else strengths


def pushed_steps(run: SamplerRun, is_free: bool) -> list[int]:
    delay = family_of(run.model).delay
    share = run.window(delay, 1 if is_free else delay + PAID_SHARE)
    above = run.steps_down_to(PUSH_LEVEL)
    steps = [step for step in share if step in above] or [*share[: run.from_full_noise]]
    # Schedules for distilled models crowd their steps at the top, so count them too.
    return steps if is_free else steps[: max(int(PAID_SHARE * (len(run.sigmas) - 1)), 1)]


def blurred(
    seed: int, strongest: float, source: Tensor, mark: MarkedPrompt, due: Strengths, sigma: float
) -> Tensor:
    """The strongest word is faded whole, and the others in proportion."""
    shares = {word: strength / strongest for word, strength in due.items()}
    if not (tokens := by_token(mark, shares)):
        return source
    size = NOISE_STRENGTH * noise_scale(source[:, [*tokens]])
    noise = draw_noise(source.shape[-1], seed, level=sigma)
    return perturb(faded(source, mark, shares), tokens, size, noise)


def refined(run: SamplerRun, means_kept: float, push: Tensor, positive: Tensor) -> Tensor:
    """The projected push, on the video alone. Its first frame stays, since motion starts there."""
    family, cond = family_of(run.model), run.positive[0]
    kept = torch.zeros_like(push)
    video, whole = family.video(kept, cond), family.video(push, cond)
    video += project_frames(whole, family.video(positive, cond))
    if video.ndim == 5 and video.shape[2] > 1:
        video += means_kept * (whole - whole[:, :, :1]).mean((-2, -1), keepdim=True)
        video[:, :, 0] = 0
    return kept


def with_motion_amount(model: Any, settings: MotionAmount, show: Show) -> Any:
    if settings.amount == 0 and settings.camera == "free":
        show(OFF)
        return model
    family_of(model.model)
    return with_method(model, settings, show, instead_of="MotionCFG")
