"""What the planner knows of the world: how verbs move their subject, and how big things are."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from ...prompt.reading import Word
from ...prompt.word_forms import CHINESE, forms

T = TypeVar("T")


@dataclass(frozen=True)
class Gait:
    """Travel in fractions of the frame, rightwards and downwards. An arc or a bounce returns."""

    x: float = 0.0
    y: float = 0.0
    curve: Literal["straight", "accelerating", "arc", "bounce"] = "straight"
    high: bool = False


STILL = Gait()
CROSS = Gait(x=0.6)


def _table(groups: dict[T, str]) -> dict[str, T]:
    return {word: value for value, words in groups.items() for word in words.split()}


GAITS = _table(
    {
        CROSS: "run sprint dash race rush gallop charge speed zoom drive ride cycle bike pedal "
        "skate skateboard ski snowboard surf sled roll slide scurry scamper bolt dart hurry flee "
        "escape chase pursue cross pass move travel go swim cruise hurtle streak traverse canter "
        "accelerate overtake scoot scramble stampede motorcycle rollerblade "
        "跑 奔 冲 驶 驰 骑 滑 滚 追 逃 游 穿过 穿越 移动 经过 开车",
        Gait(x=0.4): "walk stroll stride march trot jog wander roam amble saunter hike trek "
        "crawl creep sneak prowl waddle slither shuffle limp strut pace wade paddle row sail "
        "drift follow approach advance enter leave exit head push pull drag trudge lumber "
        "slink tiptoe stalk stagger plod parade migrate kayak canoe tow "
        "走 散步 漫步 步行 航行 跟 爬行 前进 前行 漂",
        Gait(x=0.6, high=True): "fly soar glide swoop flit 飞 翔 掠过",
        Gait(high=True): "hover 悬停 悬浮 盘旋",
        Gait(0.15, -0.35, "arc"): "jump leap spring vault pounce somersault hurdle 跳 跃 扑",
        Gait(0.25, -0.3, "bounce"): "bounce hop skip bound 蹦 弹跳",
        Gait(0, 0.6, "accelerating"): "fall drop plummet plunge dive tumble 落 掉 坠 俯冲",
        Gait(y=0.5): "sink descend land 沉 降",
        Gait(y=-0.5): "rise climb ascend launch 升 攀 爬 起飞",
        STILL: "跳舞 弹奏",
    }
)

DEFAULT_SIZE = (0.34, 0.36)
SIZES = _table(
    {
        (0.26, 0.56): "person man woman boy girl child kid lady guy gentleman dancer ballerina "
        "astronaut "
        "robot soldier knight warrior runner skier surfer athlete player chef worker giraffe "
        "rocket 人 男子 女子 男孩 女孩 孩子 少女 少年 宇航员 火箭",
        (0.42, 0.34): "car truck bus van train tram boat ship yacht airplane aeroplane plane jet "
        "helicopter tractor whale shark crocodile 车 船 飞机 鲸",
        (0.44, 0.48): "elephant dinosaur dragon rhino hippo mammoth 象 龙",
        (0.2, 0.24): "ball football basketball apple orange leaf feather coin bubble bee ant "
        "butterfly insect ladybug snail mouse hamster frog egg 球 苹果 叶 蝴蝶 蜂",
    }
)


def look_up(word: Word, table: dict[str, T]) -> T | None:
    """A Chinese word is known by its longest part that the table has, the last of equals."""
    text = word.text
    if CHINESE.match(text):
        sizes = range(min(len(text), 3), 0, -1)
        keys = [text[at : at + n] for n in sizes for at in range(len(text) - n, -1, -1)]
    else:
        keys = sorted(forms(text.rpartition("-")[2]))
    return next((table[key] for key in keys if key in table), None)
