"""Box and syntax guidance in the host's sampler."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

from torch import Tensor

from ...guidance.box_methods import (
    BIAS_UNTIL_LEVEL,
    BOX_METHODS,
    DRAG_UNTIL_LEVEL,
    BoxMethod,
    Update,
)
from ...layout.model import Layout
from ..attention.bias import AttentionBias
from ..attention.guided_prompt import GuidedPrompt, guided_prompt
from ..attention.map_pass import MapPass
from ..families import family_of
from ..gradient.latent_guidance import LatentGuidance
from ..gradient.memory import is_short_of_memory, require_memory, reserve_memory
from ..graph.graph import running_graph
from ..graph.next_sampler import goes_on_with
from ..sampling.context_windows import context_windows_of
from ..sampling.layouts import Note, layouts_for
from ..sampling.moving_latent import carrying
from ..sampling.picture_drag import PictureDrag
from ..sampling.run import POSITIVE, Options, SamplerRun
from ..text.marked_prompt import marks_of
from .method import OFF, Sampled, Show, with_method

Constraints = Literal["default", "boxes", "syntax", "boxes and syntax"]
NOTHING = "nothing to guide, so sampling is stock"
NODE_ID = "MotionGuidance_SyntaxAttentionGuidance"


@dataclass(frozen=True)
class BoxGuidance:
    """Holds subjects to their boxes and actions to their times.

    It biases the attention to the text, drags the things of a start picture, and takes gradients.
    """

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

    @property
    def biases(self) -> bool:
        return self.abilities.biases and self.uses_boxes

    def biased_steps(self, run: SamplerRun) -> range:
        return run.steps_down_to(BIAS_UNTIL_LEVEL) if self.biases else range(0)

    def updates(self, run: SamplerRun, has_boxes: bool = True) -> dict[int, list[Update]]:
        if self.abilities.updates is None:
            return {}
        planned = self.abilities.updates(
            run.flow_levels, run.from_full_noise, run.window, run.level_for_size
        )
        wanted = {
            "box": self.uses_boxes and has_boxes,
            "syntax": self.uses_syntax and (has_boxes or self.constraints != "default"),
        }
        kept = {step: [u for u in due if wanted[u.constraint]] for step, due in planned.items()}
        return {step: due for step, due in kept.items() if due}

    def sample(self, run: SamplerRun) -> Sampled:
        notes: list[str] = []
        family, prompts = family_of(run.model), prompts_of(self, run, notes.append)
        layout = tuple(dict.fromkeys(track for prompt in prompts for track in prompt.layout))
        if not (layout or any(p.actions or "syntax" in self.constraints for p in prompts)):
            return Sampled(run.sample(), "\n".join([NOTHING, *notes]))
        windows = context_windows_of(run)
        if windows and self.abilities.takes_gradients:
            raise ValueError(
                f"Method `{self.method}` takes its gradient over the whole clip, which context "
                "windows split. Set method to `bias`, or remove the context window node."
            )
        family.check_patches(run.guider.model_options)
        updates = self.updates(run, bool(layout))
        drag = PictureDrag(run, layout if self.biases else (), self.strength)
        # A raised verb would hold a dragged subject to the verb's own way, and off its path.
        bias = AttentionBias(family, prompts, self.strength, windows, raises_verbs=not drag.names)
        biased = self.biased_steps(run) if bias.biases else range(0)
        steps = run.while_active([prompt.cond for prompt in prompts], sorted({*biased, *updates}))
        updates = {step: due for step, due in updates.items() if step in steps}
        dragged = [s for s in run.steps_down_to(DRAG_UNTIL_LEVEL) if s in steps and drag.names]

        latent = None
        if updates:
            depths = family.depths(self.first_block, self.last_block)
            require_memory(run, family)
            off_device = is_short_of_memory(run, family, depths)
            passes = [
                MapPass(family, p, depths, off_device) for p in prompts if p.regions or p.pairs
            ]
            latent = LatentGuidance(passes, updates, self.strength, run.mask)
            run = carrying(run, latent.carried)

        def predict(
            step: int, executor: Any, x: Tensor, timestep: Tensor, options: Options, *rest: Any
        ) -> Tensor:
            if latent:
                x = latent.moved(step, x, timestep, options)
            evaluate = partial(bias.predict, executor) if step in biased else executor
            denoised = evaluate(x, timestep, options, *rest)
            return drag.steered(denoised, step) if step in dragged else denoised

        samples = run.sample_through(predict, steps)

        report = [f"{self.method}, {run.describe(steps)}", *describe_words(prompts)]
        if dragged:
            names = ", ".join(drag.names)
            report.append(f"carried from the picture in {len(dragged)} of them: {names}")
        if latent:
            report.append(latent.describe())
        notes += self.left_over(run, bool(layout))
        return Sampled(samples, "\n".join(["; ".join(report), *notes]))

    def left_over(self, run: SamplerRun, has_boxes: bool) -> list[str]:
        """What to say if the run stops inside the window, as Wan 2.2's high-noise sampler may."""
        rest = replace(run, sigmas=(run.sigmas[-1], 0.0), from_full_noise=False)
        is_inside = run.sigmas[-1] and (self.biased_steps(rest) or self.updates(rest, has_boxes))
        if not is_inside or goes_on_with(NODE_ID, *running_graph()):
            return []
        return [
            f"Only a part is guided: this sampler stops at noise level {run.sigmas[-1]:.3f}, "
            f"inside the window. Put {self.name}, with the same inputs, on the next sampler's "
            "model too (Wan 2.2's low-noise model)."
        ]


def describe_words(prompts: list[GuidedPrompt]) -> list[str]:
    boxed = [p.words[word].text for p in prompts for region in p.regions for word in region.words]
    timed = [
        f"{' '.join(p.words[word].text for word in action.words)} "
        f"({action.start:.0%} to {action.end:.0%})"
        for p in prompts
        for action in p.actions
    ]
    lists = {"words in boxes": boxed, "actions in order": timed}
    return [f"{name}: {', '.join(items)}" for name, items in lists.items() if items]


def prompts_of(
    settings: BoxGuidance, run: SamplerRun, note: Note = lambda _: None
) -> list[GuidedPrompt]:
    """Those of the run's positive prompts that have something to guide."""
    family, conds = family_of(run.model), run.positive
    marked = [(c, mark) for c, mark in zip(conds, marks_of(conds, POSITIVE), strict=True) if mark]
    layouts: list[Layout] = [()] * len(marked)
    if settings.uses_boxes:
        layouts = layouts_for(settings.layout, [mark.reading for _, mark in marked], run, note)
    prompts = [
        guided_prompt(
            family,
            cond,
            mark,
            layout,
            run.noise,
            mark.reading.words if settings.uses_syntax else (),
            in_order=settings.biases,
        )
        for (cond, mark), layout in zip(marked, layouts, strict=True)
    ]
    if not settings.uses_boxes and not any(prompt.pairs for prompt in prompts):
        raise ValueError(
            "The syntax loss needs a subject with a verb, and the prompt has none. Pair them in "
            "`words`, or guide with boxes."
        )
    return [prompt for prompt in prompts if prompt.regions or prompt.pairs or prompt.actions]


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
