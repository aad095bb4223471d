import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.prompt.overrides.apply import WORDS_HELP
from motion_guidance.prompt.overrides.toggle import toggled
from motion_guidance.prompt.read import read_prompt

TEXT = "A dog runs and a cat runs while a bird flies over waves as the camera pans"


def targets(words, text=TEXT, **options):
    reading = read_prompt(text, words=words, **options)
    return " ".join(w.text + (f":{s:g}" if s != 1 else "") for w, s in reading.targets)


def pairs(words):
    return [">".join(pair) for pair in read_prompt(TEXT, words=words).summary()["pairs"]]


@pytest.mark.parametrize(
    "words",
    [
        "flies, waves",
        "waves flies",
        "FLIES，Waves。",
        "flies\nwaves\n",
        "- flies\r\n- waves",
        "1. flies 2. waves",
        "* **flies**\n* waves",
        "\ufeffｆｌｉｅｓ, wa\u00adves",
        '```json\n{“motion_words”: ["flies", "waves"], "sure": true // yes\n}\n```',
        "'flies', “waves”",
        '["flies", "waves"]',
        "['flies', 'waves']",
        '{"motion_words": ["flies", "waves"], "pairs": []}',
    ],
)
def test_a_plain_list_replaces(words):
    assert targets(words) == "flies waves"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (" \n", "runs runs flies pans"),
        ("+waves", "runs runs flies waves pans"),
        ("-pans -runs#1", "runs flies"),
        ("flies:-1", "flies:-1"),
        ("flies:0,5, pans", "flies:0.5 pans"),
        ("-swims", "runs runs flies pans"),
        ("+flies:2", "runs runs flies:2 pans"),
        ("(flies: 1.5), runs:0", "flies:1.5"),
        ("runs#2:3, runs", "runs runs:3"),
    ],
)
def test_entries(words, expected):
    assert targets(words) == expected


@pytest.mark.parametrize("words", ["runs#2", "cat>runs", "cat -> runs", '[["cat", "runs"]]'])
def test_one_occurrence_is_picked(words):
    ((word, _),) = read_prompt(TEXT, words=words).targets
    assert word.start == TEXT.rindex("runs")


def test_a_pair_moves_the_verb_to_its_subject():
    assert pairs("+dog>flies") == ["dog>runs", "dog>flies", "cat>runs", "camera>pans"]
    assert {"dog>flies", "cat>flies"} <= set(pairs("dog>flies, cat>flies"))


def test_only_removal_takes_a_verb_from_its_subject():
    assert "bird>flies" in pairs("runs")
    assert "bird>flies" not in pairs("-flies")


def test_pairs_leave_the_numbers_alone_when_counting():
    text = "two dogs run past three cats"
    assert targets("cats>run", text, target="count") == "two three"
    assert targets("-two", text, target="count") == "three"


def test_chinese_and_compounds_match_inside_words():
    assert targets("跑：2、跳", "小狗奔跑，小猫跳跃") == "跑:2 跳"
    reading = read_prompt("a self-folding map", words="map>folding")
    assert reading.targets[0][0] in reading.words


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fly", r"'fly', which is not in the prompt. Did you mean 'flies'"),
        ("run", "Did you mean 'runs'"),
        ("horse>runs", "'horse', which is not in the prompt"),
        ("runs#3", "has 2 of 'runs'"),
        ("runs#0", "Count from #1"),
        ("runs:-11", "from -10 to 10"),
        ("runs:fast", "Cannot read 'runs:fast'"),
        ("runs " * 1000, "limit is 4,000"),
    ],
)
def test_mistakes_name_the_cause(words, message):
    with pytest.raises(ValueError, match=message):
        read_prompt(TEXT, words=words)


def test_the_tooltips_examples_work():
    examples = re.findall(r"'(.+?)'", WORDS_HELP)
    assert len(examples) > 5
    for example in examples:
        assert targets(example, TEXT + " and a fox jumps")


@given(st.lists(st.sampled_from(TEXT.lower().split()), min_size=1), st.sampled_from(", \n，;"))
def test_listed_words_are_exactly_the_targets(words, separator):
    assert set(targets(separator.join(words)).lower().split()) == set(words)


@given(st.lists(st.sampled_from(["runs", "dog", *"+->#:,.1 []\"'猫"]), max_size=8).map("".join))
def test_any_text_gives_targets_or_an_error_about_words(words):
    try:
        reading = read_prompt(TEXT, words=words)
    except ValueError as error:
        assert "`words`" in str(error) or "strength" in str(error)
    else:
        assert all(word in reading.words and strength for word, strength in reading.targets)


def clicked(text, word, at=-1, **options):
    reading = read_prompt(text)
    return toggled(
        reading, "motion", "", [w for w in reading.words if w.text == word][at], **options
    )


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        ("A hen runs. A dog runs and a cat runs", ["hen", "dog"]),
        ("A dog sits and a cat runs", []),
        ("A cat runs and a dog runs", ["dog"]),
        ("A dog runs", ["dog"]),
    ],
)
def test_a_clicked_word_stays_with_its_subject(edited, left):
    words = clicked("A dog runs and a cat runs", "runs", optional=False)
    summary = read_prompt(edited, words=words).summary()
    assert [noun for noun, verb in summary["pairs"] if verb == "runs"] == left


def test_a_click_tells_namesakes_apart_and_heeds_other_draws():
    assert (
        clicked("A red car turns and a blue car turns", "turns", optional=False)
        == "-turns~car~blue"
    )
    words = clicked("A dog sits and a cat runs", "runs", optional=True)
    assert read_prompt("A dog runs and a cat runs", words=words).summary()["pairs"] == [
        ["dog", "runs"]
    ]


def test_a_removal_of_what_is_gone_is_only_noted():
    (notice,) = read_prompt("A dog runs", words="-jumps").notices
    assert "'jumps', which is not in the prompt" in notice


def test_a_word_clicked_off_spares_a_twin_that_is_typed_later():
    words = clicked("A hen pecks", "pecks", optional=False)
    assert read_prompt("A crow pecks and a hen pecks", words=words).summary()["pairs"] == [
        ["crow", "pecks"]
    ]
    assert clicked("A hen pecks", "pecks", optional=True) == "-pecks?"
