"""MotionCFG in the host's sampler: in the window, the negative is the perturbed positive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

from comfy.sampler_helpers import convert_cond
from comfy.samplers import CFGGuider
from comfy.utils import pack_latents, unpack_latents
from torch import Tensor

from ...guidance.perturbation import draw_noise, perturb
from ...guidance.phases import steps_by_phase
from ...guidance.projection import project
from ...guidance.schedule import Schedule
from ...prompt.reading import Word
from ..families import family_of
from ..families.family import packed_shapes
from ..sampling.conds import with_text
from ..sampling.contrast import Contrast
from ..sampling.run import POSITIVE, SamplerRun
from ..text.marked_prompt import Cond, Conditioning, MarkedPrompt, marks_in, marks_of
from .method import OFF, Sampled, Show, with_method

RECIPE_KEY = "motion_guidance_recipe"
# The paper's Appendix B.3.
FAILING_STRENGTH = 1.0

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


def require_order(negative: Conditioning, perturbed: Conditioning) -> None:
    in_negative, in_perturbed = (
        any(RECIPE_KEY in extras for _, extras in wire) for wire in (negative, perturbed)
    )
    if in_negative and not in_perturbed:
        raise ValueError(
            "The guider's `negative` and `perturbed` are swapped. Connect Perturbed Conditioning "
            "to `perturbed`, and the negative prompt to `negative`."
        )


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


def projected(cond: Cond, push: Tensor, positive: Tensor) -> Tensor:
    if not (shapes := packed_shapes(cond)):
        return project(push, positive)
    streams = (unpack_latents(packed, shapes) for packed in (push, positive))
    return pack_latents(list(map(project, *streams)))[0]


@dataclass(frozen=True)
class MotionCFG:
    """Guides the early steps away from the prompt with noise on its motion words."""

    name: ClassVar[str] = "MotionCFG"
    recipe: Recipe
    schedule: Schedule
    variant: Variant

    def sample(self, run: SamplerRun) -> Sampled:
        recipe, schedule, variant = self.recipe, self.schedule, self.variant
        marks = recipe.marks_for(run.positive, POSITIVE)
        words = [word.text for mark in marks for word, _ in targets_of(mark)]
        if not words:
            return Sampled(
                run.sample(), "0 steps guided, because the prompt has no word to perturb"
            )

        family = family_of(run.model)
        if schedule.delay is None:
            schedule = replace(schedule, delay=family.delay)
        phases = steps_by_phase(schedule, run.sigmas, run.sigma_at, run.from_full_noise)
        window, late = phases["motion"], phases["late"]
        # Where no perturbed prompt is in use the branches are equal, which would only turn CFG off.
        perturbed = [
            cond for cond, mark in zip(run.positive, marks, strict=True) if targets_of(mark)
        ]
        steps = run.while_active(perturbed, window)
        refine = partial(projected, run.positive[0]) if variant == "projected" else None

        def predict(step: int, *call: Any) -> Tensor:
            if step not in window:
                return run.positive_alone(*call)
            perturbed_conds = [
                with_text(
                    family,
                    cond,
                    partial(recipe.apply, mark=mark, seed=run.seed, level=run.sigmas[step]),
                )
                for cond, mark in zip(run.positive, marks, strict=True)
            ]
            return Contrast(run, perturbed_conds, schedule.scale, refine).predict(*call)

        samples = run.sample_through(predict, {*phases["delay"], *steps}, late, adds_branch=True)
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
    require_order(negative, perturbed)
    recipe = recipe_of(perturbed)
    # Checked here too, so that wrong wiring shows before the model loads.
    recipe.marks_for(convert_cond(positive), "The guider's positive")
    guider = CFGGuider(with_motion_cfg(model, recipe, schedule, variant, show))
    guider.set_conds(positive, negative)
    guider.set_cfg(cfg)
    return guider
