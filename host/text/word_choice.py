"""The settings that say which words of a prompt to guide."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...prompt.llm.read import read_with
from ...prompt.overrides.apply import Target, apply_override
from ...prompt.overrides.syntax import parse_entries, write_entries
from ...prompt.read import MAX_CHARACTERS, read_prompt
from ...prompt.reading import Reading


@dataclass(frozen=True)
class WordChoice:
    """The inputs that Motion Words and Motion Token Extract share."""

    target: Target = "motion"
    words: str = ""
    camera_words: bool = True
    reply: str | None = None
    """What a language model said of the prompt, to be used in place of the grammar."""

    def read(self, text: str) -> tuple[Reading, list[str]]:
        """The reading, and the reply's words that were left out. An absent word is an error."""
        settings = self.target, self.words, self.camera_words
        if (reply := self.reply) is None:
            return read_prompt(text, *settings), []
        return read_with(lambda _: reply, text, *settings)

    def where_present(self) -> "WordChoice":
        """The same choice for one of several prompts, which need not have every word."""
        entries = parse_entries(self.words)
        optional = (replace(entry, word=replace(entry.word, optional=True)) for entry in entries)
        return replace(self, words=write_entries(optional))

    def check(self, texts: Iterable[str]) -> None:
        """Raise for an entry of `words` that fits none of `texts`, with the first text's error."""
        unfit: dict[str, ValueError | None] = dict.fromkeys(map(str, parse_entries(self.words)))
        for text in texts:
            if not unfit:
                return
            reading = read_prompt(text[:MAX_CHARACTERS], self.target, "", self.camera_words)
            for entry, first_error in list(unfit.items()):
                try:
                    apply_override(reading, self.target, entry)
                except ValueError as error:
                    unfit[entry] = first_error or error
                else:
                    del unfit[entry]
        for failure in filter(None, unfit.values()):
            raise failure
