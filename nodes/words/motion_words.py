"""The word finder on the CLIP wire, for graphs that keep their own text-encoding nodes."""

from typing import Any

from comfy_api.latest import io

from ...host.editor.reports import report_here
from ...host.text.encoding import check_ready
from ...host.text.marking_clip import marking
from ...host.text.word_choice import WordChoice
from ...prompt.overrides.apply import Target
from ...prompt.overrides.syntax import parse_entries
from ..common import CATEGORY
from ..schema import Panel, node_schema
from .sockets import choice_inputs


class MotionWords(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_MotionWords",
            display_name="Motion Words",
            category=CATEGORY,
            description="Put it on the CLIP wire. Whatever node then encodes a prompt, its motion "
            "words and subjects are marked for Motion Amount and the other guidance nodes.",
            aliases=["verbs", "action words", "mark prompt", "camera words", "动词"],
            panel=Panel("words"),
            inputs=[
                io.Clip.Input("clip", tooltip="The video model's text encoder."),
                *choice_inputs(),
            ],
            outputs=[
                io.Clip.Output(
                    tooltip="For any node that encodes a prompt. The negative may use it too."
                )
            ],
        )

    @classmethod
    def execute(
        cls, clip: Any, target: Target = "motion", words: str = "", camera_words: bool = True
    ) -> io.NodeOutput:
        check_ready(clip)
        parse_entries(words)  # Bad syntax is this node's error, and not a sampler's.
        show = report_here()
        choice = WordChoice(target, words, camera_words)
        return io.NodeOutput(marking(clip, choice, lambda text: show("", prompt=text)))
