"""Which things a prompt names without putting them before the camera."""

from .noun_classes import VEHICLES
from .phrases import Item, Phrase, low_of, tag_of
from .tagger import Token
from .tags import FINITE, VERB, Tag, pairset, wordset
from .verb_classes import CALLS

_COMPARING = wordset("like unlike than resembling resembles mimicking mimics if though")
_STANDING_FOR = wordset("""
    shape form pattern print motif logo emblem shadow reflection sound voice noise roar hum
    cry call song memory dream thought size grace speed strength perspective pov reminiscent
    poster mural tattoo statue look appearance eye style manner role
""")
"""In "the shadow of a man" there is no man to see."""
_SHAPES = wordset("jet ball ring train bed cone sphere orb pillar tower bubble block model figure")
_FAINT = wordset("distant faraway blurred blurry background unseen invisible off-screen offscreen")
_BEHIND = wordset("background backdrop distance")
_OFF_SCREEN = wordset("off-screen offscreen off-camera")
_LOOKING = wordset("look gaze stare peer point glance")
_OUT_OF_FRAME = pairset("outside frame, beyond frame, off screen, off camera, behind camera")
_GUESSING = wordset("likely possibly perhaps probably presumably maybe")
_PRINTED = wordset("printed embroidered painted engraved emblazoned patterned")
_SOUNDS_OF = pairset("sound of, sounds of, noise of, noises of")
_VOICED = CALLS | wordset("speak talk say laugh shout scream ask reply")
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
    if _is_only_mentioned(items, at) or _is_heard(items, at):
        return True
    if phrase.lemma in _SHAPES and low_of(items[at + 1]) == "of":
        return True  # "a jet of water"
    if phrase.lemma == "drone" and phrase.determiner != "a":
        return True  # It holds the camera, or is a sound.
    if phrase.lemma in VEHICLES and any(token.low == "camera" for token in phrase.modifiers):
        return True
    if any(token.low in _FAINT for token in phrase.modifiers):
        return True
    return _opens_with_background(items, at) or _is_placed_behind(items, at)


def _is_only_mentioned(items: list[Item], at: int) -> bool:
    """As in "talks about a dog", "likely a teacher" or "a shirt with a tiger on it"."""
    earlier, before, after, later = (low_of(items[at + step]) for step in (-2, -1, 1, 2))
    if before in _GUESSING or (before == "or" and low_of(items[at - 3]) in _GUESSING):
        return True
    if tag_of(items[at - 1]) in VERB:
        return earlier in ("if", "though")  # "as if greeting a friend"
    is_printed = earlier in _PRINTED or (after, later) == ("on", "it")
    return before == "about" or (before == "with" and is_printed)


def _is_heard(items: list[Item], at: int) -> bool:
    """As is each of a list after "we hear" or "the sound of"."""
    for place in range(at - 1, max(at - _REACH, -1), -1):
        low, tag = low_of(items[place]), tag_of(items[place])
        if low in ("hear", "hears") or (low, low_of(items[place + 1])) in _SOUNDS_OF:
            return True
        if tag in (Tag.STOP, Tag.WHILE, Tag.COMMA, Tag.BE) or tag in FINITE:
            break
    return False


def _opens_with_background(items: list[Item], at: int) -> bool:
    """As in "In the background, cars pass" or "The background shows a crowd"."""
    start = next((p for p in range(at, max(at - 40, -1), -1) if tag_of(items[p]) is Tag.STOP), -1)
    opening = [low_of(item) for item in items[start + 1 : min(start + 3, at)]]
    if not opening or opening[0] not in ("in", *_BEHIND) or _BEHIND.isdisjoint(opening):
        return False
    return opening[0] == "in" or tag_of(items[start + 2]) is not Tag.COMMA  # "white background,"


def _is_placed_behind(items: list[Item], at: int) -> bool:
    """Not so the man of "a man with cars in the background" or of "a man looks off-screen"."""
    phrase, has_verb = items[at], False
    is_crowd = isinstance(phrase, Phrase) and phrase.is_plural and not phrase.determiner
    for place in range(at + 1, min(at + _REACH, len(items))):
        item, before, low = items[place], low_of(items[place - 1]), low_of(items[place])
        is_out = (before, low) in _OUT_OF_FRAME or low in _OFF_SCREEN
        is_out |= (before, low) == ("of", "frame") and low_of(items[place - 2]) in (
            "out",
            "outside",
        )
        if is_out:
            return not has_verb
        if low in _BEHIND and before == "in":
            return True
        if isinstance(item, Phrase):
            if not is_crowd or before in ("with", "at"):
                break
        elif item.tag in (Tag.STOP, Tag.WHILE, Tag.COMMA) or item.entry.verb in _LOOKING:
            break
        has_verb |= isinstance(item, Token) and item.tag in VERB and item.entry.verb not in _VOICED
    return False
