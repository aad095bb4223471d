"""Cutting a prompt down to the sentences that the grammars read."""

from typing import NamedTuple

from ..events.stamps import Stamp, find_stamps
from ..markup import blank_markup
from .draft import Draft
from .languages import NOTICE, drop_other_languages
from .sections import drop_labels, unwrap_json
from .speech import drop_speech


class Scene(NamedTuple):
    """A prompt with all but what is seen blanked out, and the timestamps that it had."""

    text: str
    stamps: list[Stamp]
    notices: tuple[str, ...]


def scene_of(text: str) -> Scene:
    draft, stamps = Draft(blank_markup(text)), find_stamps(text)
    unwrap_json(draft)
    for stamp in stamps:
        draft.blank(stamp.start, stamp.end, "." if text[stamp.end : stamp.end + 1] == ":" else ",")
    drop_labels(draft)
    drop_speech(draft)
    notices = (NOTICE,) * drop_other_languages(draft)
    return Scene(draft.text, [s for s in stamps if s.start not in draft.unseen], notices)
