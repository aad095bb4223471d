"""A language model from Hugging Face or from a folder."""

import torch
from comfy_api.latest import io

from ...host.compat import host
from ...host.text.language_models import TransformersLanguageModel
from ..schema import node_schema
from .sockets import CATEGORY, language_model_output, max_tokens_input


class LanguageModelTransformers(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_LanguageModelTransformers",
            display_name="Language Model (Transformers)",
            category=CATEGORY,
            description="Lets an instruction-tuned model find the motion words or plan the "
            "boxes. It is loaded for each new prompt and freed before sampling.",
            aliases=["LLM", "Hugging Face", "layout planner"],
            inputs=[
                io.String.Input(
                    "name",
                    default="",
                    tooltip="A model's folder, or its Hugging Face name, which is downloaded on "
                    "first use. The MotionCFG paper uses Qwen/Qwen2.5-7B-Instruct (15 GB).",
                ),
                max_tokens_input(),
                io.Combo.Input(
                    "device",
                    options=["default", "cpu"],
                    tooltip="default is ComfyUI's device, where the whole model must fit. cpu is "
                    "slow and takes 4 bytes of RAM a parameter.",
                ),
            ],
            outputs=[language_model_output()],
        )

    @classmethod
    def execute(cls, name: str, max_tokens: int, device: str) -> io.NodeOutput:
        # Windows' "Copy as path" adds the quotes.
        name = name.strip().strip('"')
        if not name:
            raise ValueError(
                "No language model is named. Type a model's folder, or a Hugging Face name such "
                "as Qwen/Qwen2.5-7B-Instruct, which will be downloaded."
            )
        on = torch.device("cpu") if device == "cpu" else host.get_torch_device()
        return io.NodeOutput(TransformersLanguageModel(name, max_tokens, on))
