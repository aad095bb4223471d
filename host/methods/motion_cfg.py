"""MotionCFG in the host's sampler: in the window, the negative is the perturbed positive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

from comfy.model_patcher import set_model_options_post_cfg_function
from comfy.patcher_extension import WrappersMP
from comfy.sampler_helpers import convert_cond
from comfy.samplers import CFGGuider
from comfy.utils import pack_latents, unpack_latents
from torch import Tensor

from ...guidance.perturbation import draw_noise, perturb
from ...guidance.projection import project
from ...guidance.schedule import Schedule, level_by_count
from ...prompt.reading import Word
from ..families import family_of
from ..families.family import packed_shapes
from ..sampling.conds import with_text
from ..sampling.run import POSITIVE, PRE_CFG, Options, SamplerRun, with_wrapper
from ..scoped import replaced
from ..text.marked_prompt import Cond, Conditioning, MarkedPrompt, marks_in, marks_of
from .method import OFF, Sampled, Show, with_method

RECIPE_KEY = "motion_guidance_recipe"
# The paper's Appendix B.3.
FAILING_STRENGTH = 1.0
TEXT_ATTENTION_PATCHES = ("cross_attn.forward", "attn2.forward")

Variant = Literal["paper", "projected"]


def targets_of(mark: MarkedPrompt | None) -> list[tuple[Word, float]]:
    return [(word, gain) for word, gain in mark.reading.targets if gain] if mark else []


@dataclass(frozen=True)
class Recipe:
    """How to make the perturbed prompt afresh on each step."""

    noise_strength: float
    variation: int = 0
    marks: tuple[MarkedPrompt, ...] | None = None
    """The prompts that it was made for, with the words to perturb. None fits any prompt."""

    @property
    def caution(self) -> str:
        if self.noise_strength < FAILING_STRENGTH:
            return ""
        return (
            f"noise_strength {self.noise_strength:g} is in the range where the paper's clips break "
            f"down ({FAILING_STRENGTH:g} and up), so try 0.1 to 0.5"
        )

    def marks_for(self, conds: Sequence[Cond], where: str) -> list[MarkedPrompt | None]:
        """Whose words to perturb in each cond."""
        own = marks_of(conds, where)
        if self.marks is None:
            return own
        for mark in self.marks:
            if not any(mark.describes(cond["cross_attn"]) for cond in conds):
                raise ValueError(
                    f"`perturbed` was made from another prompt ({mark.reading.text[:60]!r}) than "
                    f"{where.lower()}. Feed both from the same Motion Token Extract."
                )
        return [
            next((mark for mark in self.marks if mark.describes(cond["cross_attn"])), None)
            for cond in conds
        ]

    def apply(
        self, embedding: Tensor, mark: MarkedPrompt | None, seed: int, level: float
    ) -> Tensor:
        strengths = {i: g for word, g in targets_of(mark) if mark for i in mark.token_indices[word]}
        connector = mark.connector if mark else None
        source = connector.source if connector else embedding
        noise = draw_noise(source.shape[-1], seed, self.variation, level)
        scale = mark.noise_scale if mark else 1.0
        perturbed = perturb(source, strengths, self.noise_strength * scale, noise)
        return connector(perturbed).to(embedding) if connector else perturbed


def perturbed_conditioning(
    conditioning: Conditioning, strength: float, variation: int
) -> Conditioning:
    """One fixed draw, which carries the recipe for fresh ones."""
    marks = marks_in(conditioning, "Perturbed Conditioning's input")
    recipe = Recipe(strength, variation, tuple(filter(None, marks)))
    return [
        [recipe.apply(embedding, mark, seed=0, level=0), {**extras, RECIPE_KEY: recipe}]
        for (embedding, extras), mark in zip(conditioning, marks, strict=True)
    ]


def recipe_of(perturbed: Conditioning) -> Recipe:
    """A bypassed Perturbed Conditioning passes the positive on, which is a recipe for no noise."""
    recipes = {extras[RECIPE_KEY] for _, extras in perturbed if RECIPE_KEY in extras}
    if len(recipes) > 1:
        raise ValueError(
            "`perturbed` joins several Perturbed Conditioning nodes. Combine the prompts first, "
            "and perturb the result once."
        )
    if recipes:
        return recipes.pop()
    return Recipe(0.0, marks=tuple(filter(None, marks_in(perturbed, "`perturbed`"))))


def one_branch_at_a_time(
    executor: Any, model: Any, branches: list[Any], *rest: Any
) -> list[Tensor]:
    return [executor(model, [branch], *rest)[0] for branch in branches]


def require_scale(scale: float, results: dict[str, Any]) -> Tensor:
    if isinstance(results["cond_scale"], Tensor) or results["cond_scale"] != scale:
        raise RuntimeError(
            "Another node puts its own cfg in place of MotionCFG's omega, as AnimateDiff's Custom "
            "CFG does. Remove it, and set cfg on the sampler."
        )
    return results["denoised"]


def projected(cond: Cond, results: dict[str, Any]) -> list[Tensor]:
    """The two predictions, with the perturbed one moved so that only the projected push is left."""
    positive, perturbed = results["conds_out"]
    if not (shapes := packed_shapes(cond)):
        return [positive, positive - project(positive - perturbed, positive)]
    streams = (unpack_latents(packed, shapes) for packed in (positive - perturbed, positive))
    return [positive, positive - pack_latents(list(map(project, *streams)))[0]]


@dataclass(frozen=True)
class MotionCFG:
    """Guides the early steps away from the prompt with noise on its motion words."""

    name: ClassVar[str] = "MotionCFG"
    recipe: Recipe
    schedule: Schedule
    variant: Variant

    def sample(self, run: SamplerRun) -> Sampled:
        recipe, schedule, variant = self.recipe, self.schedule, self.variant
        guider = run.guider
        if type(guider).predict_noise is not CFGGuider.predict_noise:
            raise ValueError(
                f"MotionCFG cannot work inside {type(guider).__name__}, which mixes its own "
                "branches. Use KSampler, CFG Guider, Basic Guider or MotionCFG Guider."
            )
        marks = recipe.marks_for(run.positive, POSITIVE)
        words = [word.text for mark in marks for word, _ in targets_of(mark)]
        if not words:
            return Sampled(
                run.sample(), "0 steps guided, because the prompt has no word to perturb"
            )

        sigma_at = level_by_count(schedule.levels) if schedule.levels else None
        family = family_of(run.model)
        delay = family.delay if schedule.delay is None else schedule.delay
        window = run.window(delay, delay + schedule.tau, sigma_at)
        total = len(run.sigmas) - 1
        until = run.window(0, schedule.cfg_until, sigma_at).stop
        late = range(schedule.late_start(window.stop, until, total), total)
        # Where no perturbed prompt is in use the branches are equal, which would only turn CFG off.
        perturbed = [
            cond for cond, mark in zip(run.positive, marks, strict=True) if targets_of(mark)
        ]
        steps = run.while_active(perturbed, window)
        # KJNodes' NAG acts on the first half of a batch, which would be the perturbed branch.
        apart = any(
            key.endswith(TEXT_ATTENTION_PATCHES) for key in guider.model_patcher.object_patches
        )

        def predict(
            step: int, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
        ) -> Tensor:
            if step not in window:
                return run.positive_alone(executor, x, timestep, options, *rest)
            check = partial(require_scale, schedule.scale)
            options = set_model_options_post_cfg_function(dict(options), check)
            if variant == "projected":
                # First, so that APG and its like work on the push that is used.
                options[PRE_CFG] = [partial(projected, run.positive[0]), *options.get(PRE_CFG, [])]
            if apart:
                options = with_wrapper(options, WrappersMP.CALC_COND_BATCH, one_branch_at_a_time)
            perturbed_conds = [
                with_text(
                    family,
                    cond,
                    partial(recipe.apply, mark=mark, seed=run.seed, level=run.sigmas[step]),
                )
                for cond, mark in zip(run.positive, marks, strict=True)
            ]
            with replaced(
                guider, conds={**guider.conds, "negative": perturbed_conds}, cfg=schedule.scale
            ):
                return executor(x, timestep, options, *rest)

        samples = run.sample_through(predict, {*range(window.start), *steps}, late)
        delayed = f", after {window.start} without CFG" if window.start else ""
        ending = f"; the last {len(late)} without CFG" if late else ""
        report = f"{run.describe(steps)}{delayed}{ending}; words: {', '.join(words)}"
        return Sampled(samples, "; ".join(filter(None, [report, recipe.caution])))


def with_motion_cfg(
    model: Any, recipe: Recipe, schedule: Schedule, variant: Variant, show: Show
) -> Any:
    if recipe.noise_strength == 0 or schedule.is_off:
        show(OFF)
        return model
    family_of(model.model)
    if recipe.caution:
        show(recipe.caution)
    return with_method(model, MotionCFG(recipe, schedule, variant), show)


def motion_cfg_guider(
    model: Any,
    positive: Conditioning,
    negative: Conditioning,
    perturbed: Conditioning,
    cfg: float,
    schedule: Schedule,
    variant: Variant,
    show: Show,
) -> CFGGuider:
    """A stock guider on the patched model."""
    recipe = recipe_of(perturbed)
    # Checked here too, so that wrong wiring shows before the model loads.
    recipe.marks_for(convert_cond(positive), "The guider's positive")
    guider = CFGGuider(with_motion_cfg(model, recipe, schedule, variant, show))
    guider.set_conds(positive, negative)
    guider.set_cfg(cfg)
    return guider
