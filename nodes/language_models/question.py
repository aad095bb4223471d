"""The question to hand to a language model outside this pack."""

from comfy_api.latest import io, ui

from ...host.editor.reports import show_on_node
from ...prompt.llm.questions import QUESTIONS, question
from ..schema import Panel, node_schema
from .sockets import CATEGORY


class LanguageModelQuestion(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_LanguageModelQuestion",
            display_name="Language Model Question",
            category=CATEGORY,
            description="Writes the question for a chat service or another pack's language model "
            "node. Its reply goes into Language Model (Reply).",
            aliases=["LLM question", "chat prompt"],
            panel=Panel("report", "the question"),
            inputs=[
                io.String.Input(
                    "text",
                    multiline=True,
                    tooltip="The same prompt as in Motion Token Extract. Wire both to one text "
                    "node to type it once.",
                ),
                io.Combo.Input(
                    "about",
                    options=list(QUESTIONS),
                    tooltip="words is for Motion Token Extract, and layout for Box Prior.",
                ),
            ],
            outputs=[io.String.Output(display_name="question", tooltip="The text to send.")],
            is_output_node=True,
        )

    @classmethod
    def execute(cls, text: str, about: str) -> io.NodeOutput:
        asked = question(about, text)
        show_on_node(asked)
        return io.NodeOutput(asked, ui=ui.PreviewText(asked))
