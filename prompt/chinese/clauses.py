"""Who does what. A Chinese clause often has no subject, and goes on about the last one."""

from typing import Literal

from ..reading import Bearing, Contact, Direction, Relation, Word
from . import lexicon as lex
from .cutting import Class, Token
from .discourse import RECENT, Discourse, Thing
from .phrases import Item, Kind, Phrase, is_animate, is_style, kind_of, moves_itself

Side = Literal["left", "right", "above", "below"]
HEADINGS: dict[str, Direction] = {"左": "left", "右": "right", "上": "up", "下": "down"}
SIDES: dict[str, Side] = {"左": "left", "右": "right", "上": "above", "下": "below"}
CONTACTS: dict[str, Contact] = {"里": "in", "内": "in", "里面": "in", "上": "on", "身上": "on"}
MUTUAL = ("拥抱", "相拥", "亲吻", "接吻", "握手", "牵手", "打架", "搏斗", "摔跤", "击掌", "相撞")
RISING = ("升", "起飞", "上浮", "飞上", "爬上")
FALLING = ("降", "坠", "落下", "下落", "掉落", "飘落", "滑落", "滴落", "下沉", "沉入", "俯冲")
FALLING_TOO = tuple(f"{root}下" for root in "掉滑滚跳冲飞流跑走爬")
FOLLOWING = ("追", "跟")
LEAVING = ("远离", "离开", "逃离", "飞离", "驶离")
NEARING = ("靠近", "接近", "逼近", "走近")


def verb_kind(verb: Token, after: str) -> Literal["motion", "posture", "none"]:
    text = verb.text
    if text in lex.NOT_MOTION or (text in lex.WEARING and after != "了"):
        return "none"
    if text in lex.ACTIONS:
        return "motion"
    if text in lex.STILL_VERBS:
        return "posture"
    if text[0] in lex.POSTURES:
        return "motion" if after == "了" or text[1:2] in ("起", "下") else "posture"
    if text in ("放", "摆", "插", "叠", "画", "写", "刻", "绣", "停", "开") and after == "着":
        return "none"
    if not lex.ROOTS.isdisjoint(text):
        return "none" if text[-1] in "满有" else "motion"
    bare_complement = all(character in lex.COMPLEMENTS for character in text)
    return "none" if bare_complement or not lex.STATIVE.isdisjoint(text) else "motion"


def text_of(item: Item | None) -> str:
    return item.text if isinstance(item, Token) else ""


def is_verb(item: Item | None) -> bool:
    return isinstance(item, Token) and item.kind is Class.VERB


class Clause:
    """One pass over a clause's phrases and words, from left to right."""

    def __init__(
        self, told: Discourse, items: list[Item], subjects: list[Thing], describes: bool = False
    ) -> None:
        self.told, self.items, self.subjects, self.describes = told, items, subjects, describes
        self.verb = ""
        self.heading: Direction | None = None
        self.bearings: list[tuple[Bearing | Contact, Word | None]] = []

    def item(self, at: int) -> Item | None:
        return self.items[at] if 0 <= at < len(self.items) else None

    def read(self) -> None:
        for at, item in enumerate(self.items):
            if text_of(item) in lex.LIKENESS and not self.ends_likeness(at):
                break
            if self.verb and text_of(item) in ("然后", "接着", "随后", "再", "又", "最后"):
                self.settle()
            if isinstance(item, Phrase):
                self.read_phrase(at, item)
            elif item.kind is Class.VERB and not self.is_compared(at):
                self.read_verb(at, item)
        self.settle()

    def ends_likeness(self, at: int) -> bool:
        return any(
            text_of(item).endswith(tuple(lex.LIKENESS_END)) for item in self.items[at : at + 8]
        )

    def is_compared(self, at: int) -> bool:
        before = self.items[max(at - 8, 0) : at]
        return self.ends_likeness(at) and any(text_of(item) in lex.LIKENESS for item in before)

    def refer(self, phrase: Phrase, head: Word, default: Kind | None = None) -> list[Thing]:
        things = self.told.refer(phrase, head, default)
        if phrase.relative:
            Clause(self.told, phrase.relative, things, describes=True).read()
        return things

    def doers(self) -> list[Thing]:
        return self.subjects or self.told.topic

    def settle(self) -> None:
        """Directions and places may come before the verb or after it."""
        for thing in self.doers():
            thing.direction = self.heading or thing.direction
            if self.heading and thing.verbs:
                thing.headings[thing.verbs[-1]] = self.heading
            for kind, other in self.bearings:
                if other != thing.noun:
                    self.told.relations.append(Relation(thing.noun, kind, other))
        self.heading, self.bearings = None, []

    def read_phrase(self, at: int, phrase: Phrase) -> None:
        before = self.item(at - 1)
        marker = text_of(before)
        governed = isinstance(before, Token) and before.kind is Class.PREPOSITION
        aimed = marker in lex.TOWARDS or marker[-1:] in ("向", "到", "至", "往")
        head = phrase.head
        framed = head is None or head.text.endswith(("画面", "屏幕"))
        side = phrase.place.removeprefix("之")[:1]
        aimed = aimed and self.verb[:1] not in lex.POSTURES  # A look is no journey.
        leads_verb = head is None and phrase.place in ("左", "右") and is_verb(self.item(at + 1))
        if side in HEADINGS and ((aimed and framed) or marker == "而" or leads_verb):
            self.heading = HEADINGS[side]
        elif marker == "从" and framed and side in ("左", "右"):
            self.heading = "right" if side == "左" else "left"
        placed = side in ("左", "右") or phrase.place in ("上方", "下方", "上空", "之下")
        if placed and framed and not (aimed or leads_verb) and marker not in ("从", "而", "向"):
            self.bearings.append((SIDES[side], None))
        elif framed and phrase.place in ("中央", "中间", "中心"):
            self.bearings.append(("centre", None))
        if head is None or self.is_compared(at):
            return

        if not phrase.place and self.is_subject(at, phrase, head, governed):
            self.take_subject(phrase, head, joins=marker in lex.CONJUNCTIONS)
            return
        related = (placed and not framed) or aimed or marker.startswith(FOLLOWING + LEAVING)
        stands_out = moves_itself(head.text)
        is_prop = not (stands_out or related or (phrase.numeral and not phrase.place))
        other = self.refer(phrase, head, "scenery" if is_prop else None)[0]
        if placed and not framed:
            self.bearings.append((SIDES[side], other.noun))
        elif (aimed and not phrase.place) or marker in NEARING:
            self.bearings.append(("towards", other.noun))
        elif marker in LEAVING:
            self.bearings.append(("away", other.noun))
        elif (is_verb(before) or marker == "着") and self.verb.startswith(FOLLOWING):
            self.bearings.append(("follows", other.noun))
        elif phrase.place in CONTACTS:
            owner = phrase.owner if other.kind == "part" else None  # 他的肩膀上
            other = self.told.refer(Phrase(owner), owner)[0] if owner else other
            self.bearings.append((CONTACTS[phrase.place], other.noun))
        elif not governed and not lex.TOUCHING.isdisjoint(self.verb):
            self.bearings.append(("touches", other.noun))
        elif self.verb[:1] in ("骑", "开", "驾", "乘"):
            self.bearings.append(("on" if self.verb[0] == "骑" else "in", other.noun))

    def is_subject(self, at: int, phrase: Phrase, head: Word, governed: bool) -> bool:
        marker = text_of(self.item(at - 1))
        if self.describes:
            return at == 0 and len(self.items) == 2
        if marker == "被":
            return True
        if governed:
            return marker in ("随着", "伴随着") and not self.subjects and self.verb_follows(at)
        if self.verb:
            # The object of 有 or 看着 is the subject of what follows.
            presented = self.verb in lex.PRESENTING and kind_of(head.text) != "part"
            alive = is_animate(head.text)
            if self.verb_follows(at):
                linked = self.item(at - 1)
                anew = isinstance(linked, Token) and linked.kind is Class.ADVERB
                return presented or anew or marker == "时" or bool(alive and phrase.numeral)
            return presented and alive and self.verb not in ("看", "望")
        if marker in lex.CONJUNCTIONS:
            previous = self.item(at - 3)
            return not (isinstance(previous, Token) and previous.kind is Class.PREPOSITION)
        return not self.subjects or all(is_style(thing.noun.text) for thing in self.subjects)

    def verb_follows(self, at: int) -> bool:
        for item in self.items[at + 1 : at + 6]:
            if is_verb(item):
                return True
            if text_of(item) in ("并", "然后", "后", "再", "又", "一边"):
                break
        return False

    def take_subject(self, phrase: Phrase, head: Word, joins: bool) -> None:
        if self.verb:
            self.settle()
        things = self.refer(phrase, head)
        self.subjects = [*self.subjects[-RECENT:], *things] if joins and not self.verb else things
        self.verb = ""
        notable = is_animate(head.text) or head.text in lex.PRONOUNS or phrase.numeral
        if notable and not self.describes:
            self.promote()

    def promote(self) -> None:
        """The subjects become what later clauses are about."""
        if leading := [thing for thing in self.subjects if thing.kind != "part"]:
            self.told.topic = leading
            self.told.agents += leading

    def read_verb(self, at: int, verb: Token) -> None:
        self.verb = verb.text
        following = self.item(at + 1)
        kind = verb_kind(verb, text_of(following))
        negated = text_of(self.item(at - 1)) in lex.NEGATIONS
        if kind == "none" or negated:
            return
        rooted = verb.text in lex.ACTIONS or not lex.ROOTS.isdisjoint(verb.text)
        # 碎掉的杯子 is a result, and 可爱的猫 no verb at all.
        if self.describes and following is None and (not rooted or verb.text[-1] in "好碎破掉"):
            return
        if not self.subjects and isinstance(following, Phrase) and (noun := following.head):
            if at == len(self.items) - 2 and noun.text.endswith(("镜头", "运镜")) and rooted:
                if verb.text[-1] not in "向到过往":  # 环绕镜头, but not 走向镜头
                    self.subjects = self.refer(following, noun)
            elif is_style(noun.text) and (len(self.items) == 2 or not self.told.topic):
                return
        if not self.subjects and len(self.items) == 2 and text_of(following) == "模糊":
            return
        doers = self.doers()
        if not self.subjects and verb.text in lex.CAMERA_MOVES:
            doers = [thing for thing in doers if thing.kind == "camera"]
            self.told.camera_moves.append(verb.word)
        if any(is_style(thing.noun.text) and thing.kind != "camera" for thing in doers):
            return
        alive = any(moves_itself(thing.noun.text) for thing in doers)
        if kind == "motion" and not rooted and not (alive and len(self.items) > 1):
            return
        if kind == "motion":
            self.told.motion.append(verb.word)
            if text_of(self.item(at - 1)) in lex.TOWARDS and verb.text[0] in HEADINGS:
                self.heading = HEADINGS[verb.text[0]]  # 往 | 上爬
            elif any(part in verb.text for part in RISING):
                self.heading = self.heading or "up"
            elif any(part in verb.text for part in FALLING + FALLING_TOO):
                self.heading = self.heading or "down"
        for thing in doers:
            thing.verbs.append(verb.word)
            if thing.kind == "scenery" and kind_of(thing.noun.text) == "actor":
                thing.kind = "actor"
        if verb.text in MUTUAL and doers and not isinstance(following, Phrase):
            self.told.relations.append(Relation(doers[0].noun, "touches", doers[-1].noun))
        if not self.describes:
            self.promote()
