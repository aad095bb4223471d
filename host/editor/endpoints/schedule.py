"""What the schedule's plot asks."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Interval, Len

from ....guidance.phases import phases
from ....guidance.schedule import Anchor, Schedule
from ...families.cogvideox import CogVideoX
from ...methods.presets import schedule_of
from .fields import Answer, Prompt, Share

MAX_LEVELS = 10_001


@dataclass
class Guider:
    """What the graph tells of the guider that takes the schedule."""

    has_noise: bool
    prompts: list[Prompt | None]
    """None for one that is not known before a run."""
    is_cogvideox: bool = False

    def why_off(self) -> str | None:
        if not self.has_noise:
            return "the guider's `perturbed` has no noise"
        with suppress(ValueError):  # The word panel shows what is wrong with `words`.
            if all(prompt and not prompt.reading().targets for prompt in self.prompts):
                return "the prompt has no word to perturb"
        return None


def plot(
    tau: Share = Schedule.tau,
    omega: Annotated[float, Interval(ge=0, le=1000)] = Schedule.omega,
    delay: Share = 0.0,
    anchor: Anchor = "positive",
    preset: str = "custom",
    no_delay: bool = False,
    cfg_until: Share = 1.0,
    levels: Annotated[tuple[float, ...], Len(0, MAX_LEVELS)] | None = None,
    guider: Guider | None = None,
) -> Answer:
    schedule = schedule_of(tau, omega, delay, anchor, preset, levels, no_delay, cfg_until)
    if schedule.delay is None:
        schedule = replace(schedule, delay=CogVideoX.delay if guider and guider.is_cogvideox else 0)
    why_off = "tau or omega is 0" if schedule.is_off else guider and guider.why_off()
    drawn = replace(schedule, tau=0) if why_off else schedule
    return {
        "phases": [phase._asdict() for phase in phases(drawn)],
        "scale": schedule.scale,
        "used": {"tau": schedule.tau, "omega": schedule.omega, "delay": schedule.delay},
        "why_off": why_off,
    }
