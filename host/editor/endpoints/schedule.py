"""What the schedule's plot asks."""

from typing import Annotated

from annotated_types import Interval, Len

from ....guidance.phases import phases
from ....guidance.schedule import Anchor
from ...families.cogvideox import CogVideoX
from ...methods.presets import schedule_of
from .fields import Answer, Share

MAX_LEVELS = 10_001


def plot(
    tau: Share,
    omega: Annotated[float, Interval(ge=0, le=1000)],
    delay: Share = 0.0,
    anchor: Anchor = "positive",
    preset: str = "custom",
    no_delay: bool = False,
    cfg_until: Share = 1.0,
    levels: Annotated[tuple[float, ...], Len(0, MAX_LEVELS)] | None = None,
) -> Answer:
    schedule = schedule_of(tau, omega, delay, anchor, preset, levels, no_delay, cfg_until)
    return {
        "phases": [phase._asdict() for phase in phases(schedule)],
        "scale": schedule.scale,
        "is_off": schedule.is_off,
        "family_delay": CogVideoX.delay if schedule.delay is None else None,
    }
