"""The panels inside subgraphs, and across their walls."""

from playwright.sync_api import expect

from support.editor_actions import (
    AWAY,
    PROMPT,
    build,
    editing,
    inputs_of,
    into_subgraph,
    on_node,
    open_subgraph,
    panel,
    set_value,
)

PROMOTE = """argument.forEach(name => {
    const input = node.inputs.find(input => input.name === name);
    node.graph.addInput(name, input.type).connect(input, node);
})"""


def test_promoted_widgets_are_read_and_edited_on_the_instance_that_is_open(page):
    build(page, {"extract": ("MotionTokenExtract", (300, 150), {"text": PROMPT})})
    into_subgraph(page, "extract")
    on_node(page, "extract", PROMOTE, ["text", "words"])
    page.evaluate(
        """() => {
            const twin = LiteGraph.createNode(app.graph.nodes[0].type);
            app.graph.add(twin);
            twin.title = "twin";
        }"""
    )
    set_value(page, "twin", "text", "A bird {flies|flies} and a fish swims")
    open_subgraph(page, "twin")
    words = panel(page, "words")
    expect(words).to_contain_text("so here it stays as it is")
    words.get_by_text("swims").click()
    expect(words.get_by_text("swims")).to_have_attribute("aria-pressed", "false")
    sent = page.evaluate("app.graphToPrompt().then(({output}) => Object.values(output))")
    assert {node["inputs"]["text"]: node["inputs"]["words"] for node in sent} == {
        PROMPT: "",
        "A bird {flies|flies} and a fish swims": "-swims~fish",
    }


def test_the_prompt_is_followed_through_walls_reroutes_and_other_nodes(page):
    nodes = {
        "typed": ("PrimitiveStringMultiline", AWAY, {"value": "A horse gallops"}),
        "reroute": ("Reroute", AWAY, {}),
        "extract": ("MotionTokenExtract", (300, 150), {"text": PROMPT}),
        "other": ("MotionTokenExtract", AWAY, {"text": "A bird flies"}),
        "video": ("WanImageToVideo", AWAY, {}),
        "bypassed": ("ConditioningZeroOut", AWAY, {}),
        "picture": ("EmptyImage", AWAY, {}),
        "prior": ("BoxPrior", (800, 150), {}),
    }
    links = [
        ("typed", 0, "reroute", 0),
        ("reroute", 0, "extract", "text"),
        ("extract", 0, "video", "negative"),
        ("other", 0, "video", "positive"),
        ("picture", 0, "video", "start_image"),
        ("video", 1, "bypassed", "conditioning"),
        ("bypassed", 0, "prior", "conditioning"),
    ]
    build(page, nodes, links)
    on_node(page, "bypassed", "node.mode = 4")
    into_subgraph(page, "extract", "video")
    on_node(page, "host", "void (node.pos = [100, 150])")
    boxes = panel(page, "boxes")
    expect(boxes.locator(".mg-chips button")).to_have_text(["+ horse"])
    expect(boxes).to_contain_text("A plan cannot see where the subjects are")

    into_subgraph(page, "host", "prior", title="outer")
    open_subgraph(page, "outer")
    set_value(page, "typed", "value", "A fox jumps")
    with editing(page, "prior", "layout"):
        boxes.get_by_text("+ fox").click()
    assert inputs_of(page, "prior")["layout"].startswith("fox: ")
    open_subgraph(page, "host")
    expect(panel(page, "words").locator("[aria-pressed=true]")).to_have_text(["jumps"])
