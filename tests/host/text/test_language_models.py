import gc
import json
from types import SimpleNamespace

import comfy.model_management
import comfy.sd
import comfy.text_encoders.z_image
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.harness.server import JobFailed
from motion_guidance.layout.planner.llm import layout_from
from motion_guidance.nodes.language_models.from_clip import LanguageModelClip
from motion_guidance.nodes.language_models.from_transformers import LanguageModelTransformers
from motion_guidance.nodes.language_models.reply import LanguageModelReply
from motion_guidance.prompt.llm.questions import question
from motion_guidance.prompt.llm.read import read_with
from motion_guidance.prompt.read import read_prompt

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPT = "Three ducks paddle past a boy who is picking up shells, the camera pans"
ANSWER = {
    "motion_words": ["paddle", "picking", "pans"],
    "pairs": [["ducks", "paddle"], ["boy", "picking"], ["camera", "pans"]],
    "counts": [["Three", "ducks"]],
}
REPLY = json.dumps(ANSWER)


def pasted(reply):
    return LanguageModelReply.execute(reply)[0]


def targets(reply, text=PROMPT, **options):
    reading, _ = read_with(pasted(reply), text, **options)
    return [word.text for word, _ in reading.targets]


@pytest.mark.parametrize(
    "reply",
    [
        REPLY,
        f"Sure! Here it is [1]:\n```json\n{json.dumps(ANSWER, indent=2)}\n```\nAnything else?",
        repr(ANSWER).replace("]]", "],]"),
        f'<think>Perhaps {{"motion_words": ["shells"]}}</think>{REPLY}',
        f'{REPLY}\n\nPrompt: A cat leaps\nAnswer: {{"motion_words": ["leaps"]}}',
        REPLY.replace("picking", "is picking up").replace("boy", "a boy"),
        REPLY.replace("paddle", "PADDLES").replace("pans", "pan"),
    ],
)
def test_replies_as_models_write_them(reply):
    reading, ignored = read_with(pasted(reply), PROMPT)
    assert ANSWER.items() <= reading.summary().items()
    assert ignored == []


def test_the_reply_overrules_the_grammar():
    reply = '{"motion_words": ["paddle"], "pairs": [["boy", "paddle"], [null, "x"]], "counts": []}'
    found = read_with(pasted(reply), PROMPT)[0].summary()
    assert found["motion_words"] == ["paddle"]
    assert (found["pairs"], found["counts"]) == ([["boy", "paddle"]], [])


def test_wrong_words_are_left_out_and_named():
    reading, ignored = read_with(pasted('["paddle", "a", "swims"]'), PROMPT)
    assert [word.text for word in reading.motion_words] == ["paddle"]
    assert ignored == ["a", "swims"]


def test_nouns_pass_for_neither_verbs_nor_numbers():
    answer = {
        "motion_words": ["ducks", "paddle"],
        "pairs": [["ducks", "paddle"]],
        "counts": [["boy", "shells"]],
    }
    reading, ignored = read_with(pasted(json.dumps(answer)), PROMPT)
    assert (len(reading.motion_words), reading.counts) == (1, ())
    assert ignored == ["ducks", "boy shells"]


def test_a_repeated_verb_goes_to_each_subject_in_turn():
    reply = '{"motion_words": ["runs"], "pairs": [["dog", "runs"], ["cat", "runs"]]}'
    reading, _ = read_with(pasted(reply), "A dog runs and a cat runs")
    assert [(noun.text, verb.start) for noun, verb in reading.pairs] == [("dog", 6), ("cat", 21)]


def test_a_chinese_reply():
    reply = '{"motion_words": ["跳"], "pairs": [["猫", "跳"]]}'
    reading, _ = read_with(pasted(reply), "小猫跳上桌子")
    assert reading.summary()["pairs"] == [["小猫", "跳"]]
    assert reading.motion_words[0] in reading.words


def test_the_nodes_other_inputs_apply_on_top():
    assert targets(REPLY, words="-paddle") == ["picking", "pans"]
    assert targets(REPLY, camera=False) == ["paddle", "picking"]
    assert targets(REPLY, target="count") == ["Three"]


def test_no_words_is_an_answer_only_for_a_still_prompt():
    assert targets("[]", "A red vase") == []
    with pytest.raises(ValueError, match=r"names no motion word.*paddle"):
        targets("[]")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (" ", "reply is empty"),
        ("The ducks paddle.", "no complete JSON"),
        (REPLY[:-20], "no complete JSON"),
        ('["gallops"]', "no verb of this prompt, only gallops"),
        ('{"motion_words": "paddle"}', "where a list of words belongs"),
        ('{"motion_words": ["paddle"], "pairs": [["ducks"]]}', "lists of two words"),
        (f"<think>{REPLY}", "still thinking"),
        ("[" * 60_000, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_useless_reply_is_an_error(reply, cause):
    with pytest.raises(ValueError, match=cause):
        targets(reply)


@given(st.integers(0, len(REPLY)), st.integers(0, 12), st.text('[]{}",:0 \\\0a跳', max_size=3))
def test_a_damaged_reply_gives_words_of_the_prompt_or_our_own_error(at, cut, inserted):
    try:
        found = targets(REPLY[:at] + inserted + REPLY[at + cut :])
    except ValueError as error:
        assert "language model's reply" in str(error)
    else:
        assert found
        assert set(found) <= set(ANSWER["motion_words"])


def test_the_questions_hold_the_prompt_on_one_line_without_weights():
    for about in ("words", "layout"):
        assert "Prompt: A {red} (dog ) runs\n" in question(about, "A {red} (dog:1.2)\nruns")


def test_the_example_in_the_layout_question_is_a_valid_reply():
    _, example, _ = question("layout", "").split("Prompt: ")
    prompt, _, reply = example.partition("\n")
    crab, gull = layout_from(pasted(reply), read_prompt(prompt))
    assert (crab.name, gull.name) == ("crab", "gull")
    assert (crab.at(0).x, crab.at(1).x) == pytest.approx((20 / 512, 360 / 512), abs=0.01)


@pytest.mark.parametrize(
    "reply", ["I cannot draw.", "Frame 1: [{'id': 0, 'name': 'zebra', 'box': [9, 9, 99, 99]}]"]
)
def test_a_useless_layout_is_an_error(reply):
    with pytest.raises(ValueError, match="is no layout of this prompt"):
        layout_from(pasted(reply), read_prompt(PROMPT))


@pytest.mark.new_host("no CLIP can write text")
def test_a_clip_replies_as_it_does_to_the_hosts_generate_text():
    from comfy_extras.nodes_textgen import TextGenerate

    family = comfy.text_encoders.z_image
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    qwen = comfy.sd.CLIP(
        SimpleNamespace(params={}, clip=family.te(), tokenizer=family.ZImageTokenizer),
        model_options={"qwen3_4b_model_config": sizes | heads, "dtype": torch.float32},
    )
    generator = torch.Generator().manual_seed(0)
    for weight in qwen.cond_stage_model.parameters():
        weight.data.normal_(generator=generator)
    model = LanguageModelClip.execute(qwen, 8)[0]
    asked = question("words", PROMPT)
    assert model(asked) == TextGenerate.execute(qwen, asked, 8, {"sampling_mode": "off"})[0] != ""
    with pytest.raises(ValueError, match="no complete JSON"):
        read_with(model, PROMPT)


def test_a_clip_that_cannot_write_is_refused(clip):
    with pytest.raises(ValueError, match="cannot write text"):
        LanguageModelClip.execute(clip, 64)


def loaded_language_models():
    models = (o for o in gc.get_objects() if type(o) is transformers.LlamaForCausalLM)
    return [model for model in models if model.device.type != "meta"]


def test_a_transformers_model_answers_and_is_freed():
    model = LanguageModelTransformers.execute(SMOL, 16, "cpu")[0]
    assert "Paris" in model("What is the capital of France?")
    assert loaded_language_models() == []


def test_a_model_from_a_folder_is_freed_after_a_cancel(tmp_path):
    config = transformers.AutoConfig.from_pretrained(SMOL, num_hidden_layers=1, vocab_size=64)
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(SMOL).save_pretrained(tmp_path)
    model = LanguageModelTransformers.execute(f'"{tmp_path}"', 16, "default")[0]
    comfy.model_management.interrupt_current_processing()
    with pytest.raises(comfy.model_management.InterruptProcessingException) as held:
        model("Hello")
    assert held.tb is not None
    assert loaded_language_models() == []


def test_a_models_own_code_is_never_run(tmp_path):
    transformers.AutoTokenizer.from_pretrained(SMOL).save_pretrained(tmp_path)
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text("raise SystemExit")
    with pytest.raises(ValueError, match="custom code"):
        LanguageModelTransformers.execute(str(tmp_path), 16, "cpu")[0]("Hello")


def test_nothing_is_downloaded_without_a_name():
    name = LanguageModelTransformers.define_schema().inputs[0].default
    with pytest.raises(ValueError, match="No language model is named"):
        LanguageModelTransformers.execute(name, 16, "cpu")


def graph(reply):
    def node(name, **inputs):
        return {"class_type": f"MotionGuidance_{name}", "inputs": inputs}

    extract = {"text": PROMPT, "target": "motion", "words": "", "camera_words": True}
    return {
        "clip": {"class_type": "Miniature_TextEncoder", "inputs": {}},
        "question": node("LanguageModelQuestion", text=PROMPT, about="words"),
        "reply": node("LanguageModelReply", reply=reply),
        "extract": node(
            "MotionTokenExtract", clip=["clip", 0], language_model=["reply", 0], **extract
        ),
        "preview": {"class_type": "PreviewAny", "inputs": {"source": ["extract", 1]}},
    }


def test_question_and_reply_in_a_server(server):
    shown = server.run(graph('["paddle", "swims"]'))
    assert shown["question"]["text"] == [question("words", PROMPT)]
    found = json.loads(shown["preview"]["text"][0])
    assert (found["perturbed"], found["ignored"]) == ([["paddle", 1]], ["swims"])
    with pytest.raises(JobFailed, match="no verb of this prompt"):
        server.run(graph('["swims"]'))
