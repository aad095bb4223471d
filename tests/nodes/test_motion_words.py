"""Motion Words on the CLIP wire, and the marks that both word nodes leave."""

import copy
import io

import comfy.sd
import nodes
import pytest
import torch
from comfy_execution.utils import CurrentNodeContext

from motion_guidance.harness.server import JobFailed
from motion_guidance.host.text import word_choice
from motion_guidance.host.text.marked_prompt import KEY, marks_in
from motion_guidance.nodes.words.motion_words import MotionWords
from support.wan_runs import (
    METHODS,
    PROMPT,
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    motion_cfg,
    perturbed,
    plain,
    rows_of,
    wan,
    watched,
)

CAT = "a cat is climbing"


def with_words(clip, **inputs):
    return MotionWords.execute(clip, **inputs).args[0]


@torch.inference_mode()
def encoded(clip, text=PROMPT):
    return nodes.CLIPTextEncode().encode(clip, text)[0]


def concat(*parts):
    return nodes.ConditioningConcat().concat(*parts)[0]


def targets(conditioning):
    (mark,) = marks_in(conditioning, "The positive")
    return {word.text: list(mark.token_indices[word]) for word, _ in mark.reading.targets}


def after_a_lora(clip):
    return comfy.sd.load_lora_for_models(None, clip, {}, 0, 1)[1]


@pytest.mark.parametrize("then", [lambda clip: clip, after_a_lora, copy.copy])
def test_it_guides_exactly_as_motion_token_extract_does(clip, then):
    ours = then(with_words(clip, words="jumps:2"))
    assert isinstance(ours, comfy.sd.CLIP)
    positive, negative = encoded(ours), encoded(ours, "blurry")
    assert torch.equal(positive[0][0], plain(clip, PROMPT)[0][0])
    expected = ksample(motion_cfg(wan()), marked(clip, words="jumps:2"), plain(clip))
    assert torch.equal(ksample(motion_cfg(wan()), positive, negative), expected)
    assert KEY not in encoded(clip)[0][1]


@torch.inference_mode()
def test_every_way_to_encode_is_marked(clip):
    ours = with_words(clip)
    tokens = ours.tokenize(CAT)
    extras = ours.encode_from_tokens(tokens, return_dict=True)
    embedding, pooled = ours.encode_from_tokens(tokens, return_pooled=True)
    for cond in ([extras.pop("cond"), extras], [embedding, {}], [ours.encode(CAT), {}]):
        assert targets([cond]) == {"climbing": rows_of(clip, "climbing", CAT)}
    assert pooled is None


def test_the_last_word_node_on_a_wire_decides(clip):
    first = with_words(clip, words="runs")
    assert targets(encoded(with_words(first, words="jumps"))).keys() == {"jumps"}
    assert targets(marked(first, words="jumps")).keys() == {"jumps"}


def test_a_prompt_is_read_only_when_it_is_guided(clip, monkeypatch):
    read, stock = [], word_choice.read_prompt
    monkeypatch.setattr(word_choice, "read_prompt", lambda *a: read.append(a[0]) or stock(*a))
    ours = with_words(clip, words="runs")
    positive, negative = encoded(ours), encoded(ours, "blurry")
    ksample(wan(), positive, negative, steps=1)
    assert read == []
    ksample(motion_cfg(wan()), positive, negative, steps=1)
    assert set(read) == {PROMPT}


def test_bad_words_are_refused_by_name(clip):
    with pytest.raises(ValueError, match="in `words`"):
        with_words(clip, words="runs:fast")
    with pytest.raises(
        ValueError, match=r"'runz', which is not in the prompt. Did you mean 'runs'"
    ):
        targets(encoded(with_words(clip, words="jumps, runz")))


def test_a_change_to_words_does_not_run_the_encoder_again(clip):
    passes, own = [], clip.clone()
    network = own.cond_stage_model.umt5xxl.transformer
    with network.register_forward_hook(lambda *_: passes.append(1)), CurrentNodeContext("j", "n"):
        for words in ("runs", "jumps"):
            ours = after_a_lora(with_words(own, words=words))
            assert targets(encoded(ours)).keys() == {words}
            encoded(ours, "blurry")
        assert len(passes) == 2
        ours.clip_layer(-2)
        encoded(ours)
        assert len(passes) == 3


@pytest.mark.parametrize("first", [plain, marked])
def test_concat_keeps_the_second_prompt(clip, first):
    positive = concat(first(clip, "cinematic"), marked(clip, CAT))
    expected = [512 + index for index in rows_of(clip, "climbing", CAT)]
    assert targets(positive) == {"climbing": expected}
    assert targets([[positive[0][0].clone(), positive[0][1]]]) == {"climbing": expected}


def test_concat_guides_both_prompts(clip):
    ours = with_words(clip, words="runs, climbing")
    positive = concat(concat(encoded(ours, "a dog runs"), plain(clip, "fog")), encoded(ours, CAT))
    model, calls = watched(motion_cfg(wan()))
    ksample(model, positive, plain(clip), steps=1)
    texts = torch.cat([texts for _, texts in calls])
    changed = (texts != positive[0][0]).any(-1).any(0).nonzero().flatten().tolist()
    later = [1024 + index for index in rows_of(clip, "climbing", CAT)]
    assert changed == [*rows_of(clip, "runs"), *later]
    stock = ksample(wan(), positive, plain(clip), steps=1)
    boxed = box_guidance(wan(), METHODS[0], boxes=boxes(positive))
    assert distance(ksample(boxed, positive, plain(clip), steps=1), stock) > 1e-4


@pytest.mark.parametrize("kind", ["extract", "words", "concat"])
def test_a_marked_conditioning_survives_saving(clip, kind):
    positive = {
        "extract": lambda: marked(clip, words="jumps:2"),
        "words": lambda: encoded(with_words(clip, target="count"), "two dogs run"),
        "concat": lambda: concat(marked(clip), marked(clip, CAT)),
    }[kind]()
    file = io.BytesIO()
    torch.save(positive, file)
    loaded = torch.load(io.BytesIO(file.getvalue()))
    assert type(loaded[0][0]) is torch.Tensor
    assert torch.equal(perturbed(loaded)[0][0], perturbed(positive)[0][0])
    assert targets(loaded) == targets(positive) == targets(copy.deepcopy(positive)) != {}


def chunks(words):
    """Two samplers' prompts on one CLIP, each read by a node that needs its words."""
    inputs = {"clip": ["clip", 0], "target": "motion", "words": words, "camera_words": True}
    graph = {
        "clip": {"class_type": "Miniature_TextEncoder", "inputs": {}},
        "words": {"class_type": "MotionGuidance_MotionWords", "inputs": inputs},
    }
    for name, text in (("one", "a dog runs"), ("two", CAT)):
        noise = {"conditioning": [name, 0], "noise_strength": 0.1, "variation": 0}
        graph |= {
            name: {"class_type": "CLIPTextEncode", "inputs": {"clip": ["words", 0], "text": text}},
            f"{name} noise": {
                "class_type": "MotionGuidance_PerturbedConditioning",
                "inputs": noise,
            },
            f"{name} end": {"class_type": "PreviewAny", "inputs": {"source": [f"{name} noise", 0]}},
        }
    return graph


def test_in_a_server_a_word_may_belong_to_another_prompt_of_the_graph(server):
    assert {"one end", "two end"} <= server.run(chunks("runs, climbing")).keys()
    with pytest.raises(JobFailed, match="'swims', which is not in the prompt"):
        server.run(chunks("runs, swims"))
