"""Nodes that say where each subject goes."""

from .box_prior import BoxPrior
from .from_bounding_box import BoxesFromBoundingBox
from .from_mask import BoxesFromMask
from .from_spline import BoxesFromSpline
from .from_tracks import BoxesFromTracks
from .syntax_attention_guidance import SyntaxAttentionGuidance

NODES = (
    BoxPrior,
    BoxesFromBoundingBox,
    BoxesFromMask,
    BoxesFromSpline,
    BoxesFromTracks,
    SyntaxAttentionGuidance,
)
