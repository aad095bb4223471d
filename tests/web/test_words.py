"""Motion Token Extract's panel, in the real editor."""

import json

from playwright.sync_api import expect

from support.editor_actions import (
    AWAY,
    PROMPT,
    build,
    editing,
    inputs_of,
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
    assert click(page, words, "奔跑") == "-奔跑"


def test_a_click_edits_words_and_the_next_run_does_not_encode(page, server):
    words = extract(page)
    run(page, server)
    before = server.log().count(REUSED)
    assert click(page, words, "jumps") == "-jumps"
    expect(lit(words)).to_have_text(["runs"])
    found = run(page, server)[on_node(page, "found", "String(node.id)")]
    assert json.loads(found["text"][0])["perturbed"] == [["runs", 1]]
    assert server.log().count(REUSED) == before + 1

    set_value(page, "extract", "text", "A dog runs")
    expect(words).to_contain_text("'jumps', which is not in the prompt")
    assert click(page, words, "Drop from words") == ""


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
    assert click(page, words, "runs") == "+runs"
