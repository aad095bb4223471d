"""Nodes that measure and compare."""

from .attention_maps import AttentionMaps
from .baseline import Baseline
from .compare_motion import CompareMotion
from .motion_sweep import MotionSweep

NODES = (
    AttentionMaps,
    Baseline,
    CompareMotion,
    MotionSweep,
)
