"""One call of a sampler node, as the guidance methods see it."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...guidance.schedule import LevelAt, level_for_size, starts_step, step_at, steps_above, window
from ..compat import host
from ..families import family_of
from ..scoped import replaced
from ..text.marked_prompt import Cond

Options = dict[str, Any]
POSITIVE = "The sampler's positive"
PRE_CFG = "sampler_pre_cfg_function"
# The host's schedulers round a step's place in the run down to a thousandth.
SHARE_TOLERANCE = 0.0015


@dataclass(frozen=True)
class SamplerRun:
    """What a method needs to know of a sampler's run, and the means to act on its steps."""

    guider: Any
    sampler: Any
    sigmas: tuple[float, ...]
    seed: int
    noise: Tensor
    latent: Tensor
    """What the sampler was given, in the model's scale."""
    mask: Tensor | None
    from_full_noise: bool
    sample: Callable[[], Tensor]
    reached: set[int] = field(default_factory=set)
    """The steps evaluated so far. dpm_fast and dpm_adaptive pick their sigmas and miss some."""

    @property
    def model(self) -> Any:
        return self.guider.inner_model

    @property
    def positive(self) -> list[Cond]:
        return list(self.guider.conds.get("positive") or [])

    @property
    def has_stock_guider(self) -> bool:
        """Whether the guider is plain CFG between its `positive` and `negative`, at its `cfg`."""
        return type(self.guider).predict_noise is host.CFGGuider.predict_noise

    @property
    def flow_levels(self) -> list[float]:
        """The sigmas as shares of noise, from 0 to 1, on any kind of model."""
        return list(map(family_of(self.model).flow_level, self.sigmas))

    def level_for_size(self, level: float) -> float:
        """A flow level that is stated for the reference size, for this run's video."""
        video = family_of(self.model).video(self.noise, self.positive[0])
        return level_for_size(level, video[0].numel())

    def steps_down_to(self, level: float) -> range:
        """The steps that start above `level_for_size(level)`; from full noise, at least one."""
        above = steps_above(self.flow_levels, self.level_for_size(level))
        return range(max(above, self.from_full_noise))

    def sigma_at(self, share: float) -> float:
        sampling = self.model.model_sampling
        if share >= 1:
            return 0.0
        sigma = sampling.percent_to_sigma(max(share - SHARE_TOLERANCE, 0))
        return min(float(sigma), float(sampling.sigma_max))

    def window(self, start: float, end: float, sigma_at: LevelAt | None = None) -> range:
        return window(self.sigmas, sigma_at or self.sigma_at, start, end, self.from_full_noise)

    def while_active(self, conds: Sequence[Cond], steps: Iterable[int]) -> list[int]:
        """Those of `steps` that are in the time range of one of `conds`."""
        return [s for s in steps if any(is_active(cond, self.sigmas[s]) for cond in conds)]

    def describe(self, steps: Sequence[int]) -> str:
        """What became of the planned `steps`, once the run is over."""
        if steps and self.reached.isdisjoint(steps):
            return "0 steps guided, because this sampler picks its own levels and missed the window"
        if not steps:
            ranged = any({"timestep_start", "timestep_end"} & c.keys() for c in self.positive)
            return (
                f"0 steps guided, because this sampler runs from noise level {self.sigmas[0]:.3f} "
                f"to {self.sigmas[-1]:.3f}, outside the window"
                + (" or the time range of the prompt" if ranged else "")
            )
        steps = sorted(self.reached.intersection(steps))
        first, last = self.sigmas[steps[0]], self.sigmas[steps[-1]]
        span = f"levels {first:.3f} to {last:.3f}" if len(steps) > 1 else f"level {first:.3f}"
        return f"{len(steps)} of {len(self.sigmas) - 1} steps guided, at noise {span}"

    def positive_alone(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        """A prediction without CFG. APG would take the skipped negative for one of zeros."""
        stock = (
            executor
            if self.has_stock_guider
            else partial(host.CFGGuider.predict_noise, self.guider)
        )
        with replaced(self.guider, cfg=1.0):
            return stock(x, timestep, {**options, PRE_CFG: []}, *rest)

    def sample_through(
        self,
        predict: Callable[..., Tensor],
        steps: Collection[int],
        late: range = range(0),
        adds_branch: bool = False,
    ) -> Tensor:
        """Sample with `predict(step, executor, x, timestep, options, seed)` around `steps`.

        It is the innermost PREDICT_NOISE wrapper, so that no other patch can undo its work. It also
        gets the `late` steps that end the run, which it must treat alike, and caches may skip.

        A method that `adds_branch` goes further in, round the guider's own prediction, so that its
        branch gets the latent and the options of the other methods in whichever order they come.
        """
        fired: set[int] = set()
        last_switch = max(max(steps, default=-1) + 1, late.start if late else 0)
        step, settled = -1, False

        def outermost(
            executor: Any,
            x: Tensor,
            timestep: Tensor,
            model_options: Options,
            *rest: Any,
            **more: Any,
        ) -> Any:
            nonlocal step, settled
            before = step
            # Reading the sigma waits for the GPU, so it stops once no switch is left.
            if not settled:
                sigma = float(timestep.flatten()[0])
                step = step_at(self.sigmas, sigma)
                settled = step >= last_switch and starts_step(self.sigmas, step, sigma)
                self.reached.update(range(step, len(self.sigmas) - 1) if settled else [step])
            cache = model_options["transformer_options"].get("easycache")
            # EasyCache and LazyCache would skip guided steps, or replay them in later ones.
            if cache and (step in steps or before in steps or (step in late) != (before in late)):
                restart(cache)
            return executor(x, timestep, model_options, *rest, **more)

        # The host's names, because a wrapper further out may pass the arguments by keyword.
        def innermost(
            executor: Any,
            x: Tensor,
            timestep: Tensor,
            model_options: Options,
            *rest: Any,
            **more: Any,
        ) -> Any:
            if step not in steps and step not in late:
                return executor(x, timestep, model_options, *rest, **more)
            fired.add(step)
            return predict(step, partial(executor, **more), x, timestep, model_options, *rest)

        with self.wrapped(outermost, innermost, adds_branch):
            samples = self.sample()
        if steps and (not self.reached or self.reached.intersection(steps) - fired):
            raise RuntimeError(
                "A step that should be guided did not reach Motion Guidance: another node or the "
                "sampler skips ComfyUI's noise prediction. Remove step-skipping and caching nodes, "
                "and use a stock guider and sampler."
            )
        return samples

    @contextmanager
    def wrapped(
        self, outermost: Callable[..., Any], innermost: Callable[..., Any], in_guider: bool
    ) -> Iterator[None]:
        options = host.create_model_options_clone(self.guider.model_options)
        wrappers = options["transformer_options"].setdefault("wrappers", {})
        chain = {outermost: [outermost], **wrappers.get(host.PREDICT_NOISE, {})}
        predict_noise = self.guider.predict_noise
        if in_guider:
            predict_noise = partial(innermost, predict_noise)
        else:
            chain[innermost] = [innermost]
        wrappers[host.PREDICT_NOISE] = chain
        with replaced(self.guider, model_options=options, predict_noise=predict_noise):
            yield


def is_active(cond: Cond, sigma: float) -> bool:
    """False outside the range that Conditioning Set Timestep Range gave the cond."""
    # The host compares in the precision of its timesteps.
    start, end = cond.get("timestep_start", math.inf), cond.get("timestep_end", 0)
    return bool(end <= torch.tensor(sigma) <= start)


def restart(cache: Any) -> None:
    cache.reset()
    # `reset` leaves a rate of 0, which predicts no change, so every later step would be skipped.
    cache.relative_transformation_rate = None


def with_wrapper(options: Options, kind: str, wrapper: Callable[..., Any]) -> Options:
    """A copy of `options` in which `wrapper` is the innermost of its kind."""
    options = host.create_model_options_clone(options)
    host.add_wrapper_with_key(kind, wrapper, wrapper, options, is_model_options=True)
    return options
