"""Which things a prompt names without putting them before the camera."""

from .phrases import Item, Phrase, low_of, tag_of
from .tags import Tag, pairset, wordset

_COMPARING = wordset("like unlike than resembling resembles mimicking mimics if though")
_STANDING_FOR = wordset("""
    shape form pattern print motif logo emblem shadow reflection sound voice noise roar hum
    cry call song memory dream thought size grace speed strength perspective pov reminiscent
    poster mural tattoo statue look appearance eye
""")
"""In "the shadow of a man" there is no man to see."""
_SHAPES = wordset("jet ball ring train bed cone sphere orb pillar tower bubble block model figure")
_FAINT = wordset("distant faraway blurred blurry background unseen invisible off-screen offscreen")
_BEHIND = wordset("background backdrop distance horizon off-screen offscreen off-camera")
_OUT_OF_FRAME = pairset("outside frame, beyond frame, off screen, off camera, behind camera")
_REACH = 12


def is_offstage(items: list[Item], at: int) -> bool:
    """Whether the phrase is a comparison, a likeness, a part of the background or out of sight."""
    phrase, before = items[at], items[at - 1]
    assert isinstance(phrase, Phrase)
    if low_of(before) in _COMPARING or (low_of(before), tag_of(before)) == ("as", Tag.PREPOSITION):
        return True
    if low_of(before) == "of" and low_of(items[at - 2]).removesuffix("s") in _STANDING_FOR:
        return True
    if low_of(items[at - 3]) == "like" and tag_of(before) is Tag.PREPOSITION:
        return True  # "like fish round a whale"
    if phrase.lemma in _SHAPES and low_of(items[at + 1]) == "of":
        return True  # "a jet of water"
    if phrase.lemma == "drone" and phrase.determiner != "a":
        return True  # It holds the camera, or is a sound.
    if any(token.low in _FAINT for token in phrase.modifiers):
        return True
    return _opens_with_background(items, at) or _is_placed_behind(items, at)


def _opens_with_background(items: list[Item], at: int) -> bool:
    """As in "In the background, cars pass" or "The background shows a crowd"."""
    start = next((p for p in range(at, max(at - 40, -1), -1) if tag_of(items[p]) is Tag.STOP), -1)
    opening = [low_of(item) for item in items[start + 1 : min(start + 3, at)]]
    if not opening or opening[0] not in ("in", *_BEHIND) or _BEHIND.isdisjoint(opening):
        return False
    return opening[0] == "in" or tag_of(items[start + 2]) is not Tag.COMMA  # "white background,"


def _is_placed_behind(items: list[Item], at: int) -> bool:
    """The place belongs to the nearest subject: not to the man of "a man with cars behind"."""
    for place in range(at + 1, min(at + _REACH, len(items))):
        item, before = items[place], low_of(items[place - 1])
        low = low_of(item)
        if low_of(items[place - 2]) in ("out", "outside") and (before, low) == ("of", "frame"):
            return True
        if (before, low) in _OUT_OF_FRAME or (low in _BEHIND and (before == "in" or "off" in low)):
            return True
        is_other = isinstance(item, Phrase) and (before == "with" or item.determiner in ("a", "an"))
        if is_other or tag_of(item) in (Tag.STOP, Tag.WHILE, Tag.COMMA) or before == "at":
            break
    return False
