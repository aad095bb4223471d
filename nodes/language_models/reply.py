"""A reply from any other language model, as text."""

from comfy_api.latest import io

from ..schema import node_schema
from .sockets import CATEGORY, language_model_output


class LanguageModelReply(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_LanguageModelReply",
            display_name="Language Model (Reply)",
            category=CATEGORY,
            description="Uses the reply that a chat service or another node gave to the text "
            "from Language Model Question.",
            aliases=["LLM reply", "chat answer"],
            inputs=[
                io.String.Input(
                    "reply",
                    multiline=True,
                    dynamic_prompts=False,
                    tooltip="The whole reply, pasted or wired in. Reasoning and code fences "
                    "around the answer are skipped.",
                )
            ],
            outputs=[language_model_output()],
        )

    @classmethod
    def execute(cls, reply: str) -> io.NodeOutput:
        if not reply.strip():
            raise ValueError(
                "The reply is empty. Give the text from Language Model Question to a language "
                "model, and paste or wire its reply in here."
            )
        return io.NodeOutput(lambda question: reply)
