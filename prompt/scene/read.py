"""Cutting a prompt down to the sentences that the grammars read."""

import re
from typing import NamedTuple

from ..english.tags import FUNCTION_WORDS
from ..events.stamps import Stamp, find_stamps
from ..markup import blank_markup
from .draft import Draft
from .languages import NOTICE, drop_other_languages
from .sections import drop_labels, unwrap_json
from .speech import drop_speech

# Nodes that join prompts may put only a space between them: "A sunny garden A dog runs".
_RUN_ON = re.compile(r"\b([a-z]+)( )(?:An?|The|He|She|They|It) [a-z]")


class Scene(NamedTuple):
    """A prompt with all but what is seen blanked out, and the timestamps that it had."""

    text: str
    labelled: str
    """The same with its labels and keys."""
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
    for join in _RUN_ON.finditer(draft.text):
        if join[1] not in FUNCTION_WORDS:
            draft.blank(*join.span(2), ".")
    labelled = "".join(" " if at in draft.unseen else c for at, c in enumerate(text))
    return Scene(draft.text, labelled, [s for s in stamps if s.start not in draft.unseen], notices)
