"""The positive prompt's encoder, which also finds the words to guide."""

from functools import partial
from typing import Any

from comfy_api.latest import io, ui

from ...host.editor.reports import show_on_node
from ...host.text.cache import cached
from ...host.text.encoding import check_ready, encode
from ...host.text.marked_prompt import marks_in
from ...host.text.marking_clip import unmarked
from ...host.text.word_choice import WordChoice
from ...prompt.llm.questions import question
from ...prompt.llm.read import LanguageModel
from ...prompt.overrides.apply import Target
from ...prompt.read import read_prompt
from ...prompt.report import as_json, as_lines
from ..common import CATEGORY, LanguageModelSocket
from ..schema import Panel, node_schema
from .sockets import choice_inputs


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
                *choice_inputs(),
                LanguageModelSocket.Input(
                    "language_model",
                    optional=True,
                    tooltip="Finds the words, pairs and counts in place of the built-in grammar. "
                    "`words` still applies on top.",
                ),
            ],
            outputs=[
                io.Conditioning.Output(
                    tooltip="What CLIP Text Encode gives, with its words marked."
                ),
                io.String.Output(
                    display_name="found",
                    tooltip="JSON: motion_words, pairs, counts, directions, events, and the "
                    "perturbed words with their strengths.",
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
        show_on_node("", prompt=text)  # If this run fails, the panel shows its prompt.
        check_ready(clip)
        reply = None
        if language_model:
            read_prompt(text)  # A prompt that is too long is refused before the model runs.
            ask = partial(language_model, question("words", text))
            reply = cached(language_model, text, ask, "language model")
        choice = WordChoice(target, words, camera_words, reply)
        reading, ignored = choice.read(text)
        conditioning = encode(unmarked(clip), text, choice)
        marks_in(conditioning, "The prompt")  # A word that the encoder cannot spell fails here.
        lines = as_lines(reading, ignored)
        show_on_node(lines, prompt=text, reply=reply)
        return io.NodeOutput(conditioning, as_json(reading, ignored), ui=ui.PreviewText(lines))
