"""What ComfyUI registers: the nodes, and the routes of their panels."""

from comfy_api.latest import ComfyExtension, io

from ..host.editor.endpoints import ROUTES
from ..host.editor.routes import add_help_fallbacks, add_routes
from . import analysis, boxes, language_models, motion, words

NODES: list[type[io.ComfyNode]] = [
    node for topic in (words, motion, boxes, analysis, language_models) for node in topic.NODES
]


class MotionGuidanceExtension(ComfyExtension):
    """The pack, as ComfyUI's loader sees it."""

    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        add_routes(*ROUTES)  # Not in `on_load`, which ComfyUI 0.3.75 never calls.
        add_help_fallbacks()
        return NODES
