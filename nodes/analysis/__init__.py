"""Nodes that measure and compare."""

from .attention_maps import AttentionMaps
from .baseline import Baseline
from .compare_motion import CompareMotion

NODES = (
    AttentionMaps,
    Baseline,
    CompareMotion,
)
