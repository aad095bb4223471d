"""What is said, sung or written in the scene, and so does not happen in it."""

import re

from .draft import PLACEHOLDER, Draft

_SAYS = (
    r"\b(?:says?|saying|said|speaks|speaking|shout(?:s|ing)?|yell(?:s|ing)?|scream(?:s|ing)?"
    r"|whisper(?:s|ing)?|ask(?:s|ing)?|sings|singing|repl(?:y|ies|ying)|answers|exclaim(?:s|ing)?"
    r"|mutter(?:s|ing)?|murmur(?:s|ing)?|announc(?:es|ing)|narrat(?:es|ing)|responds|declares)\b"
    r"|说道?|喊道?|问道|唱道|回答"
)
_QUOTING = re.compile(
    rf"(?:{_SAYS}|\b(?:reads|reading|text|words?|titled?|sign|logo|written|spell(?:s|ing)"
    r"|labell?ed|named|called|letters|phrase|slogan|line)\b|写着|字样)[^.!?。\n]{0,40}$|: ?$",
    re.IGNORECASE,
)
# The tags with which Ovi and other models of sound and picture mark speech and sound.
_TAGGED = re.compile(
    r"<S>.*?(?:<E>|</S>|\Z)|<AUDCAP>.*?(?:<ENDAUDCAP>|\Z)|<(d|audio|speech|dialogue)>.*?(?:</\1>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_QUOTED = re.compile(
    r'(?<![A-Za-z0-9])["“„«「『](?P<double>[^"“”»」』]{0,1500})(?:["“”»」』]|\Z)'
    r"|(?<![A-Za-z0-9])['‘](?P<single>(?=\S)(?:[^'‘’\n]|['’](?=[a-z])){1,600})['’](?![a-z])"
)
_UNQUOTED = re.compile(
    rf"(?:{_SAYS})[^.,:;!?。\n{PLACEHOLDER}]{{0,40}}:(?P<said>(?! *{PLACEHOLDER})[^.!?。\n]+)"
    r"|\b(?:says|saying|explains|asks) (?P<reported>(?:that|how|why|if|whether)\b[^.,;!?\n]+)",
    re.IGNORECASE,
)
_ATTRIBUTED = re.compile(rf"[^.!?。\n]{{0,30}}?(?:{_SAYS})", re.IGNORECASE)
_NEW_SENTENCE = re.compile(r"\s*(?:[^\sa-z,;.]|\Z)")


def drop_speech(draft: Draft) -> None:
    for tagged in _TAGGED.finditer(draft.text):
        draft.mute(*tagged.span(), PLACEHOLDER)
        draft.blank(tagged.end() - 1, tagged.end(), "." * _starts_sentence(tagged))
    for quoted in _QUOTED.finditer(draft.text):
        if _is_speech(quoted):
            draft.mute(*quoted.span(), PLACEHOLDER)
            is_closed = quoted[0][:-1].endswith(tuple(".!?。…")) and _starts_sentence(quoted)
            draft.blank(quoted.end() - 1, quoted.end(), "." * is_closed)
    for told in _UNQUOTED.finditer(draft.text):
        draft.mute(*told.span(told.lastindex or 0), PLACEHOLDER)


def _starts_sentence(speech: re.Match[str]) -> bool:
    return bool(_NEW_SENTENCE.match(speech.string, speech.end()))


def _is_speech(quoted: re.Match[str]) -> bool:
    """Not so the quotes round a whole prompt, or round a word or two for emphasis."""
    text, (start, end), words = quoted.string, quoted.span(), quoted["double"] or quoted["single"]
    if _QUOTING.search(text, max(start - 60, 0), start):
        return True
    if not words or (start < 9 and not text[:start].strip()):
        return bool(_ATTRIBUTED.match(text, end))
    return not re.fullmatch(r"[a-z-]+(?: [a-z-]+)?", words)
