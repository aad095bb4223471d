"""One call of a sampler node, as the guidance methods see it."""

import logging
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from comfy.model_patcher import create_model_options_clone
from comfy.patcher_extension import WrappersMP, add_wrapper_with_key
from torch import Tensor

from ...guidance.schedule import LevelAt, starts_step, step_at, window
from ..scoped import replaced
from ..text.marked_prompt import Cond

logger = logging.getLogger("motion_guidance")

Options = dict[str, Any]
Show = Callable[[str], None]
POSITIVE = "The sampler's positive"
OFF = "off, so sampling is stock"
PRE_CFG = "sampler_pre_cfg_function"
# The host's schedulers round a step's place in the run down to a thousandth.
SHARE_TOLERANCE = 0.0015


@dataclass(frozen=True)
class SamplerRun:
    guider: Any
    sampler: Any
    levels: tuple[float, ...]
    seed: int
    noise: Tensor
    mask: Tensor | None
    from_full_noise: bool
    sample: Callable[[], Tensor]
    reached: set[int] = field(default_factory=set)
    """The steps evaluated so far. dpm_fast and dpm_adaptive pick their levels and miss some."""

    @property
    def model(self) -> Any:
        return self.guider.inner_model

    @property
    def positive(self) -> list[Cond]:
        return list(self.guider.conds.get("positive") or [])

    def level_at(self, share: float) -> float:
        sampling = self.model.model_sampling
        if share >= 1:
            return 0.0
        level = sampling.percent_to_sigma(max(share - SHARE_TOLERANCE, 0))
        return min(float(level), float(sampling.sigma_max))

    def window(self, start: float, end: float, level_at: LevelAt | None = None) -> range:
        return window(self.levels, level_at or self.level_at, start, end, self.from_full_noise)

    def while_active(self, conds: Sequence[Cond], steps: Iterable[int]) -> list[int]:
        """Those of `steps` that are in the time range of one of `conds`."""
        return [s for s in steps if any(is_active(cond, self.levels[s]) for cond in conds)]

    def describe(self, steps: Sequence[int]) -> str:
        """What became of the planned `steps`, once the run is over."""
        if steps and self.reached.isdisjoint(steps):
            return "0 steps guided, because this sampler picks its own levels and missed the window"
        if not steps:
            ranged = any({"timestep_start", "timestep_end"} & c.keys() for c in self.positive)
            return (
                f"0 steps guided, because this sampler runs from noise level {self.levels[0]:.3f} "
                f"to {self.levels[-1]:.3f}, outside the window"
                + (" or the time range of the prompt" if ranged else "")
            )
        steps = sorted(self.reached.intersection(steps))
        first, last = self.levels[steps[0]], self.levels[steps[-1]]
        span = f"levels {first:.3f} to {last:.3f}" if len(steps) > 1 else f"level {first:.3f}"
        return f"{len(steps)} of {len(self.levels) - 1} steps guided, at noise {span}"

    def positive_alone(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        """A prediction without CFG. APG would take the skipped negative for one of zeros."""
        with replaced(self.guider, cfg=1.0):
            return executor(x, timestep, {**options, PRE_CFG: []}, *rest)

    def sample_through(
        self, predict: Callable[..., Tensor], steps: Collection[int], late: range = range(0)
    ) -> Tensor:
        """Sample with `predict(step, executor, x, timestep, options, seed)` around `steps`.

        It is the innermost PREDICT_NOISE wrapper, so that no other patch can undo its work. It also
        gets the `late` steps that end the run, which it must treat alike, and caches may skip.
        """
        fired: set[int] = set()
        last_switch = late.start if late else max(steps, default=-1) + 1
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
            # Reading the level waits for the GPU, so it stops once no switch is left.
            if not settled:
                level = float(timestep.flatten()[0])
                step = step_at(self.levels, level)
                settled = step >= last_switch and starts_step(self.levels, step, level)
                self.reached.update(range(step, len(self.levels) - 1) if settled else [step])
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

        with self.wrapped(outermost, innermost):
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
        self, outermost: Callable[..., Any], innermost: Callable[..., Any]
    ) -> Iterator[None]:
        options = with_wrapper(self.guider.model_options, WrappersMP.PREDICT_NOISE, innermost)
        wrappers = options["transformer_options"]["wrappers"]
        chain = wrappers[WrappersMP.PREDICT_NOISE]
        wrappers[WrappersMP.PREDICT_NOISE] = {outermost: [outermost], **chain}
        with replaced(self.guider, model_options=options):
            yield


def is_active(cond: Cond, level: float) -> bool:
    """False outside the range that Conditioning Set Timestep Range gave the cond."""
    # The host compares in the precision of its timesteps.
    start, end = cond.get("timestep_start", math.inf), cond.get("timestep_end", 0)
    return bool(end <= torch.tensor(level) <= start)


def restart(cache: Any) -> None:
    cache.reset()
    # `reset` leaves a rate of 0, which predicts no change, so every later step would be skipped.
    cache.relative_transformation_rate = None


def with_wrapper(options: Options, kind: str, wrapper: Callable[..., Any]) -> Options:
    """A copy of `options` in which `wrapper` is the innermost of its kind."""
    options = create_model_options_clone(options)
    add_wrapper_with_key(kind, wrapper, wrapper, options, is_model_options=True)
    return options


def guide_runs(
    model: Any, name: str, guide: Callable[[SamplerRun], tuple[Tensor, str]], show: Show
) -> Any:
    """A clone of `model` whose runs go through `guide`, which gives the samples and a report."""
    if model.get_wrappers(WrappersMP.SAMPLER_SAMPLE, name):
        raise ValueError(
            f"This model already has {name} on it, and two would work against each other. Keep "
            "one of the two nodes on this model wire."
        )

    def around_sampler(executor: Any, *args: Any, **kwargs: Any) -> Tensor:
        guider, sigmas, extra_args, _, noise, latent, mask = args[:7]
        if len(sigmas) < 2:
            return executor(*args, **kwargs)
        run = SamplerRun(
            guider=guider,
            sampler=executor.class_obj,
            levels=tuple(sigmas.tolist()),
            seed=extra_args.get("seed") or 0,
            noise=noise,
            mask=mask,
            from_full_noise=executor.class_obj.max_denoise(guider, sigmas) or not latent.any(),
            sample=lambda: executor(*args, **kwargs),
        )
        samples, report = guide(run)
        logger.info("%s: %s.", name, report)
        show(report)
        return samples

    model = model.clone()
    model.add_wrapper_with_key(WrappersMP.SAMPLER_SAMPLE, name, around_sampler)
    return model
