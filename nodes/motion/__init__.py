"""Nodes for more or less motion."""

from .motion_amount import MotionAmount
from .motion_cfg import MotionCFG
from .motion_cfg_guider import MotionCFGGuider
from .perturbed_conditioning import PerturbedConditioning
from .piecewise_schedule import PiecewiseSchedule

NODES = (
    MotionAmount,
    MotionCFG,
    MotionCFGGuider,
    PerturbedConditioning,
    PiecewiseSchedule,
)
