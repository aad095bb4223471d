"""The positive prompt's encoder, which also finds the words to guide."""

from functools import partial
from typing import Any

from comfy_api.latest import io, ui

from ...host.editor.reports import show_on_node
from ...host.text.cache import cached
from ...host.text.marked_prompt import encode
from ...prompt.llm.questions import question
from ...prompt.llm.read import LanguageModel, read_with
from ...prompt.overrides.apply import WORDS_HELP, Target
from ...prompt.read import read_prompt
from ...prompt.report import as_json, as_lines
from ..common import CATEGORY, LanguageModelSocket
from ..schema import Panel, node_schema


class MotionTokenExtract(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_MotionTokenExtract",
            display_name="Motion Token Extract",
            category=CATEGORY,
            description="Use in place of the positive CLIP Text Encode. It encodes the prompt in "
            "the same way, and marks its motion words, subjects and counts for the other nodes.",
            aliases=["text encode", "positive prompt", "verbs", "action words", "动词"],
            panel=Panel("words"),
            inputs=[
                io.Clip.Input("clip", tooltip="The video model's text encoder."),
                io.String.Input(
                    "text",
                    multiline=True,
                    dynamic_prompts=True,
                    tooltip="The positive prompt, in English or Chinese.",
                ),
                io.Combo.Input(
                    "target",
                    options=["motion", "count"],
                    tooltip="Which words MotionCFG perturbs: motion verbs for more movement, or "
                    "number words for the right number of things.",
                ),
                io.String.Input("words", default="", tooltip=WORDS_HELP),
                io.Boolean.Input(
                    "camera_words",
                    default=True,
                    tooltip="Count camera moves (pans, zooms) as motion words. Turn it off to "
                    "strengthen the subjects' motion alone.",
                ),
                LanguageModelSocket.Input(
                    "language_model",
                    optional=True,
                    tooltip="Finds the words, pairs and counts in place of the built-in grammar. "
                    "`words` still applies on top.",
                ),
            ],
            outputs=[
                io.Conditioning.Output(
                    tooltip="What CLIP Text Encode gives, with the words and their rows attached."
                ),
                io.String.Output(
                    display_name="found",
                    tooltip="JSON: motion_words, pairs, counts, directions, and the perturbed "
                    "words with their strengths.",
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        clip: Any,
        text: str,
        target: Target = "motion",
        words: str = "",
        camera_words: bool = True,
        language_model: LanguageModel | None = None,
    ) -> io.NodeOutput:
        show_on_node("", prompt=text)  # For the panel, should the run fail below.
        if clip is None:
            raise ValueError(
                "The clip input is empty: this checkpoint holds no text encoder. Load one with "
                "Load CLIP."
            )
        reply = None
        if language_model:
            read_prompt(text)  # A prompt that is too long is refused before the model runs.
            ask = partial(language_model, question("words", text))
            reply = said = cached(language_model, text, ask, "language model")
            reading, ignored = read_with(lambda _: said, text, target, words, camera_words)
        else:
            reading, ignored = read_prompt(text, target, words, camera_words), []
        conditioning = encode(clip, reading)
        lines = as_lines(reading, ignored)
        show_on_node(lines, prompt=text, reply=reply)
        return io.NodeOutput(conditioning, as_json(reading, ignored), ui=ui.PreviewText(lines))
