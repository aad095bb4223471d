"""Reading a prompt with a language model, as the two papers do."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from ..overrides.apply import apply_override
from ..read import read_prompt
from ..reading import Reading
from .questions import question
from .words import with_reply

LanguageModel = Callable[[str], str]
"""Takes a question and returns the reply."""


def read_with(
    model: LanguageModel,
    text: str,
    target: Literal["motion", "count"] = "motion",
    words: str = "",
    camera: bool = True,
) -> tuple[Reading, list[str]]:
    """`read_prompt` with the model's words, and those of them that were left out as wrong."""
    reading, ignored = with_reply(read_prompt(text), model(question("words", text)))
    if not camera:
        filming = (verb for s in reading.subjects if s.kind == "camera" for verb in s.verbs)
        moves = {*reading.camera_words, *filming}
        reading = replace(
            reading, motion_words=tuple(w for w in reading.motion_words if w not in moves)
        )
    return apply_override(reading, target, words), ignored
