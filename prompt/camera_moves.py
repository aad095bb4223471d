"""The words that ask for a camera move, so that a locked camera can leave them out."""

from collections.abc import Iterator
from itertools import pairwise

from .english.tags import wordset
from .read import read_prompt
from .reading import Reading, Word

# An encoder spreads a move over these, so "pans left" would live on in "left".
WAYS = wordset(
    """left right up down in out forward forwards back backward backwards upward upwards downward
    downwards around away closer sideways 左 右 上 下 前 后 向左 向右 向上 向下 向前 向后"""
)
LINKS = wordset("to towards from the 向 往")
NAMED_MOVES = wordset("zoom pan dolly")
"""Moves even as nouns, if a way follows: "a slow zoom in"."""


def way_of(reading: Reading, place: int) -> Iterator[Word]:
    """The words beside a move that say where it goes. Chinese puts them before it."""
    step = 1 if reading.words[place].text.isascii() else -1
    for pair in pairwise(reading.words[place::step]):
        between = reading.text[min(pair).end : max(pair).start]
        if between.strip() or pair[1].text.lower() not in WAYS | LINKS:
            return
        yield pair[1]


def camera_moves(prompt: str) -> list[Word]:
    """Each move's verb, the camera that makes it, and the way that it goes."""
    reading = read_prompt(prompt)
    cameras = [s for s in reading.subjects if s.kind == "camera" and s.verbs]
    verbs = {*reading.camera_words, *(verb for camera in cameras for verb in camera.verbs)}
    found = {*verbs, *(camera.noun for camera in cameras)}
    for place, word in enumerate(reading.words):
        if word in verbs or word.text.lower() in NAMED_MOVES:
            way = [*way_of(reading, place)]
            if any(other.text.lower() in WAYS for other in way):
                found.update([word, *way])
    return sorted(found)
