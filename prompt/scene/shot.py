"""What a prompt says of the camera: how near it is, and whether it follows, moves or cuts."""

import re
from collections.abc import Iterator
from typing import Literal

from ..events.cues import CUT
from ..reading import Shot

_SIZES: dict[Literal["close", "medium", "wide"], str] = {
    "close": r"(?:medium[ -]{1,3})?close[ -]{0,3}ups?\b|macro\b|head ?shot"
    r"|(?:close|tight) (?:shot|on|view)"
    r"|selfie (?:shot|video|view)|特写|近景|微距",
    "medium": r"(?:medium|mid)[ -]?(?:shot|view|framing)|(?:waist|chest)[ -]up|half[ -]body"
    r"|upper[ -]body shot|中景|半身",
    "wide": r"(?:wide|long|full|establishing|panoramic|aerial)(?:[ -](?:angle|body))?"
    r"[ -](?:shot|view)"
    r"|from a distance|远景|全景|全身",
}
_SIZE = re.compile("|".join(f"(?<![a-z])(?P<{k}>{v})" for k, v in _SIZES.items()), re.IGNORECASE)
_ARRIVES = re.compile(
    r"\b(?:to|into|towards?|(?:end\w*|settl\w+) (?:in|on|with)) (?:\w+ ){0,3}$", re.I
)
_CAMERA = r"\b(?:camera|steadicam|drone shot|lens|shot)\b[^.;!?\n]{0,60}?"
_TRACKED = re.compile(
    rf"{_CAMERA}\b(?:track(?:s|ing)?\b(?! (?:in|out|back))"
    r"|follow(?:s|ing)?\b(?! (?:his|her|its) gaze)"
    r"|(?:keep\w* pace|(?:mov|glid|travel|fl[iy]|run|walk)\w* (?:\w+ )?(?:with|alongside))\b"
    r"|(?:orbit|circl)(?:s|es|ing)\b)"
    r"|\b(?:track(?:ing)?|follow(?:ing)?|chase)[ -](?:\w+ )?(?:shot|cam|camera|view)\b"
    r"|\b(?:keep\w*|stay\w*|remain\w*) (?:\w+ ){0,3}(?:cent(?:e?red|ered)|in the cent(?:er|re))"
    r"|\bpov\b|\bfpv\b|first[ -]person|\blocked[ -]on\b"
    r"|跟拍|镜头[^,。]{0,6}(?:跟|追)|跟随镜头|第一人称",
    re.IGNORECASE,
)
_CUTS = re.compile(
    rf"{CUT.pattern}|\b(?:hard|jump|quick|fast|rapid|snappy|smash|match|whip) cuts?\b|\bmontage\b"
    r"|\b(?:two|three|four|five|multiple|several|[2-9]) (?:shots|scenes)\b|\bmulti-?shot|蒙太奇",
    re.IGNORECASE,
)
_CENTRED = re.compile(r"\bcent(?:ral|ered|red|er) (?:composition|framing)|居中|中心构图", re.I)
_DENIED = re.compile(r"\b(?:no|not|never|without|avoid)\b[^.;,]{0,25}$|[不无没][^,。]{0,3}$", re.I)


def shot_of(text: str, camera_moves: bool) -> Shot:
    sizes = list(_stated(_SIZE, text))
    opening = [m for m in sizes if not _ARRIVES.search(text, max(m.start() - 40, 0), m.start())]
    size = next((size for m in opening for size in _SIZES if m[size]), None)
    return Shot(
        size,
        is_tracked=any(_stated(_TRACKED, text)),
        moves=camera_moves or len(opening) < len(sizes),
        has_cuts=any(_stated(_CUTS, text)) or all(any(m[s] for m in opening) for s in _SIZES),
        is_centred=any(_stated(_CENTRED, text)),
    )


def _stated(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    for match in pattern.finditer(text):
        if not _DENIED.search(text, max(match.start() - 35, 0), match.start()) and not re.search(
            r"\b(?:not|never|without)\b|n't", match[0]
        ):
            yield match
