"""Interval Guidance and CADS, the samplers that MotionCFG's paper compares itself with."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from torch import Tensor

from ...guidance.annealing import anneal, gamma
from ...guidance.perturbation import draw_noise, noise_scale
from ..families import family_of
from ..sampling.conds import with_text
from ..sampling.run import SamplerRun
from ..scoped import replaced
from .method import Sampled

TIMESTEPS = 1000


@dataclass(frozen=True)
class IntervalGuidance:
    """Kynkäänniemi et al.: the sampler's cfg inside a range of noise levels, and 1 outside."""

    name: ClassVar[str] = "Interval Guidance"
    start: float
    end: float

    def __post_init__(self) -> None:
        if self.start >= self.end:
            raise ValueError(f"start is {self.start:g} and end {self.end:g}. Make end the larger.")

    def sample(self, run: SamplerRun) -> Sampled:
        if not run.has_stock_guider or run.guider.cfg == 1:
            raise ValueError(
                "Interval Guidance has no cfg to limit here. Use KSampler or CFG Guider, with a "
                "cfg above 1."
            )
        steps = range(len(run.sigmas) - 1)
        inside = run.window(self.start, self.end)
        samples = run.sample_through(
            lambda _, *call: run.positive_alone(*call), {*steps} - {*inside}
        )
        return Sampled(samples, run.describe(inside))


@dataclass(frozen=True)
class CADS:
    """Sadat et al.: noise on the whole prompt, which fades as the run goes on."""

    name: ClassVar[str] = "CADS"
    tau1: float
    tau2: float
    noise_scale: float
    psi: float

    def __post_init__(self) -> None:
        if self.tau1 >= self.tau2:
            raise ValueError(f"tau1 is {self.tau1:g} and tau2 {self.tau2:g}. Make tau2 the larger.")

    def sample(self, run: SamplerRun) -> Sampled:
        family, conds = family_of(run.model), run.guider.conds
        kept = [gamma(time_at(run, level), self.tau1, self.tau2) for level in run.sigmas[:-1]]
        steps = [step for step, share in enumerate(kept) if share < 1]

        def annealed(step: int, branch: int, text: Tensor) -> Tensor:
            # Wan pads with zeros. In the statistics, they would drown the prompt at any γ.
            real, changed = text.any(-1), text.clone()
            y = text[real].float()
            if len(y):
                n = draw_noise(y.numel(), run.seed, branch, run.sigmas[step]).view_as(y).to(y)
                s = self.noise_scale * noise_scale(y)
                changed[real] = anneal(y, kept[step], s, self.psi, n).to(text)
            return changed

        def predict(step: int, executor: Any, *arguments: Any) -> Tensor:
            noised = {
                name: [
                    {
                        **with_text(family, cond, partial(annealed, step, branch)),
                        "uuid": cond["uuid"],
                    }
                    for cond in conds[name]
                ]
                for branch, name in enumerate(conds)
            }
            with replaced(run.guider, conds=noised):
                return executor(*arguments)

        return Sampled(run.sample_through(predict, steps), run.describe(steps))


def time_at(run: SamplerRun, level: float) -> float:
    """The share of a whole run that is left at `level`, whatever the model's shift."""
    level_at = run.model.model_sampling.percent_to_sigma
    done = bisect_left(
        range(TIMESTEPS), True, key=lambda count: level_at(count / TIMESTEPS) <= level * (1 + 1e-6)
    )
    return (TIMESTEPS - done) / TIMESTEPS
