"""The workflows in the real editor: opened, measured, run and bypassed."""

from itertools import combinations

import pytest
import torch
from playwright.sync_api import expect
from safetensors.torch import load_file

from support.canvas_edges import EDGES, overlap
from support.editor_actions import job, run, settle
from support.small_models import inputs_of, put_files, read, shrunk
from support.workflow_runs import (
    NAMES,
    PACK,
    RELEASED,
    SIDE_BY_SIDE,
    api_file,
    editor_file,
    problems_beside_missing_files,
)

pytestmark = pytest.mark.new_host("Create Video has fewer widgets than the saved graphs")
in_one_renderer = pytest.mark.parametrize("open_editor", ["classic"], indirect=True)

MAKE_LIKE = """graph => {
    for (const [id, {class_type, inputs}] of Object.entries(graph)) {
        const node = app.graph.getNodeById(id);
        if (node.type === class_type) {
            for (const widget of node.widgets ?? []) {
                const value = inputs[widget.name];
                if (value !== undefined && !Array.isArray(value)) widget.value = value;
            }
            continue;
        }
        const standIn = LiteGraph.createNode(class_type);
        app.graph.add(standIn);
        for (const link of node.outputs[0].links.map(link => app.graph.getLink(link))) {
            standIn.connect(0, app.graph.getNodeById(link.target_id), link.target_slot);
        }
        app.graph.remove(node);
    }
}"""
SAVE_LATENTS = """() => {
    for (const decode of app.graph.nodes.filter(node => node.type === "VAEDecode")) {
        const save = LiteGraph.createNode("SaveLatent");
        app.graph.add(save);
        decode.getInputNode(0).connect(0, save, "samples");
    }
}"""
BYPASS = """async kind => {
    app.canvas.selectItems(app.graph.nodes.filter(node => node.type === kind));
    await app.extensionManager.command.execute("Comfy.Canvas.ToggleSelectedNodes.Bypass");
    app.canvas.deselectAll();
}"""
OPENS_WITH_TEXT = """async workflow => {
    await app.loadGraphData(workflow, true, true, null, {openSource: "template"});
    await new Promise(requestAnimationFrame);
    app.canvas.ds.computeVisibleArea();
    return !app.canvas.low_quality;
}"""
THUMBNAIL_WIDTH = 400
# Out of sight, where nodes cost nothing to paint.
AWAY = {"ds": {"scale": 1, "offset": [5000, 5000]}}


def load(page, workflow):
    page.evaluate("async workflow => void await app.loadGraphData(workflow)", workflow)


def load_small(page, server, name, graph):
    """The workflow as a user would shrink it: another text encoder, and other values."""
    put_files(graph, server.folder)
    load(page, editor_file(name) | {"extra": AWAY})
    page.evaluate(MAKE_LIKE, graph)


def latents(server, outputs):
    files = [file for shown in outputs.values() for file in shown.get("latents", [])]
    paths = [server.folder / "output" / file["subfolder"] / file["filename"] for file in files]
    return [load_file(path)["latent_tensor"] for path in paths]


def extent(workflow, side):
    return max(node["pos"][side] + node["size"][side] for node in workflow["nodes"])


def inside(a, b):
    return b[0] <= a[0] and b[1] <= a[1] and a[2] <= b[2] and a[3] <= b[3]


def without_titles(graph):
    return {key: (node["class_type"], node["inputs"]) for key, node in graph.items()}


def stock(graph):
    """Six nodes' sampler with ComfyUI's own guider and text encoder, and nothing of ours."""
    ids = {node["class_type"].removeprefix("MotionGuidance_"): key for key, node in graph.items()}
    for kind, plain, kept in (
        ("MotionTokenExtract", "CLIPTextEncode", ("clip", "text")),
        ("MotionCFGGuider", "CFGGuider", ("positive", "negative", "cfg")),
    ):
        inputs = {name: graph[ids[kind]]["inputs"][name] for name in kept}
        graph = graph | {ids[kind]: {"class_type": plain, "inputs": inputs}}
    inputs_of(graph, "CFGGuider")[0]["model"] = [ids["ModelSamplingSD3"], 0]
    return {key: node for key, node in graph.items() if "MotionGuidance" not in node["class_type"]}


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_tidy_and_equals_its_twin(name, unpainted):
    page, workflow = unpainted, editor_file(name)
    load(page, workflow | {"extra": AWAY})
    settle(page)

    known = page.evaluate("Object.keys(LiteGraph.registered_node_types)")
    assert {node["type"] for node in workflow["nodes"]} <= set(known)
    assert without_titles(job(page)) == without_titles(api_file(name))

    if page.evaluate("LiteGraph.vueNodesMode"):
        expect(page.locator(".lg-node")).to_have_count(len(workflow["nodes"]))
    groups, nodes = page.evaluate(EDGES).values()
    assert not [(a, b) for (a, one), (b, other) in combinations(nodes, 2) if overlap(one, other)]
    assert not [kind for kind, edges in nodes if not any(inside(edges, group) for group in groups)]


@in_one_renderer
def test_the_largest_templates_open_near_enough_to_be_read(unpainted):
    def largest(side):
        return max(NAMES, key=lambda name: extent(editor_file(name), side))

    page, usual = unpainted, unpainted.viewport_size
    page.set_viewport_size({"width": 1920, "height": 1080})
    try:
        page.wait_for_function("app.canvas.canvas.width > 1800")
        for name in {largest(0), largest(1)}:
            assert page.evaluate(OPENS_WITH_TEXT, editor_file(name)), name
        assert not page.evaluate(OPENS_WITH_TEXT, read(RELEASED / "wan21_six_nodes.json"))
    finally:
        page.set_viewport_size(usual)


@in_one_renderer
def test_the_template_browser_leads_to_the_downloads(unpainted):
    page, name = unpainted, "hunyuan_video15_text_to_video"
    page.evaluate("void app.extensionManager.command.execute('Comfy.BrowseTemplates')")
    page.get_by_role("dialog").get_by_text(PACK).first.click()
    for each in NAMES:
        card = page.get_by_test_id(f"template-workflow-{each}")
        card.scroll_into_view_if_needed()
        expect(card.locator("img").first).to_have_js_property("naturalWidth", THUMBNAIL_WIDTH)

    page.get_by_test_id(f"template-workflow-{name}").click()
    page.get_by_text("View details").click()
    # Other tests leave small files in the server, but none for a text encoder.
    (loader,) = inputs_of(api_file(name), "DualCLIPLoader")
    for file in (loader["clip_name1"], loader["clip_name2"]):
        expect(page.get_by_role("button", name=f"Download {file}")).to_be_visible()
    page.get_by_role("button", name="Toggle properties panel").click()


@in_one_renderer
@pytest.mark.parametrize("name", ["every_node", "wan21_six_nodes"])
def test_a_workflow_of_the_first_release_opens_whole(name, unpainted, server):
    """That release exported both files of each. every_node sets each widget off its default."""
    load(unpainted, read(RELEASED / f"{name}.json") | {"extra": AWAY})
    opened, saved = job(unpainted), read(RELEASED / "api" / f"{name}.json")

    assert opened.keys() == saved.keys()
    for key, node in saved.items():
        assert opened[key]["class_type"] == node["class_type"]
        assert {name: opened[key]["inputs"].get(name) for name in node["inputs"]} == node["inputs"]
    assert not problems_beside_missing_files(server, opened)
    assert not problems_beside_missing_files(server, saved)


@in_one_renderer
def test_bypassing_both_methods_gives_the_stock_latent(unpainted, server):
    page, graph = unpainted, shrunk(api_file("wan21_six_nodes"))
    inputs_of(graph, "BasicScheduler")[0]["steps"] = 3
    load_small(page, server, "wan21_six_nodes", graph)
    page.evaluate(SAVE_LATENTS)
    (expected,) = latents(server, server.run(stock(job(page))))

    page.evaluate(BYPASS, "MotionGuidance_SyntaxAttentionGuidance")
    assert not latents(server, run(page, server))[0].equal(expected)
    page.evaluate(BYPASS, "MotionGuidance_PerturbedConditioning")
    assert latents(server, run(page, server))[0].equal(expected)


@in_one_renderer
def test_bypassing_motion_amount_makes_both_sides_the_same(unpainted, server):
    page, graph = unpainted, shrunk(api_file(SIDE_BY_SIDE))
    for sampler in inputs_of(graph, "KSampler"):
        sampler["steps"] = 3
    load_small(page, server, SIDE_BY_SIDE, graph)
    page.evaluate(SAVE_LATENTS)

    assert not torch.equal(*latents(server, run(page, server)))
    page.evaluate(BYPASS, "MotionGuidance_MotionAmount")
    assert torch.equal(*latents(server, run(page, server)))
