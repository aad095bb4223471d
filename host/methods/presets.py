"""Piecewise Schedule's settings as a schedule, for a run and for the editor's plot alike."""

from ...guidance.schedule import Anchor, Schedule, falls
from ..families.cogvideox import CogVideoX

# (tau, omega, delay)
PRESETS = {
    "motion": (0.1, 6.0, 0.0),
    "counting": (0.2, 6.0, 0.0),
    "cogvideox": (0.1, 6.0, CogVideoX.delay),
}


def schedule_of(
    tau: float,
    omega: float,
    delay: float,
    anchor: Anchor,
    preset: str,
    levels: tuple[float, ...] | None,
    no_delay: bool,
    cfg_until: float,
) -> Schedule:
    tau, omega, delay = PRESETS.get(preset, (tau, omega, delay))
    if levels is not None and (len(levels) < 2 or not falls(levels)):
        raise ValueError(
            "`sigmas` must hold at least one step, with noise levels that fall. Connect the "
            "scheduler that feeds the sampler, or leave the input empty."
        )
    return Schedule(tau, omega, 0.0 if no_delay else delay or None, anchor, levels, cfg_until)
