"""Settling each word's class by its neighbours."""

from ..reading import Word
from . import lexicon as lex
from .cutting import NUMERAL, Class, Token, pieces


def tag(text: str, start: int, end: int) -> list[Token]:
    """The words of one clause."""
    tokens = joined(list(pieces(text, start, end)))
    edge = Token(Word(0, 0, ""), Class.OTHER)
    mend_particles(tokens)
    last_verb = max((at for at, t in enumerate(tokens) if t.kind is Class.VERB), default=-1)
    for at, token in enumerate(tokens):
        before = tokens[at - 1] if at else edge
        after = tokens[at + 1] if at + 1 < len(tokens) else edge
        token.kind = in_context(before, token, after, verb_follows=at < last_verb)
    return compounds(tokens)


def mend_particles(tokens: list[Token]) -> None:
    """People type 的 for 地: 女孩开心的笑 has no other verb, so 笑 is one."""
    verbs = (Class.VERB, Class.EITHER)
    for at in range(2, min(len(tokens) - 1, 8)):
        before, token, after = tokens[at - 1 : at + 2]
        if before.kind in verbs and before.text not in lex.NOT_MOTION:
            return
        manner = before.kind in (Class.ADJECTIVE, Class.ADVERB, Class.VERB)
        acts = after.kind in (*verbs, Class.PREPOSITION) and after.text[-1] not in lex.NOUN_HEADS
        led = any(t.kind in (Class.NOUN, Class.PRONOUN) for t in tokens[: at - 1])
        if token.kind is Class.OF and manner and acts and led:
            before.kind = token.kind = Class.ADVERB


def fuse(first: Token, second: Token, kind: Class) -> Token:
    word = Word(first.word.start, second.word.end, first.text + second.text)
    return Token(word, kind, "v" if kind is Class.VERB else "n")


def joined(tokens: list[Token]) -> list[Token]:
    """A root takes its complement (拿 起), and an adverb its 地."""
    result: list[Token] = []
    for token in tokens:
        last = result[-1] if result else None
        if last and len(last.text) == 1 and takes(last.text, token.text):
            result[-1] = fuse(last, token, Class.VERB)
        elif last and last.text in lex.ROOTS and is_cut_early(token):
            ending, part = halves(token)
            result[-1] = fuse(last, ending, Class.VERB)
            result.append(part)
        elif last and is_cut_late(last, token):
            result[-1], root = halves(last)
            result.append(fuse(root, token, Class.VERB))
        elif last and token.text == "着" and last.text + "着" in lex.PREPOSITIONS:
            result[-1] = fuse(last, token, Class.PREPOSITION)
        elif last and token.text == "地" and last.kind in (Class.ADJECTIVE, Class.ADVERB):
            result[-1] = fuse(last, token, Class.ADVERB)
        else:
            result.append(token)
    return result


def halves(token: Token) -> list[Token]:
    characters = enumerate(token.text, token.word.start)
    return [Token(Word(at, at + 1, character), Class.NOUN, "n") for at, character in characters]


def is_cut_early(token: Token) -> bool:
    """弯 | 下腰 is 弯下 | 腰."""
    return len(token.text) == 2 and token.text[0] in "上下起" and token.text[1] in lex.PARTS


def is_cut_late(noun: Token, ending: Token) -> bool:
    """水流 | 到 is 水 | 流到: a noun cannot take a complement."""
    ends_in_root = len(noun.text) == 2 and noun.text[0] not in lex.ROOTS and noun.hint == "n"
    return ends_in_root and noun.text[1] in lex.ROOTS and ending.text in tuple("到进入过向")


def takes(root: str, ending: str) -> bool:
    if root in lex.POSTURES:
        return ending in ("起", "下", "起来", "下来", "下去")
    directional = len(ending) == 1 or ending[1:] in ("来", "去")
    return root in lex.ROOTS and directional and ending[0] in lex.COMPLEMENTS


def in_context(before: Token, token: Token, after: Token, verb_follows: bool) -> Class:
    text, kind = token.text, token.kind
    rooted = not lex.ROOTS.isdisjoint(text)
    if text == "地" and after.kind in (Class.VERB, Class.EITHER) and len(before.text) > 1:
        if before.kind is not Class.PREPOSITION:
            before.kind = Class.ADVERB
        return Class.ADVERB
    if after.text in ("着", "了") and kind not in (Class.PREPOSITION, Class.ADVERB, Class.PRONOUN):
        return Class.VERB if rooted or len(text) == 1 or kind is Class.VERB else kind
    if kind not in (Class.VERB, Class.EITHER):
        return kind
    if before.kind is Class.VERB and len(text) == 2 and all(c in lex.COMPLEMENTS for c in text):
        return Class.ASPECT if text[1] in "来去" else kind
    if before.kind is Class.OF and after.kind is not Class.OF and text not in ("是", "有"):
        return Class.NOUN
    if before.kind is Class.NUMERAL and NUMERAL.fullmatch(before.text) and is_countable(before):
        closes = not after.text or after.kind in (Class.VERB, Class.ADVERB, Class.AND)
        if closes or (kind is Class.EITHER and len(text) > 1 and after.kind is not Class.OF):
            return Class.NOUN
    if token.hint == "nrt" or (before.text in ("做", "练") and len(text) > 1):
        return Class.NOUN
    if before.kind is Class.VERB and len(before.text) > 1 and text in ("鼓", "画", "舞", "锯"):
        return Class.NOUN
    if len(text) == 1 and after.kind is Class.PLACE and (text == "背" or text in lex.NOUN_HEADS):
        return Class.NOUN
    if kind is Class.VERB or text in lex.WEARING:
        return Class.VERB if text != "长" else Class.ADJECTIVE
    if after.kind is Class.PLACE or before.text in ("把", "将", "被", "从", "用", "着", "了"):
        return Class.VERB if token.hint == "v" else Class.NOUN
    if len(text) == 1:
        attached = before.kind in (Class.VERB, Class.ADJECTIVE) and token.hint[0] in "nq"
        return Class.NOUN if attached else Class.VERB
    if before.kind is Class.ADVERB or token.hint in ("vn", "z", "i", "l"):
        return Class.VERB
    has_object = len(before.text) > 1 and before.text[-1] in lex.PARTS  # 低头 | 饮水
    if after.kind is Class.PRONOUN or (before.kind is Class.VERB and has_object and rooted):
        return Class.VERB
    if before.kind is Class.VERB or not before.text:
        leads_on = (rooted or not before.text) and (not after.text or after.kind is Class.OF)
        return Class.VERB if leads_on and text[-1] not in lex.NOUN_HEADS else Class.NOUN
    if not rooted:
        bare = before.kind in (Class.PREPOSITION, Class.AND) and before.text != "在"
        return Class.NOUN if verb_follows or bare or before.kind is Class.ADJECTIVE else Class.VERB
    if text[0] in lex.ROOTS:
        return Class.NOUN if verb_follows and text[-1] in lex.NOUN_HEADS else Class.VERB
    return Class.NOUN if verb_follows or before.kind is Class.ADJECTIVE else Class.VERB


def is_countable(numeral: Token) -> bool:
    return numeral.text[-1] in lex.CLASSIFIERS


def compounds(tokens: list[Token]) -> list[Token]:
    """A lone character joins the noun before it: 柯 基, 金毛 犬."""
    result: list[Token] = []
    for token in tokens:
        last = result[-1] if result else None
        if last and last.kind is token.kind is Class.NOUN and len(token.text) == 1:
            result[-1] = fuse(last, token, Class.NOUN)
        else:
            result.append(token)
    return result
