"""The panel of Motion Words and Motion Token Extract, in the real editor."""

import json

import pytest
from playwright.sync_api import expect

from motion_guidance.harness.server import JobFailed
from support.editor_actions import (
    AWAY,
    PROMPT,
    build,
    editing,
    inputs_of,
    into_subgraph,
    on_node,
    panel,
    run,
    set_value,
)

REUSED = "the text encoder was not run again"


def extract(page, more=(), links=(), **values):
    nodes = {
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "extract": ("MotionTokenExtract", (100, 150), {"text": PROMPT, **values}),
        "found": ("PreviewAny", AWAY, {}),
    }
    wires = [("clip", 0, "extract", "clip"), ("extract", 1, "found", "source"), *links]
    build(page, nodes | dict(more), wires)
    return panel(page, "words")


def lit(words):
    return words.locator("[aria-pressed=true]")


def click(page, words, word, nth=0):
    with editing(page, "extract", "words") as edited:
        words.get_by_text(word, exact=True).nth(nth).click()
    return edited[0]


def test_words_light_up_while_typing_and_markup_stays_text(page):
    words = extract(page, text="")
    typed = "🐕👨‍👩‍👧 A dog runs. <img src=x onerror='window.ran=1'> &amp;\n𠮷，小猫在奔跑"
    page.locator("textarea:visible").first.fill(typed)
    expect(lit(words).first).to_have_text("runs")
    expect(lit(words).last).to_have_text("奔跑")
    assert lit(words).first.get_attribute("data-label") == "dog"
    assert lit(words).last.get_attribute("data-label") == "小猫"
    assert words.locator(".mg-text").text_content() == typed
    assert words.locator("img").count() == 0
    page.locator("textarea:visible").first.fill(f"Birds fly. {typed}")
    expect(words.locator(".mg-text")).to_have_js_property("textContent", f"Birds fly. {typed}")
    assert click(page, words, "奔跑") == "-奔跑~小猫"


def test_a_click_edits_words_and_the_next_run_does_not_encode(page, server):
    words = extract(page)
    run(page, server)
    before = server.log().count(REUSED)
    assert click(page, words, "jumps") == "-jumps~cat"
    expect(lit(words)).to_have_text(["runs"])
    found = run(page, server)[on_node(page, "found", "String(node.id)")]
    assert json.loads(found["text"][0])["perturbed"] == [["runs", 1]]
    assert server.log().count(REUSED) == before + 1

    set_value(page, "extract", "text", "A dog runs")
    expect(words).to_contain_text("-jumps~cat, which fits nothing in the prompt")
    run(page, server)
    assert click(page, words, "Drop from words") == ""


def test_a_clicked_word_stays_with_its_subject(page):
    words = extract(page, text="A dog runs and a cat runs")
    click(page, words, "runs", nth=1)
    set_value(page, "extract", "text", "A fox runs, a dog runs and a cat runs")
    expect(words).to_contain_text("fox")
    assert [word.get_attribute("data-label") for word in lit(words).all()] == ["fox", "dog"]


def test_a_dynamic_prompt_is_shown_as_one_draw(page):
    words = extract(page, text="A dog {runs|runs} // and jumps")
    expect(words).to_contain_text("One draw")
    expect(lit(words)).to_have_text(["runs"])
    assert words.locator(".mg-text").text_content() == inputs_of(page, "extract")["text"]
    assert click(page, words, "runs") == "-runs?"


def test_computed_text_and_a_language_model_are_shown_from_the_last_run(page, server):
    reply = json.dumps({"motion_words": ["left"], "pairs": [["dog", "left"]]})
    more = {
        "joiner": ("StringConcatenate", AWAY, {"string_a": PROMPT}),
        "model": ("LanguageModelReply", AWAY, {"reply": reply}),
    }
    links = [("joiner", 0, "extract", "text"), ("model", 0, "extract", "language_model")]
    words = extract(page, more, links, text="A bird flies")
    expect(words).to_contain_text("comes from joiner, so it is known after a run")
    assert lit(words).count() == 0
    run(page, server)
    expect(words).to_contain_text("As the language model read it")
    expect(lit(words)).to_have_text(["left"])
    assert click(page, words, "runs") == "+runs?"

    # The repair must outlast a click that `words` makes impossible.
    set_value(page, "extract", "words", "+left")
    set_value(page, "joiner", "string_a", "A fox sleeps")
    with pytest.raises(JobFailed):
        run(page, server)
    expect(words.locator(".mg-text")).to_have_text("A fox sleeps")
    expect(words.locator(".mg-error")).to_contain_text("'left', which is not in the prompt")
    with page.expect_response("**/toggle"):
        words.get_by_text("fox", exact=True).click()
    assert click(page, words, "Drop from words") == ""
    expect(words.locator(".mg-error")).to_have_count(0)


def test_words_are_switched_by_keyboard(page):
    words = extract(page, words="+runs:-1@0-0.5")
    expect(words.locator(".mg-calmed")).to_have_attribute("data-label", "dog ×−1 0–50%")
    words.focus()
    for key in ("Tab", "End", "ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    for key, value in (("Enter", "+runs:-1@0-0.5, -jumps~cat"), ("Space", "+runs:-1@0-0.5")):
        with editing(page, "extract", "words") as edited:
            page.keyboard.press(key)
        assert edited == [value]
        expect(lit(words)).to_have_count(1 if key == "Enter" else 2)
        expect(words.get_by_text("jumps")).to_be_focused()
    assert on_node(page, "extract", "[...node.pos]") == [100, 150]


@pytest.mark.newest_editor
@pytest.mark.new_host("there are no nodes for MiniMax H3")
def test_motion_words_shows_the_positive_prompts_downstream(page):
    nodes = {
        "extract": ("MotionWords", (100, 150), {}),
        "lora": ("LoraLoader", AWAY, {}),
        "reroute": ("Reroute", AWAY, {}),
        "first": ("CLIPTextEncode", AWAY, {"text": PROMPT}),
        "second": ("CLIPTextEncode", AWAY, {"text": "blurry, the picture shakes"}),
        "video": ("WanImageToVideo", AWAY, {}),
        "sampler": ("KSampler", AWAY, {}),
        "H3": ("MiniMaxH3ImageToVideo", AWAY, {"prompt": "A bird flies"}),
        "zero": ("ConditioningZeroOut", AWAY, {}),
        "guider": ("CFGGuider", AWAY, {}),
        "apart": ("CLIPTextEncode", AWAY, {"text": "A fish swims"}),
        "prior": ("BoxPrior", (600, 150), {}),
    }
    links = [
        ("lora", 1, "reroute", 0),
        *(("reroute", 0, encoder, "clip") for encoder in ("first", "second", "H3")),
        ("first", 0, "video", "positive"),
        ("second", 0, "video", "negative"),
        ("video", 0, "sampler", "positive"),
        ("video", 1, "sampler", "negative"),
        ("H3", 0, "zero", "conditioning"),
        ("H3", 0, "guider", "positive"),
        ("zero", 0, "guider", "negative"),
        ("video", 0, "prior", "conditioning"),
    ]
    build(page, nodes, links)
    words = panel(page, "words")
    expect(words).to_contain_text("Connect CLIP to the node that encodes")
    on_node(page, "extract", "void node.connect(0, n.lora, 'clip')")
    into_subgraph(page, "first", "second")
    prompts = words.locator(".mg-prompt")
    expect(prompts).to_have_count(2)
    assert sorted(prompts.all_text_contents()) == ["A bird flies", PROMPT]
    expect(panel(page, "boxes").locator(".mg-box")).to_have_text(["dog", "cat"])

    assert click(page, words, "left") == "+left"
    assert click(page, words, "flies") == "+left, -flies~bird"
    expect(lit(words)).to_have_text(["runs", "left", "jumps"])
    set_value(page, "host", "text", "A dog runs")
    expect(words.locator(".mg-error")).to_contain_text("'left'")
    assert click(page, words, "Drop from words") == "-flies~bird"


@pytest.mark.new_host("there is no Switch node")
def test_motion_words_shows_a_computed_prompt_from_the_last_run(page, server):
    nodes = {
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "extract": ("MotionWords", (100, 150), {}),
        "typed": ("PrimitiveStringMultiline", AWAY, {"value": "A horse gallops"}),
        "joiner": ("StringConcatenate", AWAY, {"string_a": PROMPT}),
        "switch": ("ComfySwitchNode", AWAY, {"switch": False}),
        "encoder": ("CLIPTextEncode", AWAY, {}),
        "found": ("PreviewAny", AWAY, {}),
    }
    links = [
        ("clip", 0, "extract", "clip"),
        ("extract", 0, "encoder", "clip"),
        ("typed", 0, "switch", "on_false"),
        ("joiner", 0, "switch", "on_true"),
        ("switch", 0, "encoder", "text"),
        ("encoder", 0, "found", "source"),
    ]
    build(page, nodes, links)
    words = panel(page, "words")
    expect(lit(words)).to_have_text(["gallops"])
    set_value(page, "switch", "switch", True)
    expect(words).to_contain_text("comes from joiner, so it is known after a run")
    run(page, server)
    expect(lit(words)).to_have_text(["runs", "jumps"])
    # Under a new id, the encoder is cached and says nothing.
    into_subgraph(page, "encoder")
    expect(words).to_contain_text("known after a run")
    run(page, server)
    expect(lit(words)).to_have_text(["runs", "jumps"])
