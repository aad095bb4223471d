"""What ComfyUI registers: the nodes, and the routes of their panels."""

import logging

from comfy_api.latest import ComfyExtension, io

from ..host.editor.endpoints import ROUTES
from ..host.editor.routes import add_help_fallbacks, add_routes
from ..host.requirements import require_packages
from . import analysis, boxes, language_models, motion, words
from .checks import checked

NODES: list[type[io.ComfyNode]] = [
    node for topic in (words, motion, boxes, analysis, language_models) for node in topic.NODES
]


class MotionGuidanceExtension(ComfyExtension):
    """The pack, as ComfyUI's loader sees it."""

    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        add_routes(*ROUTES)  # Not in `on_load`, which ComfyUI 0.3.75 never calls.
        add_help_fallbacks()
        try:
            require_packages()
        except ModuleNotFoundError as error:
            # The nodes still load, so that saved graphs open and can show the same message.
            logging.getLogger("motion_guidance").warning(error)
        return [checked(node) for node in NODES]
