"""The words that put actions in order: "then", "before", "after", "while", 然后, 之前."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..reading import Word

Kind = Literal["cut", "then", "earlier", "while"]

CLAUSE_END = re.compile(r"[,;!?。\n]|\.(?!\d)|\Z")
CUT = re.compile(
    r"\b(?:shot|scene|cut) ?#?0?(?:[2-9]|two|three|four)\b|\bcut(?:s|ting)? (?:\w+ )?to\b"
    r"|\b(?:next|second|third|final) (?:shot|scene)\b"
    r"|\b(?:scene|shot|view|video|camera|perspective|angle|footage) (?:\w+ )?"
    r"(?:switch|transition|chang|jump|dissolv)\w* (?:back )?(?:in)?to\b"
    r"|(?:镜头|场景|分镜)[2-9二三四]|切换[到至]|切[到至]",
    re.IGNORECASE,
)
_WORDS: dict[Kind, str] = {
    "then": r"\b(?:(?<!now and )then|after (?:that|this|which"
    r"|a (?:\w+ )?(?:while|moment|beat|pause))"
    r"|afterwards?|subsequently|finally|lastly|eventually|followed by|at last|later"
    r"|secondly|thirdly|(?:in|at|by) the end(?! of (?!the (?:clip|video|shot|scene)))"
    r"|(?<!the )(?<!a )(?:next|second|third)(?=,| (?:s?he|it|they|the|a)\b))\b"
    r"|然后|紧?接着|随后|随即|继而|而后|接下来|最后(?!一|的)|最终|终于|直到|直至|[之以]后"
    r"|先[^,。;\n]{1,20}?,?(?P<again>再)",
    "while": r"\b(?:while|whilst|meanwhile|as|simultaneously|at the same time)\b|同时|一边",
}
_SIMPLE = {kind: re.compile(words, re.IGNORECASE) for kind, words in _WORDS.items()}
_LINK = re.compile(r"\b(?:before|after|until|till|once)\b", re.IGNORECASE)
_POSTPOSITION = re.compile(
    r"[之以]前|(?<![身背向往朝最然随而之以先前落午雨])后|(?<![面眼向往朝之以门窗])前(?=,)"
)
_JOINS = re.compile(r"\b(?:and|as|while|that|which|who|with|to)\b", re.IGNORECASE)
_OPENS = re.compile(r"(?:^|[,.;:!?\n]|\b(?:and|then|but))\W*(?:(?:just|right|only) )?$", re.I)


class Cue(NamedTuple):
    """From here on, the text tells of the next step, of the step before, or of the same time."""

    at: int
    kind: Kind


def find_cues(text: str, verbs: Sequence[Word]) -> list[Cue]:
    """In the order of the text. `verbs` is sorted."""
    cues = [Cue(match.start(), "cut") for match in CUT.finditer(text)]
    for kind, pattern in _SIMPLE.items():
        cues += [Cue(match.start(match.lastindex or 0), kind) for match in pattern.finditer(text)]
    cues = [*cues, *_english_links(text, verbs)]
    for match in _POSTPOSITION.finditer(text):
        verb = _verb_from(verbs, match.start(), -1)
        if verb and match.start() - verb.end < 5 and _clause_end(text, verb.end) >= match.start():
            if "前" in match[0]:
                cues = [*cues, Cue(match.end(), "earlier")]
            elif text[match.end() : match.end() + 1] not in tuple("面方退腿排背"):
                cues.append(Cue(match.end(), "then"))
    return sorted(set(cues))


def _english_links(text: str, verbs: Sequence[Word]) -> Iterator[Cue]:
    """These words also give places, as in "before a mirror", so each must lead to its own verb."""
    for match in _LINK.finditer(text):
        link, end = match[0].lower(), _clause_end(text, match.end())
        verb = _verb_from(verbs, match.end(), 0)
        before = text[max(match.start() - 20, 0) : match.start()]
        if not verb or verb.start > end:
            continue
        between = text[match.end() : verb.start].lower().split()
        is_gerund = all(word.endswith("ly") for word in between)
        is_finite = not verb.text.lower().endswith("ing") or {"is", "are"} & set(between)
        is_clause = is_finite and len(between) < 6 and not _JOINS.search(" ".join(between))
        if not (is_gerund or is_clause):
            continue
        follows = link in ("after", "once")
        main = _verb_from(verbs, end, 0) if text[end : end + 1] == "," else None
        if main and _OPENS.search(before) and _clause_end(text, end + 1) > main.start:
            yield Cue(end + 1, "then" if follows else "earlier")
        elif link != "once" or between:
            yield Cue(match.start(), "earlier" if follows else "then")


def _clause_end(text: str, at: int) -> int:
    end = CLAUSE_END.search(text, at, at + 300)
    return end.start() if end else at


def _verb_from(verbs: Sequence[Word], at: int, offset: int) -> Word | None:
    """The first verb from this place on, or with an offset of -1 the last one before it."""
    index = bisect_left(verbs, at, key=lambda verb: verb.start) + offset
    return verbs[index] if 0 <= index < len(verbs) else None
