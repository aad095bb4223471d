"""The words that ask for a camera move, so that a locked camera can leave them out."""

from itertools import takewhile

from .read import read_prompt
from .reading import Word

# An encoder spreads a move over these, so "pans left" would live on in "left".
WAYS = frozenset(
    [
        "left",
        "right",
        "up",
        "down",
        "in",
        "out",
        "forward",
        "forwards",
        "back",
        "backward",
        "backwards",
        "upward",
        "upwards",
        "downward",
        "downwards",
        "around",
        "away",
        "closer",
        "sideways",
        "to",
        "towards",
        "from",
        "the",
        "左",
        "右",
        "上",
        "下",
        "前",
        "后",
        "向",
        "往",
        "向左",
        "向右",
        "向上",
        "向下",
        "向前",
        "向后",
        "近",
        "远",
    ]
)


def camera_moves(prompt: str) -> list[Word]:
    """Each move's verb, the camera that makes it, and the way that it goes."""
    reading = read_prompt(prompt)
    cameras = [
        subject for subject in reading.subjects if subject.kind == "camera" and subject.verbs
    ]
    verbs = {*reading.camera_words, *(verb for camera in cameras for verb in camera.verbs)}
    found = {*verbs, *(camera.noun for camera in cameras)}
    for place, word in enumerate(reading.words):
        if word in verbs:
            # Chinese puts the way before the verb.
            step = 1 if word.text.isascii() else -1
            near = reading.words[place::step][1:]
            found.update(takewhile(lambda other: other.text.lower() in WAYS, near))
    return sorted(found)
