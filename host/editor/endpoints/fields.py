"""The types that requests and answers share."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval, Len

from ....prompt.overrides.apply import Target, apply_override
from ....prompt.reading import Reading
from ...text.word_choice import WordChoice

MAX_REPLY = 100_000
MAX_OTHERS = 256

Answer = dict[str, object]
Share = Annotated[float, Interval(ge=0, le=1)]


@dataclass
class Prompt:
    """A prompt, and the inputs of the node that picks its words."""

    text: str
    target: Target = "motion"
    words: str = ""
    camera_words: bool = True
    reply: Annotated[str, Len(0, MAX_REPLY)] | None = None
    """What a language model said of this text in the last run."""
    others: Annotated[list[str | None], Len(0, MAX_OTHERS)] | None = None
    """The other texts behind a Motion Words, which shares `words` among them. None is unknown."""

    def automatic(self) -> Reading:
        return WordChoice(self.target, "", self.camera_words, self.reply).read(self.text)[0]

    def own_words(self) -> str:
        """`words` as a run applies it to this text."""
        if self.others is None:
            return self.words
        return WordChoice(words=self.words).where_present().words

    def reading(self, automatic: Reading | None = None) -> Reading:
        """Raises where a run would."""
        if (texts := self.all_texts()) and self.others is not None:
            WordChoice(self.target, self.words, self.camera_words).check(texts)
        return apply_override(automatic or self.automatic(), self.target, self.own_words())

    def all_texts(self) -> list[str]:
        """Those that `words` may name, or none if some are unknown."""
        others = self.others or []
        return [] if None in others else [self.text, *filter(None, others)]
