"""What a prompt says of the camera: how near it is, and whether it follows, moves or cuts."""

import re
from collections.abc import Iterator
from typing import Literal

from ..events.cues import CUT
from ..reading import Shot, Side


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])(?:{'|'.join(patterns)})", re.IGNORECASE)


_GAP = r"[ _-]{0,3}"
_FIELD = r"(?:shot|framing|size|type)\W{0,2}:\W{0,3}(?:extreme )?"
_SIZES: dict[Literal["close", "medium", "wide"], tuple[str, ...]] = {
    "close": (
        rf"(?:medium{_GAP})?close{_GAP}(?:ups?|shot|on|view|framing|range|portrait)\b",
        rf"medium{_GAP}close\b|tight(?:ly)? (?:shot|on|view|fram|crop|portrait)|{_FIELD}close\b",
        r"macro\b|head ?shot|head[ -]and[ -]shoulders|(?-i:[EM]?CU)\b|fill(?:s|ing) the frame",
    ),
    "medium": (
        rf"(?:medium|mid){_GAP}(?:(?!wide|long|full)[\w-]+[ -])?(?:shot|view|framing)",
        rf"{_FIELD}medium\b",
        rf"(?:waist|chest){_GAP}up|half{_GAP}(?:body|length)|upper{_GAP}body shot|selfie",
    ),
    "wide": (
        rf"(?:wide|long|full|establishing|panoramic|aerial)(?:{_GAP}(?:angle|body))?"
        rf"{_GAP}(?:shot|view)",
        rf"from a distance|{_FIELD}wide\b",
    ),
}
_CHINESE_SIZES = {"close": "特写|近景|微距", "medium": "中景|半身", "wide": "远景|全景|全身"}
_SIZE = _any_of(*(f"(?P<{k}>{'|'.join(v)}|{_CHINESE_SIZES[k]})" for k, v in _SIZES.items()))
_ARRIVES = _any_of(
    r"(?:to|into|in for|towards?|until|(?:end|settl)\w* (?:in|on|with)) (?:\w+ ){0,3}$"
)
_CAMERA = r"(?:camera|steadicam|drone|lens|shot|view|frame)\b[^.;!?\n]{0,100}?\b"
_TRACKED = _any_of(
    rf"{_CAMERA}(?:follow(?:s|ing)?\b(?! (?:his|her|its) gaze)|(?:orbit|circl)(?:s|es|ing)\b)",
    rf"{_CAMERA}(?:keep\w* (?:pace|up)|alongside|chas(?:es|ing)|pursu(?:es|ing))\b",
    rf"{_CAMERA}(?:mov|glid|travel|fl[iy]|stay)\w* (?:\w+ )?with\b",
    r"track(?:s|ing)\b(?![ -](?:in|out|back)\b)(?<!the tracks)(?<!train tracks)",
    r"(?:track|follow(?:ing)?|chase|orbit(?:al|ing)?)[ -](?:\w+ )?(?:shot|cam|camera|view)\b",
    r"(?:keep|stay|remain)\w* (?:\w+ ){0,4}(?:cente?red|in (?:the )?(?:center|centre|frame))",
    r"pov\b|fpv\b|first[ -]person|locked[ -]on\b|mounted (?:on|to)\b",
    r"跟拍|(?:镜头|相机)[^,。]{0,6}[跟追]|跟随镜头|第一人称|环绕",
)
_MOVES = _any_of(r"(?:push|pull|dolly|zoom|crane|truck)[ -](?:in|out|back|up|down|shot)\b")
_CUTS = _any_of(
    CUT.pattern,
    r"(?:hard|jump|quick|fast|rapid|snappy|smash|match|whip|sharp|camera|shot|scene)[ -]cuts?\b",
    r"cuts? (?:between|back|away|on the)\b|cut ?:|montage|storyboard|split[ -]screen|multi-?shot",
    r"(?:two|three|four|five|six|multiple|several|[2-9])[ -](?:\w+ )?(?:shots|scenes|cuts)\b",
    r"(?:shot|scene)(?:_?(?:number|id))?\"?[:_# ]{0,3}0?[2-9]\b(?![ .-]?(?:\d|sec|s\b))",
    r"(?:series|sequence) of (?:\w+ ){0,2}(?:shots|scenes|clips)\b|intercut|cutaway|reverse shot",
    r"(?:various|multiple|different|alternating) (?:camera )?(?:angles|shots)\b",
    r"close[ -]?ups\b|(?:wide|medium|full) shots\b|(?:fast|quick|rapid) editing",
    r"(?:shots|scenes)\W{0,2}: ?\[|蒙太奇",
)
# Stretches of time that each open with a shot of their own.
_TIMED = re.compile(r"\d(?:s\)?:|\])[^.\n\d]{0,25}(?:close[ -]?up|shot)\b", re.IGNORECASE)
_COMPOSITIONS: dict[Side, re.Pattern[str]] = {
    "left": _any_of(r"left[ -](?:heavy|weighted) (?:composition|framing)|左侧重?构图"),
    "right": _any_of(r"right[ -](?:heavy|weighted) (?:composition|framing)|右侧重?构图"),
    "centre": _any_of(r"cent(?:ral|ered|red|er) (?:composition|framing)|居中|中心构图"),
}
_DENIED = _any_of(r"(?:no|not|never|without|avoid|zero)\b[^.;,]{0,25}$|[不无没][^,。]{0,3}$")
_DENIAL = re.compile(r"\b(?:not|never|without)\b|n't", re.IGNORECASE)


def shot_of(text: str, camera_moves: bool) -> Shot:
    """`text` has its labels and keys, which may say as much as their values: "shot": "wide"."""
    sizes = list(_stated(_SIZE, text))
    stated = [m for m in sizes if not _ARRIVES.search(text, max(m.start() - 40, 0), m.start())]
    kinds = [kind for match in stated for kind in _SIZES if match[kind]]
    has_several = len(set(kinds)) == len(_SIZES) or len(_TIMED.findall(text)) > 1
    return Shot(
        next(iter(kinds), None),
        is_tracked=any(_stated(_TRACKED, text)),
        moves=camera_moves or len(stated) < len(sizes) or any(_stated(_MOVES, text)),
        has_cuts=any(_stated(_CUTS, text)) or has_several,
        side=next((side for side, said in _COMPOSITIONS.items() if any(_stated(said, text))), None),
    )


def _stated(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    for match in pattern.finditer(text):
        is_denied = _DENIED.search(text, max(match.start() - 35, 0), match.start())
        if not (is_denied or _DENIAL.search(match[0])):
            yield match
