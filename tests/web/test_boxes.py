"""Box Prior's editor, in the real editor."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from motion_guidance.layout.formats.text import as_data, parse_layout, write_layout
from motion_guidance.layout.planner.paths import with_paths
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
    undo,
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
    expect(boxes.locator(".mg-chips button").first).to_be_visible()
    return boxes


def approx(*box, by=0.015):
    return pytest.approx(box, abs=by)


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

    assert edited(page, lambda: undo(page)) == moved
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
        assert boxes.locator(".mg-box").count() == 3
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


def with_picture(page, server, more=(), links=(), **values):
    """A tall picture in a square clip, which Box Prior is not wired to."""
    Image.new("RGB", (60, 100), "red").save(server.folder / "input/red sky.png")
    nodes = {
        "load": ("LoadImage", AWAY, {"image": "red sky.png"}),
        "resize": ("ImageScaleBy", AWAY, {"scale_by": 2}),
        "video": ("WanImageToVideo", AWAY, {"width": 64, "height": 64, "length": 13}),
    }
    wires = [("load", 0, "resize", 0), ("resize", 0, "video", "start_image")]
    wires += [("extract", 0, "video", "positive"), *links]
    return prior(page, nodes | dict(more), wires, **values)


def stroke(page, boxes, *points):
    """A drag through points in fractions of the frame."""
    boxes.locator(".mg-frame").hover()
    frame = boxes.locator(".mg-frame").bounding_box()
    for at, (x, y) in enumerate(points):
        page.mouse.move(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"])
        if not at:
            page.mouse.down()
    page.mouse.up()


def within_frame(boxes, selector):
    frame, part = (boxes.locator(s).bounding_box() for s in (".mg-frame", selector))
    x, y = (part["x"] - frame["x"]) / frame["width"], (part["y"] - frame["y"]) / frame["height"]
    return x, y, part["width"] / frame["width"], part["height"] / frame["height"]


@pytest.mark.newest_editor
def test_a_box_is_drawn_on_the_picture_as_the_clip_crops_it_and_given_a_path(page, server):
    boxes = with_picture(page, server)
    expect(boxes).to_contain_text("Frame 1 of 13")
    expect(boxes).to_contain_text("Draw a box round each subject")
    expect(boxes.locator(".mg-chips button")).to_have_text(["+ dog", "+ cat"])
    expect(boxes.locator("img")).to_have_js_property("naturalWidth", 60)
    assert within_frame(boxes, "img") == pytest.approx((0, -1 / 3, 1, 5 / 3), abs=0.01)

    (dog,) = edited(page, lambda: stroke(page, boxes, (0.9, 0.8), (0.6, 0.5)))
    assert (dog.name, dog.keyframes) == ("dog", ((0, approx(0.6, 0.5, 0.3, 0.3)),))
    expect(boxes.locator(".mg-planned")).to_have_count(1)
    boxes.get_by_role("slider").click()
    (planned,) = with_paths((dog,), read_prompt(PROMPT))
    assert within_frame(boxes, ".mg-box") == approx(*planned.at(0.5))
    assert planned.at(0.5).x < 0.5

    for _ in range(6):
        page.keyboard.press("ArrowLeft")
    way = (0.91, 0.65), (0.71, 0.65), (0.51, 0.65), (0.51, 0.25)
    (dog,) = edited(page, lambda: stroke(page, boxes, *way))
    corners = (0, 0.6, 0.5), (0.5, 0.2, 0.5), (1, 0.2, 0.1)
    assert dog.keyframes == tuple((time, approx(x, y, 0.3, 0.3)) for time, x, y in corners)
    assert len(press(page, boxes, "Plan path")[0].keyframes) == 1
    (still,) = press(page, boxes, "Hold still")
    assert still.keyframes == ((0, dog.at(0)), (1, dog.at(0)))


def test_a_picture_that_a_run_makes_is_shown_until_its_source_changes(page, server):
    more = {"invert": ("ImageInvert", AWAY, {}), "text": ("PreviewAny", AWAY, {})}
    links = [("resize", 0, "invert", 0), ("invert", 0, "video", "start_image")]
    boxes = with_picture(page, server, more, [*links, ("prior", 2, "text", "source")])
    expect(boxes).to_contain_text("The picture comes from ImageInvert, so it is known after a run")
    size = on_node(page, "prior", "[...node.size]")
    run(page, server)
    expect(boxes.locator("img")).to_have_js_property("naturalWidth", 120)
    assert on_node(page, "prior", "[...node.size]") == size
    edited(page, boxes.get_by_role("button", name="+ cat").click)
    expect(boxes).to_contain_text("draw its path")
    expect(boxes).to_contain_text("The picture is the last run's")
    set_value(page, "resize", "scale_by", 3)
    expect(boxes.locator("img")).to_be_hidden()
    page.evaluate("void n.load.connect(0, n.prior, 'image')")
    expect(boxes.locator("img")).to_have_js_property("naturalWidth", 60)


def test_an_absence_changes_no_other_frame_and_keeps_the_path(page):
    text = "dog: 0.05 0.2 0.3 0.3 -> 0.65 0.2 0.3 0.3"
    boxes, (whole,) = prior(page, layout=text, length=13), parse_layout(text, 1, 1)
    path = [approx(*box, by=1e-3) for box in whole.frames(13)]

    def switch(name, frames):
        for _ in range(abs(frames)):
            page.keyboard.press("ArrowRight" if frames > 0 else "ArrowLeft")
        return press(page, boxes, name)[0]

    boxes.get_by_role("button", name="dog", exact=True).click()
    assert switch("Absent", 8).frames(13) == path[:8] + [None] * 5
    expect(boxes.locator(".mg-gap")).to_have_attribute("title", "Absent in frames 9 to 13")
    assert switch("Present", 2).frames(13) == [*path[:8], None, None, *path[10:]]
    assert switch("Present", -2) == whole
    assert switch("Absent", -8).frames(13) == [None] * 12 + path[12:]
    assert switch("Present", 3).frames(13) == [None] * 3 + path[3:]


def test_edits_keep_what_was_drawn(page):
    text = "cat: 0.4 0.4 0.1 0.2\ndog: 0.1 0.1 0.5 0.8 -> 0.7 0.1 0.5 0.8"
    boxes, (_, dog) = prior(page, layout=text), parse_layout(text, 1, 1)
    page.keyboard.down("Shift")
    out = edited(page, lambda: stroke(page, boxes, (0.15, 0.7), (0.9, 0.7)))
    back = edited(page, lambda: stroke(page, boxes, (0.9, 0.7), (0.15, 0.7)))
    page.keyboard.up("Shift")
    assert back[1].frames(2) == [approx(*box) for box in dog.frames(2)]

    page.keyboard.press("ArrowRight")
    assert edited(page, lambda: undo(page)) == out
    expect(boxes.locator(".mg-selected")).to_have_attribute("style", re.compile("left: 9"))
    expect(boxes).to_contain_text("Frame 2 of 11")
    edited(page, lambda: undo(page))
    expect(boxes.locator(".mg-selected")).to_have_attribute("style", re.compile("left: 16"))
    stroke(page, boxes, (0.44, 0.55))
    expect(boxes.locator(".mg-selected")).to_have_text("cat")

    remove = boxes.get_by_role("button", name="Remove", exact=True)
    assert edited(page, remove.dblclick) == (dog,)
    expect(boxes.locator(".mg-chips button")).to_have_text(["dog", "+ cat"])
    assert edited(page, remove.click) == ()
    expect(boxes).to_contain_text("No boxes")
    expect(boxes.locator(".mg-box")).to_have_count(0)


def test_stale_names_are_all_shown_and_can_be_renamed(page):
    boxes = prior(page, layout="hen: 0 0 0.5 0.5\nfox: 0.5 0.5 0.4 0.4")
    expect(boxes.locator(".mg-error")).to_contain_text(re.compile("'hen'.*'fox'"))
    expect(boxes.locator(".mg-unnamed")).to_have_text(["hen", "fox"])
    boxes.get_by_label("Name").fill("cat")
    renamed = edited(page, boxes.get_by_role("button", name="fox").click)
    assert [track.name for track in renamed] == ["cat", "fox"]
    expect(boxes.locator(".mg-chips button")).to_have_text(["cat", "fox", "+ dog"])


def test_dragging_an_events_bar_writes_its_time_into_words(page):
    nodes = {
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "words": ("MotionWords", AWAY, {}),
        "encode": ("CLIPTextEncode", AWAY, {"text": "A dog runs, and then it jumps."}),
        "prior": ("BoxPrior", (100, 150), {"length": 11}),
    }
    build(
        page,
        nodes,
        [("clip", 0, "words", 0), ("words", 0, "encode", "clip"), ("encode", 0, "prior", 0)],
    )
    bars = panel(page, "boxes").locator(".mg-event")
    expect(bars).to_have_text(["dog runs", "dog jumps"])
    width = panel(page, "boxes").get_by_role("slider").bounding_box()["width"]

    def words_after(action, style):
        with editing(page, "words", "words") as words:
            action()
        expect(bars.filter(has_text="jumps")).to_have_attribute("style", re.compile(style))
        return words[0]

    start = bars.last.locator("[data-edge=start]")
    assert words_after(lambda: drag(page, start, 0.3 * width, 0), "left: 80%") == "jumps@0.8-1"
    assert (
        words_after(lambda: drag(page, bars.last, -0.2 * width, 0), "left: 60%") == "jumps@0.6-0.8"
    )
    assert words_after(bars.last.dblclick, "left: 50%") == ""


@pytest.mark.new_host("there are no bounding boxes")
def test_a_saved_bounding_box_opens_whole_and_apart_from_its_canvas(page):
    saved = json.loads(Path(__file__).with_name("saved_bounding_box.json").read_bytes())
    page.evaluate("graph => app.loadGraphData(graph)", saved)
    box = {"x": 40, "y": 60, "width": 200, "height": 100}
    rest = {"name": "dog", "width": 640, "height": 360, "count": 2, "fill_gaps": True}
    assert inputs_of(page, "typed") == {"bounding_box": box, **rest}
    assert inputs_of(page, "wired") == {"bounding_box": ["3", 0], **rest}

    on_node(page, "typed", "node.widgets.find(w => w.name === 'box_width').callback(300)")
    assert inputs_of(page, "typed") == {"bounding_box": {**box, "width": 300}, **rest}
    build(page, {"new": ("BoxesFromBoundingBox", AWAY, {})})
    assert inputs_of(page, "new").items() > {"width": 832, "height": 480}.items()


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
