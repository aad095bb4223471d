import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.prompt.chinese.read import read_chinese
from motion_guidance.prompt.read import read_prompt

LONG = (
    "纪实摄影风格，一位身穿蓝色工装的中年木匠正在作坊里刨木板。他双手紧握刨子，用力向前推，"
    "木屑不断飞出并落在地上。阳光透过窗户照进来，墙上挂满了各种工具。中景，平视角度，浅景深。"
)


def pairs(text):
    return " ".join(f"{noun.text}>{verb.text}" for noun, verb in read_chinese(text).pairs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("一头牛在山坡上吃草", "牛>吃"),
        ("彩带在风中飞舞", "彩带>飞舞"),
        ("女人拿起杯子，然后放下", "女人>拿起 女人>放下"),
        ("狗叫了一声，它跑开了", "狗>叫 狗>跑开"),
        ("男孩和女孩在院子里奔跑", "男孩>奔跑 女孩>奔跑"),
        ("一个在路边拉二胡的老人", "老人>拉"),
        ("奔跑的猎豹，慢动作", "猎豹>奔跑"),
        ("花瓶被小猫打翻", "小猫>打翻"),
        ("有一只松鼠在树上跳跃", "松鼠>跳跃"),
        ("少女站在桥上，她的长发随风飘动，随后转身", "少女>站 少女>转身 长发>飘动"),
        ("男人和女人站在门口，他挥手，她点头", "男人>站 男人>挥手 女人>站 女人>点头"),
        ("小孩开心的跳着", "小孩>跳"),
        ("(老虎跳跃:1.3)，高清", "老虎>跳跃"),
        (LONG, "木匠>刨 木匠>推 木屑>飞出 木屑>落"),
    ],
)
def test_who_does_what(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "桌子上放着一双跑鞋和一个旋转木马模型",
        "一位老人坐在长椅上，穿着灰色外套",
        "仰视视角，运动模糊，背景虚化，写实风格",
        "男人没有说话",
        "一只可爱的猫，像要飞起来一样",
    ],
)
def test_things_postures_styles_and_negations_are_no_motion(text):
    assert read_chinese(text).motion_words == ()


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("三匹白马和两头牛", [("三", "白马", 3), ("两", "牛", 2)]),
        ("十二只绵羊在吃草", [("十二", "绵羊", 12)]),
        ("4个戴帽子的孩子", [("4", "孩子", 4)]),
        ("一只猫转了三圈，几只鸟飞过", []),
    ],
)
def test_counts(text, counts):
    reading = read_chinese(text)
    count_of = {subject.noun: subject.count for subject in reading.subjects}
    assert [(n.text, noun.text, count_of[noun]) for n, noun in reading.counts] == counts


@pytest.mark.parametrize(
    ("text", "directions"),
    [
        ("兔子向左跳，乌龟往右爬", [["兔子", "left"], ["乌龟", "right"]]),
        ("汽车从右向左行驶", [["汽车", "left"]]),
        ("气球升起，石头落下", [["气球", "up"], ["石头", "down"]]),
        ("女孩看向左边", []),
    ],
)
def test_directions(text, directions):
    assert read_chinese(text).summary()["directions"] == directions


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("一只猫在一只狗的左边", ("猫", "left", "狗")),
        ("老鹰在汽车上方盘旋", ("老鹰", "above", "汽车")),
        ("男孩站在画面右侧", ("男孩", "right", None)),
        ("小狗跑向女孩", ("小狗", "towards", "女孩")),
        ("小船远离灯塔", ("小船", "away", "灯塔")),
        ("狐狸追逐兔子", ("狐狸", "follows", "兔子")),
    ],
)
def test_relations(text, relation):
    found = read_chinese(text).relations
    assert [(r.noun.text, r.kind, r.other and r.other.text) for r in found] == [relation]


def test_only_actors_are_actors():
    reading = read_chinese("一只鹤在湖边散步，它的翅膀扇动，乌云翻滚，镜头推进")
    kinds = {s.noun.text: s.kind for s in reading.subjects if s.verbs or s.kind == "actor"}
    assert kinds == {"鹤": "actor", "翅膀": "part", "乌云": "scenery", "镜头": "camera"}


def test_camera_moves_can_be_left_out_even_with_no_camera_named():
    text = "小鹿奔跑，缓缓拉远，镜头向左移动"
    assert [word.text for word, _ in read_prompt(text).targets] == ["奔跑", "拉远", "移动"]
    assert [word.text for word, _ in read_prompt(text, camera=False).targets] == ["奔跑"]


PARTS = (
    "猫 女孩 镜头 它 他们 一只 三个 3只 的 地 着 了 在 向 左 上 之下 被 把 像 一样 和 、 ， 跑 飞舞"
)


@given(st.lists(st.sampled_from([*PARTS.split(), " ", "(", ":1.2)", "dog", "\n", "𠮷", "😀"])))
def test_every_word_is_its_span_and_is_listed(parts):
    text = "".join(parts)
    reading = read_chinese(text)
    used = {*reading.motion_words, *(word for count in reading.counts for word in count)}
    for subject in reading.subjects:
        used |= {subject.noun, *subject.phrase, *subject.mentions, *subject.verbs}
    assert used <= set(reading.words)
    assert all(word.text == text[word.start : word.end] for word in reading.words)


def seconds(text):
    start = time.process_time()
    read_chinese(text)
    return time.process_time() - start


def test_a_long_prompt_takes_under_five_milliseconds():
    assert min(seconds(LONG) for _ in range(10)) < 0.005


@pytest.mark.parametrize("unit", [LONG, "猫", "跑", "一只", "奔跑的", "猫和", "它跑，", "在左边"])
def test_the_longest_prompt_is_read_quickly(unit):
    assert seconds(unit * (20_000 // len(unit))) < 2
