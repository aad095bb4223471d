import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.prompt.llm.read import read_with
from motion_guidance.prompt.overrides.retime import retimed
from motion_guidance.prompt.read import read_prompt
from motion_guidance.prompt.report import as_json, as_lines


def told(reading, seconds=None):
    """Each verb with its time in hundredths of the clip, unless it lasts throughout."""
    return ", ".join(
        verb.text + (f" {100 * start:.0f}-{100 * end:.0f}" if (start, end) != (0, 1) else "")
        for verb, (start, end) in reading.times(seconds).items()
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A dog runs and jumps while a cat walks", "runs, jumps, walks"),
        ("First she walks, then she jumps", "walks 0-50, jumps 50-100"),
        (
            "a dog is running then jumping then sitting",
            "running 0-33, jumping 33-67, sitting 67-100",
        ),
        ("He runs, jumps, and then, finally, bows", "runs 0-33, jumps 33-67, bows 67-100"),
        ("A fox runs. After that it digs. Snow falls.", "runs 0-50, digs 50-100, falls"),
        ("A fox jumps after it runs", "jumps 50-100, runs 0-50"),
        ("She runs after he jumps", "runs 50-100, jumps 0-50"),
        ("After running, a fox jumps", "running 0-50, jumps 50-100"),
        ("A fox runs before slowly turning", "runs 0-50, turning 50-100"),
        ("Before it jumps, the fox runs", "jumps 50-100, runs 0-50"),
        ("A fox runs until a crow lands", "runs 0-50, lands 50-100"),
        ("A man walks while a dog runs, then he jumps", "walks 0-50, runs 0-50, jumps 50-100"),
        ("A dog runs, then jumps, and a cat walks", "runs 0-50, jumps 50-100, walks"),
        (
            "A dog runs then jumps and a cat walks then climbs",
            "runs 0-50, jumps 50-100, walks 0-50, climbs 50-100",
        ),
        (
            "A dog runs, then a cat jumps, then the dog digs",
            "runs 0-33, jumps 33-67, digs 67-100",
        ),
        ("Shot 1: a dog runs. Shot 2: a cat jumps.", "runs 0-50, jumps 50-100"),
        ("A dog runs after a ball rolling away", "runs, rolling"),
        ("A girl stands before a mirror brushing her hair", "stands, brushing"),
        ("A climber finally reaches the top next to a flag", "reaches"),
        ("女孩先走路，然后跳跃，最后挥手", "走路 0-33, 跳跃 33-67, 挥手 67-100"),
        ("小狗先奔跑再跳跃", "奔跑 0-50, 跳跃 50-100"),
        ("小狗奔跑后跳跃", "奔跑 0-50, 跳跃 50-100"),
        ("小狗在跳跃之前，先奔跑", "跳跃 50-100, 奔跑 0-50"),
        ("女孩一边奔跑一边挥手", "奔跑, 挥手"),
    ],
)
def test_order_words(text, expected):
    assert told(read_prompt(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "0-2s: a dog runs. 2-5s: it jumps.",
        "[0s–2s] a dog runs\n[2s–5s] it jumps",
        "[00:00] A dog runs [00:02] It jumps",
        "(0:00 - 0:02) a dog runs; (0:02 - 0:05) it jumps",
        "A dog runs. At 2 seconds: it jumps.",
        "A dog runs, and after two seconds it jumps.",
        "A dog runs and it jumps at 2s.",
        "A dog runs (0-2s), then jumps (2-5s).",
        "A dog runs for 2 seconds, then jumps.",
        "For the first 2 seconds a dog runs. Then it jumps.",
        "From 0 to 2 seconds, a dog runs. From 2 to 5 seconds, it jumps.",
        '[{"action": "a dog runs", "time": "0-2s"}, {"action": "it jumps", "time": "2-5s"}]',
        "0-2秒：小狗奔跑。2-5秒：小狗跳跃。",
        "小狗奔跑，第２秒时跳跃",
        "小狗奔跑，两秒后跳跃",
    ],
)
def test_timestamps(text):
    reading = read_prompt(text)
    assert [(e.start, e.end) for e in reading.events()] == [(0, 0.4), (0.4, 1)]
    assert reading.events(8)[1].start == 0.25


@pytest.mark.parametrize(
    "aside", ["80s-90s style", "9:16", "at 5:30 pm", "duration: 5-10 seconds", "for 5 seconds"]
)
def test_other_numbers_are_no_timestamps(aside):
    assert told(read_prompt(f"A dog runs, {aside}, and a cat jumps")) == "runs, jumps"


def test_the_last_seconds_count_from_the_end():
    assert told(read_prompt("In the last 2 seconds a dog jumps"), 8) == "jumps 75-100"


def test_an_event_has_the_rest_of_its_predicate():
    events = read_prompt("She opens the red door slowly, then waves and a dog barks").events()
    said = [" ".join(word.text for word in event.words) for event in events]
    assert said == ["the red door slowly", "", ""]


def test_stamps_past_the_end_are_squeezed_into_the_clip():
    reading = read_prompt("[00:00] a dog runs [00:04] it jumps [00:08] it digs")
    assert told(reading) == told(reading, 3) == "runs 0-33, jumps 33-67, digs 67-100"


def test_words_set_a_time_and_keep_the_list():
    text = "A dog runs, then jumps"
    assert told(read_prompt(text, words="jumps@0.8-1")) == "runs 0-50, jumps 80-100"
    assert told(read_prompt(text, words="runs @ 1 - 2s"), 4) == "runs 25-50, jumps 50-100"
    assert told(read_prompt(text, words="-runs")) == "jumps 50-100"
    assert len(read_prompt(text, words="jumps@0.8-1").targets) == 2
    with pytest.raises(ValueError, match="must run forwards"):
        read_prompt(text, words="jumps@2-4")


def test_a_drag_rewrites_its_own_entry():
    text = "A dog runs and a cat runs"
    reading = read_prompt(text)
    verb = reading.motion_words[1]
    words = retimed(reading, retimed(reading, "+runs:2", verb, (0, 0.5)), verb, (0.25, 1))
    assert words == "+runs:2, runs~cat@0.25-1"
    assert told(read_prompt(f"A hen runs. {text}", words=words)) == "runs, runs, runs 25-100"
    assert retimed(reading, words, verb, None) == "+runs:2"


def test_events_are_reported_and_survive_a_language_model():
    reading, _ = read_with(lambda _: '["runs", "jumps"]', "A dog runs, then it jumps")
    events = json.loads(as_json(reading))["events"]
    assert events == [["dog", "runs", 0, 0.5], ["dog", "jumps", 0.5, 1]]
    assert "Events: runs 0% to 50%, jumps 50% to 100%" in as_lines(reading)


PIECES = "a dog|she|runs|jumping|then|after|before|while|,|.|\n|0-2s:|at 9s|[00:03]|for 2s|猫|跑|后"


@given(st.lists(st.sampled_from(PIECES.split("|"))).map(" ".join), st.none() | st.floats(0.1, 60))
def test_every_pair_has_a_stretch_of_the_clip(text, seconds):
    reading = read_prompt(text)
    events = reading.events(seconds)
    assert [(event.subject, event.verb) for event in events] == reading.pairs
    assert all(0 <= event.start < event.end <= 1 for event in events)
