"""Grouping a clause's words into noun phrases. The head comes last, after all that describes it."""

from dataclasses import dataclass, field
from typing import Literal

from ..reading import Word
from . import lexicon as lex
from .cutting import NUMERAL, Class, Token
from .tagging import is_countable

Kind = Literal["actor", "part", "scenery", "camera"]
NOMINAL = (Class.NOUN, Class.PRONOUN)
LONGEST_RELATIVE = 16


@dataclass
class Phrase:
    """A noun with all that describes it, or a place."""

    head: Word | None = None
    """None for a bare place, such as 左边."""
    numeral: Word | None = None
    modifiers: list[Word] = field(default_factory=list)
    owner: Word | None = None
    place: str = ""
    relative: list["Item"] = field(default_factory=list)
    """What the head does, said before it: 奔跑 in 奔跑的马."""


Item = Phrase | Token


def is_person(noun: str) -> bool:
    return noun[-1] in lex.PEOPLE or noun.endswith(lex.PEOPLE_ENDINGS) or noun in ("他", "她")


def is_animate(noun: str) -> bool:
    return is_person(noun) or (noun.rstrip("子儿群") or noun)[-1] in lex.ANIMALS


def moves_itself(noun: str) -> bool:
    return is_animate(noun) or noun[-1] in lex.VEHICLES


def is_style(noun: str) -> bool:
    return noun.endswith(lex.STYLE) and not noun.endswith(lex.WINDS) and noun != "风"


def kind_of(noun: str) -> Kind:
    last = (noun.rstrip("子儿部") or noun)[-1]
    if noun.endswith(lex.CAMERAS):
        return "camera"
    if is_animate(noun) or noun.endswith(("石头", "木头", "花朵", "沙发")):
        return "actor"
    if is_style(noun) or last in lex.SCENERY or noun == "云朵":
        return "scenery"
    return "part" if last in lex.PARTS else "actor"


def number_in(numeral: Word) -> tuple[Word, int] | None:
    """三 and 3 for 三只. None for 几只, and for 一只, which is Chinese for "a"."""
    match = NUMERAL.fullmatch(numeral.text)
    if not match or not match["number"] or match["classifier"] not in lex.CLASSIFIERS:
        return None
    digits = match["number"]
    tens, ten, units = digits.rpartition("十")
    if digits.isdigit():
        value = int(digits)
    elif all(part in lex.DIGITS or not part for part in (tens, units)):
        value = lex.DIGITS.get(units, 0) + (10 * lex.DIGITS.get(tens, 1) if ten else 0)
    else:
        return None
    start, end = (numeral.start + at for at in match.span("number"))
    return (Word(start, end, digits), value) if value > 1 else None


def group(tokens: list[Token], has_topic: bool) -> list[Item]:
    items: list[Item] = []
    at = 0
    while at < len(tokens):
        opens = not any(isinstance(item, Phrase) and not item.place for item in items[:8])
        phrase, end = phrase_at(tokens, at, opens, has_topic)
        items.append(phrase or tokens[at])
        at = end if phrase else at + 1
    return items


def phrase_at(
    tokens: list[Token], at: int, opens: bool, has_topic: bool
) -> tuple[Phrase | None, int]:
    phrase = Phrase()
    if tokens[at].kind is Class.NUMERAL and is_countable(tokens[at]):
        phrase.numeral = tokens[at].word
        at += 1
    start = at
    while at < len(tokens):
        token = tokens[at]
        following = tokens[at + 1].kind if at + 1 < len(tokens) else None
        awaits_head = phrase.head is None and not phrase.place
        if token.kind is Class.OF and at > start:
            phrase.owner, phrase.head, phrase.place = phrase.head or phrase.owner, None, ""
        elif phrase.place:
            break
        elif token.kind in NOMINAL:
            if phrase.head and ends_subject(phrase.head, token):
                break
            phrase.modifiers += [phrase.head] if phrase.head else []
            phrase.head = token.word
        elif token.kind is Class.NUMERAL and awaits_head and at > start and is_countable(token):
            phrase.numeral = token.word  # 穿红衣的两个女孩
        elif token.kind is Class.PLACE:
            phrase.place = token.text
            if phrase.head is None:  # 狗的左边
                phrase.head, phrase.owner = phrase.owner, None
        elif token.kind is Class.ADJECTIVE and (awaits_head or following is Class.OF):
            phrase.modifiers.append(token.word)
        elif token.text == "、" and awaits_head and at > start:
            pass
        elif phrase.head and token.kind is Class.VERB and following is Class.OF:
            phrase.relative += [Phrase(phrase.head), token]  # 雪花飘落的街道
            phrase.head = None
        elif awaits_head and (end := relative_end(tokens, at, phrase, opens, has_topic)):
            phrase.relative += group_flat(tokens[at:end])
            at = end
        elif awaits_head and phrase.numeral and token.kind is Class.VERB and following in NOMINAL:
            phrase.modifiers.append(token.word)  # 一个旋转木马
        elif token.text != "们":
            break
        at += 1
    return (phrase, at) if phrase.head or phrase.place else (None, at)


def ends_subject(head: Word, token: Token) -> bool:
    """In 他双手握剑 the subject ends at 他."""
    return (
        head.text in lex.PRONOUNS
        or token.kind is Class.PRONOUN
        or (is_animate(head.text) and token.text[0] in "双单两左右")
    )


def group_flat(tokens: list[Token]) -> list[Item]:
    return [Phrase(token.word) if token.kind in NOMINAL else token for token in tokens]


def relative_end(
    tokens: list[Token], at: int, phrase: Phrase, opens: bool, has_topic: bool
) -> int | None:
    """The 的 that closes a description starting here, if one does."""
    window = tokens[at : at + LONGEST_RELATIVE]
    kinds = [token.kind for token in window]
    counted = phrase.numeral is not None or bool(phrase.relative)
    if Class.VERB not in kinds or not (
        counted or kinds[0] is Class.VERB or window[0].text == "正在"
    ):
        return None
    verb = kinds.index(Class.VERB)
    if Class.OF not in kinds[verb:]:
        return None
    end = kinds.index(Class.OF, verb)
    presented = at > 0 and tokens[at - 1].text in lex.PRESENTING and window[0].text == "正在"
    if counted or presented or all(kind is Class.ASPECT for kind in kinds[verb + 1 : end]):
        return at + end
    # Otherwise "verb noun 的 noun" is more often a verb with its object: 擦掉脸上的汗.
    if not opens or window[verb].text in lex.PRESENTING or Class.NUMERAL in kinds[:end][:2]:
        return None
    if window[verb].text in lex.WEARING or not has_topic:
        head = next((t for t in window[end:] if t.kind is Class.NOUN), None)
        if head and (is_animate(head.text) or Class.VERB in kinds[end:]):
            return at + end
    return None
