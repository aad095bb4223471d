import json

import nodes
import pytest
import torch

from motion_guidance.harness.server import JobFailed
from motion_guidance.host.text.marked_prompt import KEY, marks_in
from motion_guidance.nodes.words.motion_token_extract import MotionTokenExtract

PROMPT = "Two dogs run to the left while the camera pans"


def found(clip, text, **inputs):
    return json.loads(MotionTokenExtract.execute(clip, text, **inputs)[1])


@pytest.mark.parametrize(
    "text", ["", "A (dog:1.3) runs,\n\\(fast\\)", "The big dog " * 180 + "jumps"], ids=len
)
def test_it_encodes_exactly_as_clip_text_encode(clip, text):
    ((ours, extras),) = MotionTokenExtract.execute(clip, text)[0]
    ((stock, stock_extras),) = nodes.CLIPTextEncode().encode(clip, text)[0]
    assert torch.equal(ours, stock)
    assert extras.keys() == {*stock_extras, KEY}


def test_a_verb_past_row_512_has_a_row_of_the_embedding(clip):
    text = "big " * 520 + "dog. The dog runs"
    ((embedding, _),) = positive = MotionTokenExtract.execute(clip, text, words="runs")[0]
    (mark,) = marks_in(positive, "")
    assert [mark.token_indices[word] for word, _ in mark.reading.targets] == [(524,)]
    assert embedding[0, 524].any()


def test_it_reports_what_it_found(clip):
    assert found(clip, PROMPT) == {
        "motion_words": ["run", "pans"],
        "pairs": [["dogs", "run"], ["camera", "pans"]],
        "counts": [["Two", "dogs"]],
        "directions": [["dogs", "left"]],
        "events": [["dogs", "run", 0, 1], ["camera", "pans", 0, 1]],
        "perturbed": [["run", 1], ["pans", 1]],
    }


@pytest.mark.parametrize(
    ("inputs", "perturbed"),
    [
        ({"target": "count"}, [["Two", 1]]),
        ({"camera_words": False}, [["run", 1]]),
        ({"words": "pans:1.5"}, [["pans", 1.5]]),
    ],
)
def test_its_inputs_choose_the_words(clip, inputs, perturbed):
    assert found(clip, PROMPT, **inputs)["perturbed"] == perturbed


def test_it_says_when_motioncfg_will_be_off(clip):
    output = MotionTokenExtract.execute(clip, "A red vase")
    assert "MotionCFG is off" in json.loads(output[1])["note"]
    assert "MotionCFG is off" in output.ui.as_dict()["text"][0]


def test_a_word_that_the_encoder_cannot_read_is_an_error(clip):
    with pytest.raises(ValueError, match="no tokens for '奔跑'"):
        found(clip, "小猫奔跑")


def test_a_missing_encoder_is_an_error():
    with pytest.raises(ValueError, match="Load CLIP"):
        found(None, PROMPT)


def graph(words):
    inputs = {"text": PROMPT, "target": "motion", "words": words, "camera_words": True}
    return {
        "clip": {"class_type": "Miniature_TextEncoder", "inputs": {}},
        "extract": {
            "class_type": "MotionGuidance_MotionTokenExtract",
            "inputs": {"clip": ["clip", 0], **inputs},
        },
        "preview": {"class_type": "PreviewAny", "inputs": {"source": ["extract", 1]}},
    }


def test_it_runs_in_a_server(server):
    shown = server.run(graph("run:2"))
    assert shown["extract"]["text"][0].startswith("Perturbed: run ×2\n")
    assert json.loads(shown["preview"]["text"][0])["perturbed"] == [["run", 2]]
    with pytest.raises(JobFailed, match="'swim', which is not in the prompt"):
        server.run(graph("swim"))
