"""What the planner knows of the world: how verbs move their subject, and how big things are."""

from typing import Literal, NamedTuple, TypeVar

from ...prompt.reading import Subject, Word
from ...prompt.word_forms import CHINESE, forms

T = TypeVar("T")
Size = tuple[float, float]
X, Y = 0, 1
SIDES = {"left": (X, -1), "right": (X, 1), "above": (Y, -1), "below": (Y, 1)}
HEADINGS = {"left": (X, -1), "right": (X, 1), "up": (Y, -1), "down": (Y, 1)}


class Gait(NamedTuple):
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
CROWD_SIZE = (0.6, 0.45)
BODY_SIZES = {"person": (0.26, 0.56), "vehicle": (0.42, 0.34)}
SIZES = _table(
    {
        BODY_SIZES["person"]: "giraffe rocket tower lighthouse statue 火箭",
        BODY_SIZES["vehicle"]: "whale shark crocodile 鲸",
        DEFAULT_SIZE: "balloon kite bicycle bike motorcycle scooter drone 气球 风筝",
        (0.44, 0.48): "elephant dinosaur dragon rhino hippo mammoth 象 龙",
        (0.2, 0.24): "ball football basketball apple orange leaf feather coin bubble bee ant "
        "butterfly insect ladybug snail mouse hamster frog egg 球 苹果 叶 蝴蝶 蜂",
    }
)


def size_of(subject: Subject, is_crowd: bool = False) -> Size:
    """A plural with no number is a group of unknown size."""
    width, height = look_up(subject.noun, SIZES) or BODY_SIZES.get(subject.body or "", DEFAULT_SIZE)
    if is_crowd or (subject.is_plural and subject.count == 1):
        return max(width, CROWD_SIZE[X]), max(height, CROWD_SIZE[Y])
    return width, height


def look_up(word: Word, table: dict[str, T]) -> T | None:
    """A Chinese word is known by its longest part that the table has, the last of equals."""
    text = word.text
    if CHINESE.match(text):
        sizes = range(min(len(text), 3), 0, -1)
        keys = [text[at : at + n] for n in sizes for at in range(len(text) - n, -1, -1)]
    else:
        keys = sorted(forms(text.rpartition("-")[2]))
    return next((table[key] for key in keys if key in table), None)
