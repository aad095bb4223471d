"""The list of nodes that ComfyUI registers."""

from comfy_api.latest import ComfyExtension, io

from ..host.editor.endpoints import ROUTES
from ..host.editor.routes import add_help_fallbacks, add_routes
from .analysis.attention_maps import AttentionMaps
from .analysis.baseline import Baseline
from .analysis.compare_motion import CompareMotion
from .boxes.box_prior import BoxPrior
from .boxes.from_bounding_box import BoxesFromBoundingBox
from .boxes.from_mask import BoxesFromMask
from .boxes.from_spline import BoxesFromSpline
from .boxes.from_tracks import BoxesFromTracks
from .boxes.syntax_attention_guidance import SyntaxAttentionGuidance
from .language_models.from_clip import LanguageModelClip
from .language_models.from_transformers import LanguageModelTransformers
from .language_models.question import LanguageModelQuestion
from .language_models.reply import LanguageModelReply
from .motion.motion_cfg import MotionCFG
from .motion.motion_cfg_guider import MotionCFGGuider
from .motion.perturbed_conditioning import PerturbedConditioning
from .motion.piecewise_schedule import PiecewiseSchedule
from .search_aliases import searchable
from .words.motion_token_extract import MotionTokenExtract

NODES: list[type[io.ComfyNode]] = [
    MotionTokenExtract,
    MotionCFG,
    PerturbedConditioning,
    PiecewiseSchedule,
    MotionCFGGuider,
    BoxPrior,
    SyntaxAttentionGuidance,
    AttentionMaps,
    CompareMotion,
    BoxesFromMask,
    BoxesFromBoundingBox,
    BoxesFromTracks,
    BoxesFromSpline,
    LanguageModelClip,
    LanguageModelTransformers,
    LanguageModelQuestion,
    LanguageModelReply,
    Baseline,
]


class MotionGuidanceExtension(ComfyExtension):
    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        add_routes(*ROUTES)  # Not in `on_load`, which ComfyUI 0.3.75 never calls.
        add_help_fallbacks()
        return [searchable(node) for node in NODES]
