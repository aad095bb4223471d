"""A schedule as the phases of a run, for the sampler and for the editor's plot alike."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .schedule import LevelAt, Schedule, level_by_count, window

Kind = Literal["delay", "motion", "cfg", "late"]
PLOT_STEPS = 1000


class Phase(NamedTuple):
    """A stretch of the plot."""

    kind: Kind
    start: float
    end: float


def steps_by_phase(
    schedule: Schedule, levels: Sequence[float], level_at: LevelAt, from_full_noise: bool
) -> dict[Kind, range]:
    """The steps of a run over `levels`. The schedule's own levels, if any, replace `level_at`."""
    level_at = level_by_count(schedule.levels) if schedule.levels else level_at
    delay, total = schedule.delay or 0.0, len(levels) - 1
    motion = window(levels, level_at, delay, delay + schedule.tau, from_full_noise)
    cfg_end = window(levels, level_at, 0, schedule.cfg_until, from_full_noise).stop
    late = max(motion.stop, cfg_end) if schedule.cfg_until < 1 else total
    return {
        "delay": range(motion.start),
        "motion": motion,
        "cfg": range(motion.stop, late),
        "late": range(late, total),
    }


def phases(schedule: Schedule) -> list[Phase]:
    """A run from full noise: in steps if the schedule has levels, and else in shares."""
    levels = schedule.levels or [1 - step / PLOT_STEPS for step in range(PLOT_STEPS + 1)]
    unit = 1 if schedule.levels else PLOT_STEPS
    found = steps_by_phase(schedule, levels, level_by_count(levels), True)
    if schedule.is_off:
        found = {"cfg": range(len(levels) - 1)}
    return [Phase(kind, s.start / unit, s.stop / unit) for kind, s in found.items() if s]
