"""Reading a prompt with a language model, as the two papers do."""

from collections.abc import Callable
from typing import Literal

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
    ignored: list[str] = []

    def revise(reading: Reading) -> Reading:
        revised, wrong = with_reply(reading, model(question("words", text)))
        ignored.extend(wrong)
        return revised

    return read_prompt(text, target, words, camera, revise), ignored
