"""Box Prior's editor, in the real editor."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from motion_guidance.layout.formats.text import as_data, parse_layout, write_layout
from motion_guidance.layout.planner.plan import plan
from motion_guidance.prompt.read import read_prompt
from support.editor_actions import (
    AWAY,
    PROMPT,
    build,
    drag,
    editing,
    inputs_of,
    on_node,
    panel,
    run,
    set_value,
    wait_for_input,
)

STILL = "dog: 0.1 0.1 0.3 0.3 @0"


def prior(page, more=(), links=(), **values):
    nodes = {
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "extract": ("MotionTokenExtract", AWAY, {"text": PROMPT}),
        "prior": ("BoxPrior", (100, 150), {"length": 11, **values}),
    }
    wires = [("clip", 0, "extract", "clip"), ("extract", 0, "prior", "conditioning"), *links]
    build(page, nodes | dict(more), wires)
    boxes = panel(page, "boxes")
    expect(boxes.locator(".mg-box").first).to_be_visible()
    return boxes


def edited(page, action):
    with editing(page, "prior", "layout") as text:
        action()
    return parse_layout(text[0], 1, 1)


def press(page, boxes, name):
    return edited(page, boxes.get_by_role("button", name=name, exact=True).click)


def test_dragging_and_resizing_start_from_the_plan_at_any_zoom_and_can_be_undone(page):
    boxes = prior(page)
    page.evaluate("app.canvas.ds.scale = 0.8; app.canvas.setDirty(true, true)")
    dog, cat = parse_layout(write_layout(plan(read_prompt(PROMPT))), 1, 1)
    x, y, width, height = dog.keyframes[0].box
    box = boxes.locator("[data-track='0']")
    box.hover()
    frame = boxes.locator(".mg-frame").bounding_box()

    moved = edited(page, lambda: drag(page, box, -0.2 * frame["width"], 0))
    assert moved[0].keyframes[0].box == pytest.approx((x - 0.2, y, width, height), abs=0.01)
    assert (moved[0].keyframes[1:], moved[1]) == (dog.keyframes[1:], cat)
    corner = box.locator("[data-grip=nw]")
    resized = edited(page, lambda: drag(page, corner, 0, -0.1 * frame["height"]))
    expected = (x - 0.2, y - 0.1, width, height + 0.1)
    assert resized[0].keyframes[0].box == pytest.approx(expected, abs=0.01)

    assert edited(page, lambda: page.keyboard.press("Control+z")) == moved
    expect(box).to_have_attribute("style", re.compile(f"height: {height * 100:g}"))


def test_a_late_answer_about_older_text_does_not_undo_an_edit(page):
    boxes, held = prior(page, layout=STILL), []

    def wait_for_requests(count):
        while len(held) < count:
            page.wait_for_timeout(30)

    page.route("**/read_boxes", lambda route: held.append(route))
    try:
        edited(page, lambda: boxes.locator("select").select_option("cat"))
        wait_for_requests(1)
        edited(page, lambda: boxes.locator("select").select_option("dog"))
        held[0].continue_()
        wait_for_requests(2)
        assert boxes.locator(".mg-chips button").count() == 3
    finally:
        page.unroute("**/read_boxes")


def test_keyframes_are_added_moved_and_removed(page):
    boxes = prior(page, layout=STILL)
    bar = boxes.get_by_role("slider")

    def times(layout):
        return [key.time for key in layout[0].keyframes]

    bar.click()
    expect(boxes).to_contain_text("Frame 6 of 11")
    assert times(press(page, boxes, "Add keyframe")) == [0, 0.5]
    mark, width = bar.locator("[data-keyframe='1']"), bar.bounding_box()["width"]
    assert times(edited(page, lambda: drag(page, mark, 0.3 * width, 0))) == [0, 0.8]
    assert press(page, boxes, "Absent")[0].keyframes[1].box is None
    expect(boxes.locator(".mg-box")).to_be_hidden()
    assert times(edited(page, lambda: page.keyboard.press("Delete"))) == [0]

    page.keyboard.down("Shift")
    frame = boxes.locator(".mg-frame").bounding_box()
    shifted = edited(page, lambda: drag(page, boxes.locator(".mg-box"), frame["width"] / 4, 0))
    page.keyboard.up("Shift")
    assert times(shifted) == [0]
    assert shifted[0].keyframes[0].box.x == pytest.approx(0.35, abs=0.01)

    added = edited(page, lambda: boxes.locator("select").select_option("cat"))
    assert [track.name for track in added] == ["dog", "cat"]
    assert press(page, boxes, "Remove") == shifted
    boxes.get_by_role("button", name="Play").click()
    expect(bar).not_to_have_attribute("aria-valuenow", "9")


def test_the_text_is_the_only_state(page):
    boxes = prior(page, layout=STILL)
    assert on_node(page, "prior", "node.serialize().widgets_values") == [STILL, 832, 480, 11]
    assert inputs_of(page, "prior").keys() == {
        "conditioning",
        "layout",
        "width",
        "height",
        "length",
    }

    set_value(page, "prior", "layout", "dog: <b>1</b>")
    expect(boxes.locator(".mg-error")).to_contain_text("Line 1 of the layout: '<b>1</b>'")
    set_value(page, "prior", "layout", "hen: 0 0 0.5 0.5")
    expect(boxes.locator(".mg-error")).to_contain_text("'hen', which is not in the prompt")

    on_node(page, "prior", "app.canvas.copyToClipboard([node])")
    page.evaluate("app.canvas.pasteFromClipboard({position: [600, 150]})")
    expect(boxes.locator(".mg-box")).to_have_text(["hen", "hen"])
    page.evaluate("app.loadGraphData(app.graph.serialize())")
    expect(boxes.locator(".mg-box")).to_have_text(["hen", "hen"])
    wait_for_input(page, "prior", "layout", lambda text: text == "hen: 0 0 0.5 0.5")


def test_scrubbing_interpolates_as_python_does(page):
    text = "a: 0 0 .2 .2 @.1 -> .5 .1 .4 .3 @.4 -> .1 .1 .1 .1 @.4 -> absent @.7 -> 0 0 1 1 @.9"
    layout = parse_layout(text, 1, 1)
    script = """async track => {
        const pack = "/extensions/ComfyUI-Motion-Guidance";
        const { boxAt } = await import(pack + "/panels/boxes/keyframes.js");
        return Array.from({ length: 41 }, (_, frame) => boxAt(track, frame / 40));
    }"""
    drawn = page.evaluate(script, as_data(layout)[0])
    assert drawn == [box and list(box) for box in layout[0].frames(41)]


def test_a_loaded_image_is_the_backdrop_at_once_and_any_other_after_a_run(page, server):
    Image.new("RGB", (48, 32), "red").save(server.folder / "input/red sky.png")
    more = {
        "load": ("LoadImage", AWAY, {"image": "red sky.png"}),
        "made": ("EmptyImage", AWAY, {"width": 64, "height": 32}),
        "text": ("PreviewAny", AWAY, {}),
    }
    boxes = prior(page, more, [("load", 0, "prior", "image"), ("prior", 2, "text", "source")])
    expect(boxes.locator("img")).to_have_js_property("naturalWidth", 48)
    page.evaluate("void n.made.connect(0, n.prior, 'image')")
    expect(boxes.locator("img")).to_be_hidden()
    run(page, server)
    expect(boxes.locator("img")).to_have_js_property("naturalWidth", 64)
    assert on_node(page, "prior", "[...node.size]") == [460, 640]


def test_boxes_that_other_nodes_make_appear_after_a_run_and_cannot_be_dragged(page, server):
    more = {
        "mask": ("SolidMask", AWAY, {"width": 16, "height": 16}),
        "shrunk": ("FeatherMask", AWAY, {"left": 8}),
        "masked": ("BoxesFromMask", AWAY, {"name": "cat"}),
        "joiner": ("StringConcatenate", AWAY, {"string_a": "dog: 0 0 0.5 0.5"}),
        "text": ("PreviewAny", AWAY, {}),
    }
    links = [("mask", 0, "shrunk", 0), ("shrunk", 0, "masked", 0), ("masked", 0, "prior", "boxes")]
    boxes = prior(page, more, [*links, ("prior", 2, "text", "source")], layout=STILL)
    expect(boxes).to_contain_text("Wired boxes appear after a run")
    run(page, server)
    expect(boxes.locator(".mg-wired")).to_have_text(["cat"])
    expect(boxes.locator("[data-track]")).to_have_text(["dog"])
    page.evaluate("void n.joiner.connect(0, n.prior, 'layout')")
    expect(boxes.locator(".mg-wired")).to_have_text(["cat", "dog"])
    expect(boxes.locator("[data-track]")).to_have_count(0)
