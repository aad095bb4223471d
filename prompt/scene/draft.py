"""A prompt that is being cut down to its scene."""

PLACEHOLDER = "\ufffc"
"""Stands where speech was, so that the sentence round it still parses."""


class Draft:
    """Text whose spans are overwritten in place, so that every other word keeps its position."""

    def __init__(self, text: str) -> None:
        self._characters = list(text)
        self.unseen: set[int] = set()
        """The places of what is only heard or is not wanted."""

    @property
    def text(self) -> str:
        return "".join(self._characters)

    def blank(self, start: int, end: int, mark: str = "") -> None:
        self._characters[start:end] = mark.ljust(end - start)[: end - start]

    def mute(self, start: int, end: int, mark: str = "") -> None:
        self.blank(start, end, mark)
        self.unseen.update(range(start, end))
