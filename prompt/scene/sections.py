"""Prompts in sections: JSON, and labels such as "Action:" or "Audio:"."""

import re

from .draft import Draft

_UNSEEN = (
    "audio|sounds?|soundscape|soundtrack|sfx|foley|music|bgm|dialog(?:ue)?s?|speech|voice|voiceover"
    "|voice-over|narration|narrator|lyrics|subtitles?|negatives?|avoid|exclude|forbidden"
    "|音效|声音|音频|配乐|音乐|台词|对白|旁白|字幕|负面|反向"
)
_ACTIONS = "actions?|motions?|movements?|animation|动作"
_OTHERS = (
    "captions?|prompts?|description|scenes?|subjects?|characters?|camera|shot|style|lighting|mood"
    "|atmosphere|setting|background|environment|location|details?|visuals?|video|composition|main"
    "|content|theme|objects?|title|summary|input|output|positive|overall|design|effects?|cues?"
    "|colou?rs?|palette|framing|cinematography|notes?|keywords|tags|trigger|words?|duration|ending"
    "|integrated|multimodal|non|diegetic|ambient|timeline|sequence|wardrobe|props|text"
    "|restrictions?|constraints?"
    "|提示词|描述|画面|场景|主体|角色|风格|背景|光线|氛围|镜头|运镜"
)
_WORD = f"(?:{_UNSEEN}|{_ACTIONS}|{_OTHERS})"
_NAME = rf"(?P<name>{_WORD}(?:(?:[ _/-]| and | & )?{_WORD}){{0,3}})"
# "She turns to the camera:" has no label, which opens a sentence or has a capital.
_LABEL = re.compile(
    rf"(?:(?<![^\n.,;!?。|\]】)\"])[ \t]{{0,9}}|\b(?-i:(?=[A-Z])))"
    rf"{_NAME}\*{{0,2}}[\]】]? ?:\*{{0,2}}"
    rf"|(?:^#{{1,6}} |^\*\*|[\[【]){_NAME.replace('name', 'heading')}(?:[\]】]|\**\r?$)",
    re.IGNORECASE | re.MULTILINE,
)
_REFERENCE = re.compile(
    r"\((?:from |in )?@?(?:image|picture|photo|ref\w*) ?\d{1,2}\)", re.IGNORECASE
)
_SPOKEN_KEYS = ("line", "lines", "text", "says", "spoken", "quote", "script", "words")
_DESCRIBES = re.compile(
    "caption|prompt|descri|scene|action|visual|video|put|positive|提示|描述|画面", re.I
)
_IS_UNSEEN = re.compile(rf"(?<![a-z])(?:{_UNSEEN})(?![a-z])", re.IGNORECASE)
_IS_ACTION = re.compile(_ACTIONS, re.IGNORECASE)
_CAMERA = re.compile("camera|镜头", re.IGNORECASE)
_WRAPPED = re.compile(r'\s{0,9}(["“「\'])[^\n]*?(["”」\'])\W{0,3}?(?=\n|\Z| [A-Z]\w+:)')
_SENTENCE_END = re.compile(r"[.。](?!\d)|\n|\Z")
_OPENS_JSON = re.compile(r"""\{\s*(["“'])[^"”'\n]{1,60}["”']\s*:""")
_JSON = {
    quote: re.compile(rf"(?P<string>{string})(?P<key>\s*:)?|[][{{}}]", re.DOTALL)
    for quote, string in {
        '"': r'"(?:[^"\\]|\\.)*(?:"|\Z)',
        "“": r"“[^”]*(?:”|\Z)",
        "'": r"""'(?:[^']|'(?=\w))*(?:'|\Z)|"[^"]*(?:"|\Z)""",
    }.items()
}


def unwrap_json(draft: Draft) -> None:
    """Each value becomes a sentence. The text need not be valid JSON, which it seldom is."""
    text = draft.text
    if not (opening := _OPENS_JSON.search(text)):
        return
    muted, key, end, stop = [False], "", opening.start(), None
    for token in _JSON[opening[1]].finditer(text, end):
        start = token.start()
        if len(muted) > 1:
            draft.blank(end, start)
        end = token.end()
        is_muted = muted[-1] or bool(_IS_UNSEEN.search(key)) or key.lower() in _SPOKEN_KEYS
        if not token["string"]:
            muted = [*muted[-20:], is_muted] if token[0] in "[{" else muted[:-1] or [False]
            key = ""
        elif len(muted) == 1:
            continue
        elif token["key"]:
            key = token["string"][1:-1]
            _blank_label(draft, start, end, text, stop)
        elif is_muted:
            draft.mute(start, end)
        else:
            for escape in re.finditer(r"\\(.)", token[0]):
                mark = "\n" if escape[1] == "n" else escape[1] * (not escape[1].isalpha())
                draft.blank(start + escape.start(), start + escape.end(), mark.rjust(2))
            draft.blank(start, start + 1)
            draft.blank(stop := end - 1, end, "." if text[end - 1] in "\"”'" else text[end - 1])


def drop_labels(draft: Draft) -> None:
    """A section on sound ends with its line if it opened one, and otherwise with its sentence."""
    for reference in _REFERENCE.finditer(draft.text):
        draft.blank(*reference.span())
    text = draft.text
    labels = list(_LABEL.finditer(text))
    for label, limit in zip(labels, [*(m.start() for m in labels[1:]), len(text)], strict=False):
        start, end = label.span()
        if _IS_UNSEEN.search(label[0]):
            opens_line = not text[text.rfind("\n", 0, start) + 1 : start].strip(" \t*-#[【")
            first = limit - len(text[end:limit].lstrip())
            closing = r"\n(?!\s*[-*•])|\Z" if opens_line and "\n" in text else _SENTENCE_END
            draft.mute(start, next(re.compile(closing).finditer(text, first, limit)).start(), ".")
            continue
        before = text[:start].rstrip(" \t\r\n*-")
        _blank_label(draft, start, end, text, len(before) - 1 if before.endswith(".") else None)
        if _DESCRIBES.search(label[0]) and (wrapped := _WRAPPED.match(text, end, limit)):
            draft.blank(*wrapped.span(1))
            draft.blank(*wrapped.span(2), ".")


def _blank_label(draft: Draft, start: int, end: int, text: str, stop: int | None) -> None:
    """`stop` is the full stop before the label, which would part an action from its subject."""
    if camera := _CAMERA.search(text, start, end):  # It stays, as the subject of its moves.
        draft.blank(start, camera.start(), ".")
        draft.blank(camera.end(), end, ",")
    elif _IS_ACTION.search(text, start, end):
        draft.blank(start, end, "," * (stop is None))
        if stop is not None:
            draft.blank(stop, stop + 1, ",")
    else:
        draft.blank(start, end, ".")
