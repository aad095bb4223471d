"""Chinese text to words, each with the class that its own shape suggests.

Jieba gives each word one tag whatever its context, and calls many verbs nouns (飞舞, 张开). So we
take its cuts, treat its tags as hints, and decide from a word's morphemes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

from ..reading import Word
from ..words import HAN
from . import lexicon as lex


class Class(Enum):
    """A word's part of speech."""

    NOUN = auto()
    VERB = auto()
    EITHER = auto()
    """A noun or a verb, until its neighbours have been looked at."""
    ADJECTIVE = auto()
    ADVERB = auto()
    NUMERAL = auto()
    PRONOUN = auto()
    PLACE = auto()
    PREPOSITION = auto()
    AND = auto()
    OF = auto()
    ASPECT = auto()
    OTHER = auto()


@dataclass
class Token:
    """A word with its class so far, and jieba's tag as a hint."""

    word: Word
    kind: Class
    hint: str = ""

    @property
    def text(self) -> str:
        return self.word.text


CLOSED = {
    word: kind
    for kind, members in (
        (Class.VERB, lex.ACTIONS | lex.STILL_VERBS | lex.words("有 是 身穿 身着 头戴 手持")),
        (Class.NOUN, lex.NOUNS),
        (Class.ADVERB, lex.ADVERBS | lex.NEGATIONS),
        (Class.PLACE, lex.PLACES),
        (Class.PREPOSITION, lex.PREPOSITIONS | lex.LIKENESS | {"被"}),
        (Class.AND, lex.CONJUNCTIONS),
        (Class.PRONOUN, lex.PRONOUNS),
        (Class.OF, {"的"}),
        (Class.ASPECT, {"着", "了", "得"}),
        (Class.OTHER, lex.LIKENESS_END | {"们", "时", "一切", "得到"}),
    )
    for word in members
}
NUMERAL = re.compile(
    rf"(?:[这那该此]?(?P<number>[0-9]{{1,4}}|[一二两三四五六七八九十百几数多]{{1,4}})|[这那每])"
    rf"[大小]?(?P<classifier>[{lex.CLASSIFIERS}{lex.MEASURES}])"
)
# The limit on length keeps the time linear on text without punctuation.
CLAUSE = re.compile(
    rf"(?:[{HAN}、]|(?<![0-9A-Za-z.])[0-9]{{1,4}} ?(?=[{lex.CLASSIFIERS}])"
    rf"|(?<=[{HAN}])[A-Za-z0-9()“”]{{1,20}}(?=[{HAN}])){{1,200}}"
)
GLUED = re.compile(
    r"(向|往|朝|从|随风|迎风)(.+)|(.+?)(而)(.)|(.+)(着|了|在|的|们)|(.)(了)(.+)|(.)(来)(.去)|(左|右)(向|到)(左|右)"
)


@cache
def segmenter() -> Any:
    """Our own, because other node packs may share the default one."""
    from rjieba import Jieba

    jieba = Jieba()
    for word in CLOSED:
        if not jieba.has_word(word):
            jieba.add_word(word, None, "v")
    return jieba


def cut(text: str) -> list[tuple[str, str]]:
    # Guessed words glue nouns to their verbs (马在, 水洒); single characters are easier to join.
    return segmenter().tag(text, False)


def unglued(piece: str, hint: str) -> Iterator[tuple[str, str]]:
    """The dictionary has whole phrases: 拍打着, 坐在, 喝咖啡, 窗台上."""
    parts: list[str] = []
    if len(piece) == 1 or piece in CLOSED or NUMERAL.fullmatch(piece):
        pass
    elif (match := GLUED.fullmatch(piece)) and (match[1] is None or not hint.startswith("n")):
        parts = [part for part in match.groups() if part]
    elif has_extra_first(piece, hint):
        parts = [piece[0], piece[1:]]
    elif len(piece) == 4 and hint[0] in "nl" and has_verb_half(piece):
        parts = [piece[:2], piece[2:]]
    elif piece[-1] in "上下中里内外旁边前" and piece[0] not in lex.ROOTS and hint[0] in "sfn":
        parts = [piece[:-1], piece[-1]]
    elif len(piece) == 3 and piece[-1] not in lex.SURE_NOUN_HEADS:
        if is_verb_shaped(piece[:2]) and piece[-1] in "头身手腰来去":
            parts = [piece[:2], piece[2]]
        elif piece[0] in lex.ROOTS and not is_word(piece[:2]) and is_word(piece[1:]):
            parts = [piece[0], piece[1:]]
    if not parts:
        yield piece, hint
    for part in parts:
        for smaller in cut(part):
            yield from unglued(*smaller)


def has_extra_first(piece: str, hint: str) -> bool:
    """A subject (狗叫) or a preposition (向前走) is stuck to the front."""
    has_subject = piece[0] in lex.ANIMALS and hint == "v" and is_verb_shaped(piece[1:])
    return has_subject or (piece[0] in "向往朝" and piece[1] in "左右上下前后")


def has_verb_half(piece: str) -> bool:
    """移动镜头 and 匍匐前进, but not 旋转木马."""
    if piece.endswith("镜头"):
        return is_verb_shaped(piece[:2])
    return not lex.ACTIONS.isdisjoint((piece[:2], piece[2:])) or is_verb_shaped(piece[2:])


def is_word(text: str) -> bool:
    return segmenter().has_word(text)


def is_verb_shaped(text: str) -> bool:
    """A root and then roots or complements: 飞舞, 张开, 跳起来."""
    return text[0] in lex.ROOTS and all(c in lex.ROOTS or c in lex.COMPLEMENTS for c in text[1:])


def class_of(text: str, hint: str) -> Class:
    if text in CLOSED:
        return CLOSED[text]
    if NUMERAL.fullmatch(text):
        return Class.NUMERAL
    if hint in ("x", "eng"):
        return Class.OTHER
    if len(text) > 3 and text.endswith(lex.CAMERAS + lex.STYLE):
        return Class.NOUN
    if len(text) > 1 and text[-1] in lex.SURE_NOUN_HEADS and hint != "a":
        return Class.NOUN
    if text.endswith((*lex.PEOPLE_ENDINGS, "主")):
        return Class.NOUN
    if len(text) == 3 and text[1] == text[2]:
        return Class.ADJECTIVE  # 圆滚滚, 笑眯眯
    rooted = not lex.ROOTS.isdisjoint(text)
    if len(text) == 1 and (rooted or text in lex.POSTURES or text in lex.WEARING):
        return Class.EITHER
    if is_verb_shaped(text) or hint == "v":
        return Class.VERB
    if hint in ("d", "ad", "c", "o"):
        return Class.ADVERB
    if hint in ("a", "an", "b") or (hint in ("z", "i", "l") and not rooted):
        return Class.ADJECTIVE
    if rooted and (hint in ("vn", "z", "i", "l") or len(text) in (2, 4)):
        return Class.EITHER
    may_act = len(text) == 2 and hint in ("n", "vn") and text[1] not in lex.NOUN_HEADS
    if may_act and cut(text[0])[0][1] == "v":
        return Class.EITHER  # A verb with its object: 铺床.
    if hint in ("f", "s"):
        return Class.PLACE
    is_amount = hint == "m" and text[0] in "一二两三四五几多许不无"
    return Class.OTHER if hint[0] in "upyer" or is_amount else Class.NOUN


def pieces(text: str, start: int, end: int) -> Iterator[Token]:
    """Numerals are cut out first: the dictionary would join 一 | 双手 and 两 | 头牛."""
    while start < end:
        numeral = next(
            (m for m in NUMERAL.finditer(text, start, end) if stands_alone(text, m)), None
        )
        stop = numeral.start() if numeral else end
        for found in cut(text[start:stop]):
            for piece, hint in unglued(*found):
                yield Token(Word(start, start + len(piece), piece), class_of(piece, hint), hint)
                start += len(piece)
        if numeral:
            yield Token(Word(*numeral.span(), numeral[0]), Class.NUMERAL)
            start = numeral.end()


def stands_alone(text: str, numeral: re.Match[str]) -> bool:
    """Not so in 第一个, 四周, 三位一体 or 许多张开的."""
    start, end = numeral.span()
    if numeral[0] in CLOSED or (start and text[start - 1] in "第许很众唯统"):
        return False
    return numeral["classifier"] in lex.CLASSIFIERS or not is_word(text[end - 1 : end + 1])
