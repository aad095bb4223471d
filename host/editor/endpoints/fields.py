"""The types that requests and answers share."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, Len

from ....prompt.llm.read import read_with
from ....prompt.overrides.apply import Target
from ....prompt.read import read_prompt
from ....prompt.reading import Reading

MAX_REPLY = 100_000

Answer = dict[str, object]
Share = Annotated[float, Interval(ge=0, le=1)]


@dataclass
class Prompt:
    """Motion Token Extract's inputs."""

    text: str
    target: Target = "motion"
    words: str = ""
    camera_words: bool = True
    reply: Annotated[str, Len(0, MAX_REPLY)] | None = None
    """What a language model said of this text in the last run."""

    def automatic(self) -> Reading:
        if (reply := self.reply) is None:
            return read_prompt(self.text, self.target, "", self.camera_words)
        return read_with(lambda _: reply, self.text, self.target, "", self.camera_words)[0]
