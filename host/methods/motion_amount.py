"""Motion Amount: one dial for more or less motion, on any model and at any size."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from ...guidance.schedule import Schedule
from ..families import family_of
from ..sampling.run import SamplerRun
from .method import OFF, Sampled, Show, with_method
from .motion_cfg import MotionCFG, Recipe

Camera = Literal["free", "locked"]
LAST_LEVEL = 0.85
NOISE_STRENGTH = 0.5
OMEGA = 6.0


@dataclass(frozen=True)
class MotionAmount:
    """Pushes the steps that settle the motion towards more of it, or towards less."""

    name: ClassVar[str] = "Motion Amount"
    amount: float
    camera: Camera = "free"

    def sample(self, run: SamplerRun) -> Sampled:
        tau = len(run.steps_down_to(LAST_LEVEL)) / (len(run.sigmas) - 1)
        omega = self.amount * (OMEGA if self.amount > 0 else 1)
        schedule = Schedule(tau, omega, levels=run.sigmas)
        return MotionCFG(Recipe(NOISE_STRENGTH), schedule, "paper").sample(run)


def with_motion_amount(model: Any, settings: MotionAmount, show: Show) -> Any:
    if settings.amount == 0 and settings.camera == "free":
        show(OFF)
        return model
    family_of(model.model)
    return with_method(model, settings, show)
