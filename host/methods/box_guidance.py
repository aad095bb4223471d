"""Box and syntax guidance in the host's sampler."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

from torch import Tensor

from ...guidance import box_methods
from ...guidance.box_methods import BOX_METHODS, BoxMethod, Update
from ...layout.model import Layout
from ...layout.planner.plan import why_no_plan
from ..attention.bias import AttentionBias
from ..attention.guided_prompt import GuidedPrompt, guided_prompt, layouts_for
from ..attention.map_pass import MapPass
from ..families import family_of
from ..gradient.latent_guidance import LatentGuidance
from ..gradient.memory import is_short_of_memory, require_memory, reserve_memory
from ..sampling.context_windows import context_windows_of
from ..sampling.moving_latent import carrying
from ..sampling.run import POSITIVE, Options, SamplerRun
from ..text.marked_prompt import marks_of
from .method import OFF, Sampled, Show, with_method

Constraints = Literal["default", "boxes", "syntax", "boxes and syntax"]


@dataclass(frozen=True)
class BoxGuidance:
    """Holds subjects and their verbs to boxes, by a bias on the attention or by gradients."""

    name: ClassVar[str] = "Syntax Attention Guidance"
    method: str
    strength: float = 1.0
    layout: Layout | None = None
    constraints: Constraints = "default"
    first_block: float = 0.0
    last_block: float = 0.5

    @property
    def abilities(self) -> BoxMethod:
        return BOX_METHODS[self.method]

    @property
    def uses_boxes(self) -> bool:
        return self.constraints != "syntax"

    @property
    def uses_syntax(self) -> bool:
        return (
            self.abilities.syntax_by_default
            if self.constraints == "default"
            else "syntax" in self.constraints
        )

    def __post_init__(self) -> None:
        if self.uses_syntax and not self.abilities.takes_gradients:
            raise ValueError(
                "The syntax loss needs gradients, and method `bias` has none. Set method to "
                "`gradient`, or constraints to `boxes`."
            )

    def updates(self, run: SamplerRun) -> dict[int, list[Update]]:
        if self.abilities.updates is None:
            return {}
        planned = self.abilities.updates(flow_levels(run), run.from_full_noise, run.window)
        wanted = {"box": self.uses_boxes, "syntax": self.uses_syntax}
        kept = {step: [u for u in due if wanted[u.constraint]] for step, due in planned.items()}
        return {step: due for step, due in kept.items() if due}

    def sample(self, run: SamplerRun) -> Sampled:
        windows = context_windows_of(run)
        if windows and self.abilities.takes_gradients:
            raise ValueError(
                f"Method `{self.method}` takes its gradient over the whole clip, which context "
                "windows split. Set method to `bias`, or remove the context window node."
            )
        family, prompts = family_of(run.model), prompts_of(self, run)
        if not prompts:
            marks = filter(None, marks_of(run.positive, POSITIVE))
            return Sampled(run.sample(), f"Off. {why_no_plan(next(marks).reading)}")
        family.check_patches(run.guider.model_options)
        updates = self.updates(run)
        biases = self.abilities.biases and self.uses_boxes
        biased = box_methods.biased_steps(flow_levels(run)) if biases else range(0)
        bias = AttentionBias(family, prompts, self.strength, windows)
        steps = run.while_active([prompt.cond for prompt in prompts], sorted({*biased, *updates}))
        updates = {step: due for step, due in updates.items() if step in steps}

        latent = None
        if updates:
            depths = family.depths(self.first_block, self.last_block)
            require_memory(run, family)
            off_device = is_short_of_memory(run, family, depths)
            passes = [MapPass(family, prompt, depths, off_device) for prompt in prompts]
            latent = LatentGuidance(passes, updates, self.strength, run.mask)
            run = carrying(run, latent.carried)

        def predict(
            step: int, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
        ) -> Tensor:
            if latent:
                x = latent.moved(step, x, timestep, options)
            evaluate = partial(bias.predict, executor) if step in biased else executor
            return evaluate(x, timestep, options, *rest)

        samples = run.sample_through(predict, steps)

        boxed = [
            p.words[word].text for p in prompts for region in p.regions for word in region.words
        ]
        report = [f"{self.method}, {run.describe(steps)}"]
        if boxed:
            report.append(f"words in boxes: {', '.join(boxed)}")
        if latent:
            report.append(latent.describe())
        return Sampled(samples, "; ".join(report))


def flow_levels(run: SamplerRun) -> list[float]:
    return list(map(family_of(run.model).flow_level, run.sigmas))


def prompts_of(settings: BoxGuidance, run: SamplerRun) -> list[GuidedPrompt]:
    family, conds = family_of(run.model), run.positive
    marked = [(c, mark) for c, mark in zip(conds, marks_of(conds, POSITIVE), strict=True) if mark]
    layouts: list[Layout] = [()] * len(marked)
    if settings.uses_boxes:
        mask = None if run.mask is None else family.video(run.mask, conds[0])
        layouts = layouts_for(settings.layout, marked, mask)
    prompts = [
        guided_prompt(
            family,
            cond,
            mark,
            layout,
            run.noise,
            mark.reading.words if settings.uses_syntax else (),
        )
        for (cond, mark), layout in zip(marked, layouts, strict=True)
    ]
    if not settings.uses_boxes and not any(prompt.pairs for prompt in prompts):
        raise ValueError(
            "The syntax loss needs a subject with a verb, and the prompt has none. Pair them in "
            "Motion Token Extract's `words`, or guide with boxes."
        )
    return [prompt for prompt in prompts if prompt.regions or prompt.pairs]


def with_box_guidance(model: Any, settings: BoxGuidance, show: Show) -> Any:
    if settings.strength == 0:
        show(OFF)
        return model
    family = family_of(model.model)
    family.depths(settings.first_block, settings.last_block)
    if settings.abilities.takes_gradients and family.no_gradient:
        raise ValueError(
            f"Method `{settings.method}` cannot work on {family.name}: {family.no_gradient}. Set "
            "method to `bias`."
        )
    model = with_method(model, settings, show)
    if settings.abilities.takes_gradients:
        reserve_memory(model, settings.name)
    return model
