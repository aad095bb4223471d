"""MotionCFG in the host's sampler: in the window, the negative is the perturbed positive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

from torch import Tensor

from ...guidance.perturbation import draw_noise, perturb
from ...guidance.phases import steps_by_phase
from ...guidance.projection import project
from ...guidance.schedule import Schedule
from ..compat import host
from ..families import family_of
from ..families.family import packed_shapes
from ..sampling.run import POSITIVE, SamplerRun
from ..text.marked_prompt import Cond, Conditioning, MarkedPrompt, marks_in, marks_of
from .method import OFF, Sampled, Show, with_method
from .word_guidance import Strengths, WordGuidance, Wording, by_token, edited, wording_of

RECIPE_KEY = "motion_guidance_recipe"
# The paper's Appendix B.3.
FAILING_STRENGTH = 1.0

Variant = Literal["paper", "projected"]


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
                    f"{where.lower()}. Feed both from the same text-encoding node."
                )
        return [
            next((mark for mark in self.marks if mark.describes(cond["cross_attn"])), None)
            for cond in conds
        ]

    def noised(
        self, seed: int, source: Tensor, mark: MarkedPrompt, strengths: Strengths, sigma: float
    ) -> Tensor:
        noise = draw_noise(source.shape[-1], seed, self.variation, sigma)
        size = self.noise_strength * mark.noise_scale
        return perturb(source, by_token(mark, strengths), size, noise)


def wording(mark: MarkedPrompt) -> Wording:
    return wording_of(mark, dict(mark.reading.targets))


def perturbed_conditioning(
    conditioning: Conditioning, strength: float, variation: int
) -> Conditioning:
    """One fixed draw. It carries what fresh ones need as plain data, so that it can be saved."""
    marks = marks_in(conditioning, "Perturbed Conditioning's input")

    def drawn(embedding: Tensor, mark: MarkedPrompt) -> Tensor:
        noised, pushed = Recipe(strength, variation).noised, wording(mark).pushed
        return edited(embedding, mark, lambda source: noised(0, source, mark, pushed, 0))

    return [
        [
            drawn(clean, mark) if mark else clean,
            {**extras, RECIPE_KEY: (strength, variation, clean)},
        ]
        for (clean, extras), mark in zip(conditioning, marks, strict=True)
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
    made = [(extras[RECIPE_KEY], extras) for _, extras in perturbed if RECIPE_KEY in extras]
    settings = {(strength, variation) for (strength, variation, _), _ in made} or {(0.0, 0)}
    if len(settings) > 1:
        raise ValueError(
            "`perturbed` joins several Perturbed Conditioning nodes. Combine the prompts first, "
            "and perturb the result once."
        )
    prompts = [[clean, extras] for (*_, clean), extras in made] or perturbed
    return Recipe(*settings.pop(), tuple(filter(None, marks_in(prompts, "`perturbed`"))))


def projected(cond: Cond, push: Tensor, positive: Tensor) -> Tensor:
    if not (shapes := packed_shapes(cond)):
        return project(push, positive)
    streams = (host.unpack_latents(packed, shapes) for packed in (push, positive))
    return host.pack_latents(list(map(project, *streams)))[0]


@dataclass(frozen=True)
class MotionCFG:
    """Guides the early steps away from the prompt with noise on its motion words."""

    name: ClassVar[str] = "MotionCFG"
    recipe: Recipe
    schedule: Schedule
    variant: Variant

    def sample(self, run: SamplerRun) -> Sampled:
        recipe, schedule = self.recipe, self.schedule
        marks = recipe.marks_for(run.positive, POSITIVE)
        wordings = [wording(mark) if mark else None for mark in marks]
        if not any(w and (w.pushed or w.calmed) for w in wordings):
            return Sampled(
                run.sample(), "0 steps guided, because the prompt has no word to perturb"
            )

        if schedule.delay is None:
            schedule = replace(schedule, delay=family_of(run.model).delay)
        phases = steps_by_phase(schedule, run.sigmas, run.sigma_at, run.from_full_noise)
        delay, late = phases["delay"], phases["late"]
        words = WordGuidance(
            run,
            wordings,
            phases["motion"],
            schedule.scale,
            partial(recipe.noised, run.seed),
            partial(projected, run.positive[0]) if self.variant == "projected" else None,
        )

        def predict(step: int, executor: Any, *call: Any) -> Tensor:
            if step in delay or step in late:
                executor = partial(run.positive_alone, executor)
            return words.predict(step, executor, *call)

        samples = run.sample_through(predict, {*delay, *words.steps}, late, adds_branch=True)
        delayed = f", after {len(delay)} without CFG" if delay else ""
        ending = f"; the last {len(late)} without CFG" if late else ""
        guided = run.describe(words.pushed_steps or words.calmed_steps) + delayed + ending
        return Sampled(
            samples, "; ".join(filter(None, [guided, *words.describe(), recipe.caution]))
        )


def with_motion_cfg(
    model: Any, recipe: Recipe, schedule: Schedule, variant: Variant, show: Show
) -> Any:
    if recipe.noise_strength == 0 or schedule.is_off:
        show(OFF)
        return model
    family_of(model.model)
    if recipe.caution:
        show(recipe.caution)
    return with_method(
        model, MotionCFG(recipe, schedule, variant), show, instead_of="Motion Amount"
    )


def motion_cfg_guider(
    model: Any,
    positive: Conditioning,
    negative: Conditioning,
    perturbed: Conditioning,
    cfg: float,
    schedule: Schedule,
    variant: Variant,
    show: Show,
) -> Any:
    """A stock guider on the patched model."""
    require_order(negative, perturbed)
    recipe = recipe_of(perturbed)
    # Checked here too, so that wrong wiring shows before the model loads.
    recipe.marks_for(host.convert_cond(positive), "The guider's positive")
    guider = host.CFGGuider(with_motion_cfg(model, recipe, schedule, variant, show))
    guider.set_conds(positive, negative)
    guider.set_cfg(cfg)
    return guider
