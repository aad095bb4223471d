"""Every method as a short run on any model, with a random prompt that needs no text encoder."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import comfy.sample
import torch
from torch import Tensor

from ...guidance.schedule import Schedule
from ...harness.sampling import sample
from ...host.methods.baselines import CADS
from ...host.methods.box_guidance import BoxGuidance, with_box_guidance
from ...host.methods.method import Show, with_method
from ...host.methods.motion_amount import MotionAmount, with_motion_amount
from ...host.methods.motion_cfg import Recipe, Variant, with_motion_cfg
from ..guided_scene import LAYOUT, PROMPT, random_prompt


@dataclass(frozen=True)
class Case:
    """A model, and the shapes of what it samples."""

    model: Any
    latent: Any
    text_width: int
    extras: dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """One way to guide a run."""

    patch: Callable[[Any, Show], Any]
    says: str = "steps guided"
    """What its report must hold, so that a run which guides nothing cannot pass."""
    prompt: str = PROMPT
    from_picture: bool = False
    takes_gradients: bool = False

    def run(self, case: Case, steps: int, cfg: float, guided: bool = True) -> Tensor:
        """The sampled video, or without `guided` that of stock sampling on the same inputs."""
        reports: list[str] = []
        model = self.patch(case.model, reports.append) if guided else case.model
        conds = random_prompt(case.text_width, self.prompt, **case.extras)
        latent, mask = case.latent, None
        if self.from_picture:
            latent = comfy.sample.prepare_noise(latent, seed=1)
            mask = torch.ones(1, 1, *video_of(latent).shape[2:])
            mask[:, :, 0] = 0
        result = video_of(sample(model, *conds, latent, steps=steps, cfg=cfg, noise_mask=mask))
        if guided and (self.says not in reports[0] or "0 steps guided" in reports[0]):
            raise RuntimeError(f"The run reported: {reports[0]}")
        return result


def video_of(latent: Any) -> Tensor:
    return latent.unbind()[0] if latent.is_nested else latent


def amount(*settings: Any) -> Trial:
    return Trial(lambda model, show: with_motion_amount(model, MotionAmount(*settings), show))


def motion_cfg(variant: Variant) -> Trial:
    recipe, schedule = Recipe(0.5), Schedule(tau=0.5)
    return Trial(lambda model, show: with_motion_cfg(model, recipe, schedule, variant, show))


def boxes(method: str, layout: Any = LAYOUT, **more: Any) -> Trial:
    settings = BoxGuidance(method, layout=layout)
    more["takes_gradients"] = settings.abilities.takes_gradients
    return Trial(lambda model, show: with_box_guidance(model, settings, show), **more)


TRIALS = {
    "more motion": amount(1.0),
    "less motion": amount(-1.0),
    "locked camera": amount(1.0, "locked"),
    "MotionCFG": motion_cfg("paper"),
    "projected": motion_cfg("projected"),
    "CADS": Trial(lambda model, show: with_method(model, CADS(0.6, 0.9, 0.25, 1.0), show)),
    "bias": boxes("bias"),
    "dragged picture": boxes("bias", says="carried from the picture", from_picture=True),
    "events": boxes(
        "bias", None, says="actions in order", prompt="a dog sits, then it barks, then it sleeps"
    ),
    "gradient": boxes("gradient", says="moved the latent"),
    "paper": boxes("paper", says="moved the latent"),
}
