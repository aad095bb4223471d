"""What the editor's panels ask of Python."""

import gc
import weakref

import pytest
import requests
from comfy_execution.utils import CurrentNodeContext
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.host.editor.endpoints import highlight, plot, toggle
from motion_guidance.host.editor.endpoints.fields import Prompt
from motion_guidance.host.editor.routes import MAX_BYTES, PREFIX
from motion_guidance.host.text import cache
from motion_guidance.host.text.marked_prompt import KEY
from motion_guidance.nodes.words.motion_token_extract import MotionTokenExtract
from motion_guidance.prompt.overrides.syntax import parse_entries, write_entries
from motion_guidance.prompt.read import read_prompt

PARTS = [
    "A dog runs",
    "two cats jump",
    "it Runs",
    "小猫在奔跑",
    "奔跑",
    "🐕",
    "(sits:1.2)",
    "<b>",
    "half-runs",
    "don't",
]
texts = st.lists(st.sampled_from(PARTS), min_size=1, max_size=5).map(", ".join)
TWICE = "A dog runs and a cat runs and jumps"


def words_in(prompt):
    return [piece for piece in highlight(prompt)["pieces"] if "span" in piece]


def lit(prompt):
    return {tuple(piece["span"]) for piece in words_in(prompt) if "strength" in piece}


@given(texts | st.text(max_size=40))
def test_the_pieces_spell_the_prompt(text):
    assert "".join(piece["text"] for piece in highlight(Prompt(text))["pieces"]) == text
    assert lit(Prompt(text)) == {(word.start, word.end) for word, _ in read_prompt(text).targets}


@given(texts, st.sampled_from(["motion", "count"]), st.lists(st.integers(0, 99), max_size=6))
def test_a_click_switches_that_word_alone(text, target, clicks):
    prompt = Prompt(text, target)
    for click in clicks if words_in(prompt) else ():
        before, shown = lit(prompt), words_in(prompt)
        span = tuple(shown[click % len(shown)]["span"])
        prompt.words = toggle(prompt, span)["words"]
        assert lit(prompt) == before ^ {span}


@pytest.mark.parametrize(
    ("words", "at", "edited"),
    [
        ("", 6, "-runs~cat"),
        ("-runs~cat", 6, ""),
        ("-runs", 2, "-runs~cat"),
        ("", 1, "+dog"),
        ("+dog", 1, ""),
        ("jumps", 8, "jumps, -jumps~cat"),
        ("+dog>jumps:1.5", 8, "+dog>jumps:1.5, -jumps~cat"),
        ("+jumps:0", 8, "+jumps:0, +jumps:1"),
    ],
)
def test_a_click_makes_a_small_edit(words, at, edited):
    prompt = Prompt(TWICE, words=words)
    assert toggle(prompt, words_in(prompt)[at]["span"]) == {"words": edited}


def test_entries_are_written_as_they_are_read():
    words = "runs, +dog#1>runs#2?:1.5, -奔跑?, jumps:10, sits:0"
    assert write_entries(parse_entries(words)) == words


def test_a_word_with_a_question_mark_may_be_absent():
    reading = read_prompt(TWICE, words="-swims?, -jumps?, +fox>runs?, -runs#3?")
    assert [word.text for word, _ in reading.targets] == ["runs", "runs"]


def test_stale_words_come_with_a_repair():
    answer = highlight(Prompt(TWICE, words="+swims, -jumps, +fox>runs"))
    assert "'swims'" in answer["problem"]
    assert answer["repair"] == "-jumps"
    assert highlight(Prompt(TWICE, words="a>>b"))["repair"] is None


@given(*[st.integers(0, 100).map(lambda n: n / 100)] * 3, st.none() | st.integers(1, 30))
def test_the_phases_cover_the_run_once(tau, delay, cfg_until, steps):
    levels = steps and tuple(1 - step / steps for step in range(steps + 1))
    phases = plot(tau, 6, delay, cfg_until=cfg_until, levels=levels)["phases"]
    starts, ends = ([phase[side] for phase in phases] for side in ("start", "end"))
    assert [*starts, steps or 1] == pytest.approx([0, *ends])


def test_a_job_runs_a_model_once_for_a_prompt_and_keeps_nothing_after_it(clip):
    passes, questions = [], []
    own = clip.clone()

    def model(question):
        questions.append(question)
        return '{"motion_words": ["runs", "jumps"]}'

    def perturbed(text, words=""):
        ((_, extras),) = MotionTokenExtract.execute(own, text, words=words, language_model=model)[0]
        return [word.text for word, _ in extras[KEY].reading.targets]

    hook = own.cond_stage_model.umt5xxl.transformer.register_forward_hook(
        lambda *_: passes.append(1)
    )
    with hook, CurrentNodeContext("job", "node"):
        assert perturbed(TWICE) == ["runs", "runs", "jumps"]
        assert perturbed(TWICE, "-runs") == ["jumps"]
        assert (len(passes), len(questions)) == (1, 1)
        own.clip_layer(-2)
        perturbed(TWICE)
        assert len(passes) == 2
        for count in range(cache.KEPT + 1):
            perturbed(f"{TWICE} {count}")
        assert (len(passes), len(cache._answers[own])) == (3 + cache.KEPT, cache.KEPT)
    gone, own = weakref.ref(own), None
    gc.collect()
    assert gone() is None


def post(server, route, **request):
    return requests.post(f"{server.url}/api{PREFIX}/{route}", **request, timeout=60)


def track(*keyframes, name="dog"):
    return {"tracks": [{"name": name, "keyframes": keyframes}]}


def test_drawn_boxes_are_written_and_read_back(server):
    drawn = track([0, [0.1, 0.2, 0.3, 0.4]], [0.5, None], name="小狗")
    text = post(server, "write_boxes", json=drawn).json()["layout"]
    assert text == "小狗: 0.1 0.2 0.3 0.4 @0 -> absent @0.5"
    read = post(server, "read_boxes", json={"layout": text, "width": 16, "height": 16}).json()
    assert read["tracks"][0]["keyframes"] == list(drawn["tracks"][0]["keyframes"])


@pytest.mark.parametrize(
    ("route", "fields", "message"),
    [
        ("highlight", [], "must be a JSON object"),
        ("highlight", {}, "`prompt`"),
        ("highlight", {"prompt": {"text": 3}}, "`prompt.text`"),
        ("highlight", {"prompt": {"text": "a" * 20_001}}, "the limit is 20,000"),
        ("toggle", {"prompt": {"text": "runs"}, "span": [2, 9]}, "Click the word again"),
        ("read_boxes", {"layout": "dog: 1", "width": 16, "height": 16}, "Line 1"),
        ("read_boxes", {"layout": "dog: 9 9 9 9", "width": 0, "height": 16}, "`width`"),
        ("read_boxes", {"layout": "dog: 9 9 9 9", "width": 10**400, "height": 16}, "`width`"),
        ("write_boxes", track([0, [0, 0, 10**400, 1]]), "`tracks.0.keyframes.0.1.2`"),
        ("retime", {"prompt": {"text": "runs"}, "span": [0, 10**400], "time": None}, "again"),
        ("write_boxes", track([0, None]), "never inside the frame"),
        ("write_boxes", track(), "`tracks.0.keyframes`"),
        ("plot", {"tau": 2, "omega": 6}, "`tau`"),
        ("plot", {"tau": 0.1, "omega": 6, "levels": [0, 1]}, "noise levels that fall"),
    ],
)
def test_a_bad_request_gets_its_reason(server, route, fields, message):
    response = post(server, route, json=fields)
    assert response.status_code == 400
    assert message in response.json()["error"]


def test_broken_and_oversized_bodies_are_refused(server):
    assert post(server, "highlight", data=b"\xff{").status_code == 400
    assert post(server, "highlight", data=b" " * (MAX_BYTES + 1)).status_code == 413
    assert post(server, "highlight", json={"prompt": {"text": "a dog runs \ud83d"}}).ok
