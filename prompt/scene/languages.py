"""Telling English and simplified Chinese from the languages that the grammars would misread."""

import re

from ..english.dictionary import lemmas
from ..english.tags import FUNCTION_WORDS, wordset
from ..words import HAN, split
from .draft import Draft

NOTICE = (
    "Only English and simplified Chinese are read, and this prompt has text in another language. "
    "Type its motion words in `words`."
)
# The commonest words of other languages in Latin letters, but for those common in English too.
_FOREIGN = wordset("""
    el la los las un una unos y en del al por con que se su sobre hacia mientras de le les une des
    du et est dans sur avec qui au il elle der die das ein eine einen einem und ist im auf mit dem
    den zu durch über um uma os na em com uno di che nel nella sul sulla gli het een op och att är
    på się nie jest bir ve yang dan ke một và trên
""")
_LAST_LATIN = "\u024f"
_SENTENCE = re.compile(r"[^.!?。\n]+")
_NAME = re.compile(r"\b[A-ZÀ-Þ]\w+")
_ENGLISH_LINK = re.compile(r"\b(?:the|and|with|at|through|while|from)\b", re.IGNORECASE)
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3041-\u30fa]")


def drop_other_languages(draft: Draft) -> bool:
    """Whether there was any. A short sentence goes with most of the text, unless it is English."""
    text, found = draft.text, False
    is_foreign = _is_foreign(text)
    for sentence in _SENTENCE.finditer(text):
        words = [word.text.lower() for word, is_word in split(sentence[0]) if is_word]
        han = _HAN.findall(sentence[0])
        if is_foreign:
            is_other = bool(han) or not all(map(_is_english, words)) or _FOREIGN.issuperset(words)
        else:
            is_other = (len(words) > 3 or len(han) > 11) and _is_foreign(sentence[0])
        if is_other and (words or han):
            draft.mute(*sentence.span())
            found = True
    return found


def _is_foreign(text: str) -> bool:
    han = _HAN.findall(text)
    words = [w.text.lower() for w, is_word in split(text) if is_word and not w.text[0].isdigit()]
    names = {name.lower() for name in _NAME.findall(text)} if _ENGLISH_LINK.search(text) else ()
    words = [word for word in words if word not in names]
    english = sum(word not in _FOREIGN and _is_english(word) for word in words if word != "a")
    if len(han) + len(_KANA.findall(text)) > english:
        traditional = len(han) - len("".join(han).encode("gb2312", "ignore")) // 2
        return traditional + len(_KANA.findall(text)) > 0.08 * len(han)
    marked = sum(word in _FOREIGN or word[0] > _LAST_LATIN for word in words)
    unknown = sum(word not in _FOREIGN and not _is_english(word) for word in words)
    # Names and LoRA triggers are unknown too, so it takes a foreign word or no English at all.
    return unknown > 0 and marked + unknown > 1.5 * english if marked else unknown > 1 > english


def _is_english(word: str) -> bool:
    return word in FUNCTION_WORDS or bool(lemmas(word.rpartition("-")[2]))
