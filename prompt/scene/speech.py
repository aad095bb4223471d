"""What is said, sung or written in the scene, and so does not happen in it."""

import re

from .draft import PLACEHOLDER, Draft

_SAYS = (
    r"\b(?:says?|saying|said|speaks|speaking|shout(?:s|ing)?|yell(?:s|ing)?|scream(?:s|ing)?"
    r"|whisper(?:s|ing)?|ask(?:s|ing)?|sings|singing|repl(?:y|ies|ying)|answers|exclaim(?:s|ing)?"
    r"|mutter(?:s|ing)?|murmur(?:s|ing)?|announc(?:es|ing)|narrat(?:es|ing)|responds|declares)\b"
    r"|说道?|喊道?|问道|唱道|回答"
)
# The tags with which Ovi and other models of sound and picture mark speech and sound.
_TAGGED = re.compile(
    r"<S>.*?(?:<E>|</S>|\Z)|<AUDCAP>.*?(?:<ENDAUDCAP>|\Z)|<(d|audio|speech|dialogue)>.*?(?:</\1>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_QUOTED = re.compile(
    r'(?<!\d)["“”„«「『][^"“”»」』]{0,1500}(?:["“”»」』]|\Z)'
    r"|(?<![A-Za-z0-9])['‘](?=\S)(?:[^'‘’\n]|['’](?=[a-z])){1,600}['’](?![a-z])"
)
_PERSONAL = (
    r"[^.!?。\n]{0,200}\b(?:(?-i:I)|you|your|my|me|let's|we(?! see| hear))\b[^.!?。\n]*[.!?]*"
)
_UNQUOTED = re.compile(
    rf"(?:{_SAYS})[^.,:;!?。\n{PLACEHOLDER}]{{0,40}}(?::|,(?= (?-i:[A-Z])))"
    rf"(?P<said>(?!\s*{PLACEHOLDER})[^.!?。\n]+(?:[.!?]+(?:{_PERSONAL})+)?)"
    rf"|:(?!\s*{PLACEHOLDER})(?P<line>(?:{_PERSONAL})+)"
    r"|(?<=[a-z)]): (?P<cry>(?!(?:an?|the|s?he|it|they|two)\b)(?-i:[A-Z])[^.:!?\n]{1,80}[!?]+)"
    r"|\b(?-i:reads?|reading|says|saying|words?|text) (?P<sign>(?-i:[A-Z]{2,}(?: [A-Z']+)*\b))"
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
        draft.blank(told.end() - 1, told.end(), "." * told[0].endswith(tuple(".!?")))


def _starts_sentence(speech: re.Match[str]) -> bool:
    return bool(_NEW_SENTENCE.match(speech.string, speech.end()))


def _is_speech(quoted: re.Match[str]) -> bool:
    """All is, but for the quotes round the prompt itself."""
    text, (start, end) = quoted.string, quoted.span()
    if start > 9 or text[:start].strip(" \t\r\n."):
        return True
    return quoted[0][:-1].endswith(tuple(",!?")) or bool(_ATTRIBUTED.match(text, end))
