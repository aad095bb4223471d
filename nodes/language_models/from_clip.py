"""A language model that ComfyUI has loaded as a text encoder."""

from typing import Any

from comfy_api.latest import io

from ...host.text.language_models import ClipLanguageModel
from ..schema import node_schema
from .sockets import CATEGORY, language_model_output, max_tokens_input


class LanguageModelClip(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_LanguageModelClip",
            display_name="Language Model (CLIP)",
            category=CATEGORY,
            description="Lets a text encoder that can write, such as Qwen3 or Gemma 3, find the "
            "motion words or plan the boxes.",
            aliases=["LLM", "layout planner"],
            inputs=[
                io.Clip.Input(
                    "clip",
                    tooltip="A text encoder that the Generate Text node accepts. Wan's own "
                    "cannot write, so load a second one.",
                ),
                max_tokens_input(),
            ],
            outputs=[language_model_output()],
        )

    @classmethod
    def execute(cls, clip: Any, max_tokens: int) -> io.NodeOutput:
        return io.NodeOutput(ClipLanguageModel(clip, max_tokens))
