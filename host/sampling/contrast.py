"""Guidance away from a perturbed prompt, under any guider.

The push is the positive's prediction less the perturbed one's. A stock guider makes it as its CFG,
with the perturbed prompt for a negative. Any other keeps its own mix, and the push goes on top.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from ..compat import host
from ..scoped import replaced
from ..text.marked_prompt import Cond
from .run import PRE_CFG, Options, SamplerRun, with_wrapper

TEXT_ATTENTION_PATCHES = ("cross_attn.forward", "attn2.forward")

Refine = Callable[[Tensor, Tensor], Tensor]
"""Gives the push to use, from the whole push and the positive's prediction."""


@dataclass(frozen=True)
class Contrast:
    """One step's prediction as perturbed + scale (positive − perturbed)."""

    run: SamplerRun
    perturbed: list[Cond]
    scale: float
    refine: Refine | None = None

    def predict(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        way = self.as_negative if self.run.has_stock_guider else self.on_top
        return way(executor, x, timestep, options, *rest)

    def as_negative(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        guider = self.run.guider
        options = host.set_model_options_post_cfg_function(dict(options), self.require_scale)
        if self.refine:
            # First, so that APG and its like work on the push that is used.
            options[PRE_CFG] = [self.refined_branches, *options.get(PRE_CFG, [])]
        if must_run_apart(guider, options):
            options = with_wrapper(options, host.CALC_COND_BATCH, one_branch_at_a_time)
        with replaced(guider, conds={**guider.conds, "negative": self.perturbed}, cfg=self.scale):
            return executor(x, timestep, options, *rest)

    def on_top(
        self, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
    ) -> Tensor:
        conds = self.run.guider.conds["positive"]
        seen: list[Tensor] = []

        def note_positive(executor: Any, model: Any, branches: list[Any], *rest: Any) -> Any:
            predictions = executor(model, branches, *rest)
            # A guider may go on to run the positive with layers skipped, so the first one counts.
            if not seen:
                seen.extend(p for b, p in zip(branches, predictions, strict=True) if b is conds)
            return predictions

        def evaluate(branch: list[Cond]) -> Tensor:
            return host.calc_cond_batch(self.run.model, [branch], x, timestep, options)[0]

        watched = with_wrapper(options, host.CALC_COND_BATCH, note_positive)
        denoised = executor(x, timestep, watched, *rest)
        # Context windows evaluate cut copies of the conds, so the whole positive is never seen.
        positive = seen[0] if seen else evaluate(conds)
        return denoised + (self.scale - 1) * self.push(positive, evaluate(self.perturbed))

    def push(self, positive: Tensor, perturbed: Tensor) -> Tensor:
        return self.refine(positive - perturbed, positive) if self.refine else positive - perturbed

    def refined_branches(self, results: dict[str, Any]) -> list[Tensor]:
        positive, perturbed = results["conds_out"]
        return [positive, positive - self.push(positive, perturbed)]

    def require_scale(self, results: dict[str, Any]) -> Tensor:
        if isinstance(results["cond_scale"], Tensor) or results["cond_scale"] != self.scale:
            raise RuntimeError(
                "Another node puts its own cfg in place of MotionCFG's omega, as AnimateDiff's "
                "Custom CFG does. Remove it, and set cfg on the sampler."
            )
        return results["denoised"]


def must_run_apart(guider: Any, options: Options) -> bool:
    """Whether another node would spoil a batch of the positive and the perturbed prompt."""
    settings = options["transformer_options"]
    return (
        # KJNodes' NAG acts on the first half of a batch, which would be the perturbed branch.
        any(key.endswith(TEXT_ATTENTION_PATCHES) for key in guider.model_patcher.object_patches)
        # The host's NAG gives both branches one attention output, which leaves no push.
        or "attn1_output_patch" in settings.get("patches", {})
        # InfiniteTalk's audio layers fail on a batch of two.
        or "audio_embeds" in settings
    )


def one_branch_at_a_time(
    executor: Any, model: Any, branches: list[Any], *rest: Any
) -> list[Tensor]:
    return [executor(model, [branch], *rest)[0] for branch in branches]
