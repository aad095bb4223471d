"""The command that adds motion guidance, on ComfyUI's own templates and on harder graphs."""

import re

import pytest
from playwright.sync_api import expect

from motion_guidance.benchmarks import templates
from motion_guidance.benchmarks.templates import add_motion_guidance
from support.canvas_edges import EDGES, overlap
from support.editor_actions import AWAY, build, into_subgraph, job, on_node, settle

pytestmark = pytest.mark.new_host("most of these graphs' nodes are missing")
in_one_renderer = pytest.mark.parametrize("open_editor", ["classic"], indirect=True)

WORDS, AMOUNT = "MotionGuidance_MotionWords", "MotionGuidance_MotionAmount"
TEMPLATES = {template.name: template for template in templates.video_templates()}
# One for each family and kind of conditioning. `benchmarks.templates` runs them all.
RUN = [
    "video_minimax_h3_i2v",
    "video_minimax_h3_r2v",
    "video_ltx2_3_i2v",
    "video_ltx2_3_flf2v",
    "video_wan2_2_14B_i2v",
    "video_wan2_2_14B_flf2v",
    "video_wan2_2_5B_ti2v",
    "video_wan_vace_14B_v2v",
    "video_wan2_1_infinitetalk",
    "video_hunyuan_video_1.5_720p_i2v",
    "video_kandinsky5_t2v",
]
# Other packs' nodes, by their sockets alone.
PEERS = """peers => {
    for (const [type, [inputs, outputs]] of Object.entries(peers)) {
        LiteGraph.registerNodeType(type, class extends LiteGraph.LGraphNode {
            comfyClass = type;
            constructor() {
                super(type);
                for (const [name, kind] of Object.entries(inputs)) this.addInput(name, kind);
                for (const [name, kind] of Object.entries(outputs)) this.addOutput(name, kind);
            }
        });
    }
}"""
STEERING = {"positive": "CONDITIONING", "negative": "CONDITIONING", "latent_image": "LATENT"}
CARRIED = {"model": "MODEL", "clip": "CLIP", **STEERING}
SOCKETS = {
    "Experts": ({"low_noise": "MODEL", "high_noise": "MODEL", **STEERING}, {"out": "LATENT"}),
    "Unnamed": ({"model_1": "MODEL", "model_2": "MODEL", **STEERING}, {"out": "LATENT"}),
    "Chunk": (
        {"positive": "CONDITIONING", "previous": "LATENT", "length": "INT"},
        {"positive_high": "CONDITIONING", "latent": "LATENT"},
    ),
    "Context": (
        {"base": "CONTEXT", "steps": "INT", **CARRIED},
        {"CONTEXT": "CONTEXT", **{name.upper(): kind for name, kind in CARRIED.items()}},
    ),
    "AllInOne": (
        {"model": "MODEL", "steps": "INT", **STEERING},
        {"model": "MODEL", "positive": "CONDITIONING", "latent": "LATENT"},
    ),
    "AnySwitch": ({"any_1": "*", "any_2": "*"}, {"any": "*"}),
    "WrapperSampler": ({"model": "WANVIDEOMODEL"}, {"samples": "LATENT"}),
}
LOADED = {
    "model": "UNETLoader",
    "clip": "CLIPLoader",
    "positive": "CLIPTextEncode",
    "negative": "CLIPTextEncode",
    "latent": "EmptyHunyuanLatentVideo",
}


@pytest.fixture
def empty(page, unpainted):
    page.evaluate(PEERS, SOCKETS)
    return page


def sampler(title, model="model", positive="positive", latent="latent"):
    wires = {"model": model, "positive": positive, "negative": "negative", "latent_image": latent}
    return [(source, 0, title, name) for name, source in wires.items() if source]


def graph(page, more, links, values=None):
    """The usual loaders and prompts, with `more` nodes by title. Later links replace earlier."""
    nodes = {
        title: (kind, AWAY, (values or {}).get(title, {}))
        for title, kind in (LOADED | more).items()
    }
    build(page, nodes, [("clip", 0, "positive", "clip"), ("clip", 0, "negative", "clip"), *links])


def wires(page, kind):
    """For each node of this kind in the job: the title before it, and the inputs after it."""
    nodes = job(page)
    return sorted(
        (
            nodes[(node["inputs"].get("model") or node["inputs"]["clip"])[0]]["_meta"]["title"],
            *sorted(
                f"{other['_meta']['title']}.{name}"
                for other in nodes.values()
                for name, value in other["inputs"].items()
                if value == [key, 0]
            ),
        )
        for key, node in nodes.items()
        if node["class_type"] == kind
    )


@in_one_renderer
@pytest.mark.parametrize("name", RUN)
def test_an_official_template_runs_guided(name, unpainted, server):
    schemas = server.get("/object_info")
    outcome, detail = templates.outcome_of(TEMPLATES[name], unpainted, server, schemas)
    assert outcome == templates.GUIDED, detail
    # InfiniteTalk's two chunks each load their own models.
    count = 2 if "infinitetalk" in name else 1
    assert len(wires(unpainted, AMOUNT)) == len(wires(unpainted, WORDS)) == count


@in_one_renderer
@pytest.mark.parametrize(
    ("name", "reason"),
    [("txt_to_image_to_video", "no CLIP wire"), ("video_causal_forcing_i2v", "prompt once")],
)
def test_a_template_that_cannot_be_guided_is_left_alone(name, reason, unpainted):
    unpainted.evaluate(templates.LOAD, TEMPLATES[name].text)
    before = job(unpainted)
    assert reason in add_motion_guidance(unpainted)["warn"]
    assert job(unpainted) == before


def test_the_menu_adds_it_in_view_covering_nothing_as_one_step(page):
    page.evaluate(templates.LOAD, TEMPLATES["video_wan2_2_14B_i2v"].text)
    page.evaluate("app.extensionManager.workflow.activeWorkflow.changeTracker.checkState()")
    stock = job(page)
    page.mouse.click(300, 900, button="right")
    page.get_by_text("Add motion guidance").click()

    expect(page.get_by_text("Motion guidance added").last).to_be_visible()
    page.wait_for_function(f"[...app.canvas.selectedItems][0]?.type === '{AMOUNT}'")
    settle(page)
    nodes = page.evaluate(EDGES)["nodes"]
    ours = [edges for kind, edges in nodes if kind in (WORDS, AMOUNT)]
    assert [sum(overlap(one, other) for _, other in nodes) for one in ours] == [1, 1]
    (first,) = [node for node in stock.values() if node["inputs"].get("add_noise") == "enable"]
    (amount,) = [node for node in job(page).values() if node["class_type"] == AMOUNT]
    assert amount["inputs"]["model"] == first["inputs"]["model"]

    guided = job(page)
    assert list(add_motion_guidance(page)) == ["info"]
    assert job(page) == guided
    page.evaluate("app.extensionManager.command.execute('Comfy.Undo')")
    assert job(page) == stock


@in_one_renderer
def test_only_the_first_stage_and_the_positive_are_wired_through_all_kinds_of_wire(empty):
    more = {"first": "KSampler", "second": "KSampler", "upscale": "LatentUpscaleBy"}
    more |= {"lora": "LoraLoader", "reroute": "Reroute", "switch": "AnySwitch"}
    more |= {"other": "CLIPTextEncode", "zero": "ConditioningZeroOut", "muted": "KSampler"}
    links = [
        *[("model", 0, "lora", "model"), ("clip", 0, "lora", "clip"), ("lora", 0, "reroute", 0)],
        *[("lora", 1, "positive", "clip"), ("clip", 0, "other", "clip")],
        *[("positive", 0, "switch", "any_1"), ("other", 0, "switch", "any_2")],
        *[("switch", 0, "zero", "conditioning"), ("first", 0, "upscale", "samples")],
        *sampler("first", "reroute", "zero"),
        *sampler("second", "reroute", latent="upscale"),
        *sampler("muted"),
    ]
    graph(empty, more, links)
    for title, mode in {"lora": 4, "zero": 4, "muted": 2}.items():
        on_node(empty, title, f"node.mode = {mode}")
    on_node(empty, "other", "void node.graph.createReroute([0, 0], node.getInputLink(0))")

    assert list(add_motion_guidance(empty)) == ["success"]
    on_node(empty, "lora", "node.mode = 0")
    assert wires(empty, AMOUNT) == [("lora", "first.model")]
    assert wires(empty, WORDS) == [("clip", "other.clip"), ("lora", "positive.clip")]
    assert empty.evaluate("[...app.graph.reroutes.values()].map(each => each.linkIds.size)") == [1]


@in_one_renderer
def test_chunks_share_one_dial_and_a_picture_made_first_gets_none(empty):
    more = {"one": "KSampler", "two": "KSampler", "chunk": "Chunk", "picture": "KSampler"}
    links = [
        *sampler("picture", latent="still"),
        *sampler("one"),
        *[("positive", 0, "chunk", "positive"), ("one", 0, "chunk", "previous")],
        *sampler("two", positive="chunk", latent=None),
        ("chunk", 1, "two", "latent_image"),
    ]
    graph(empty, more | {"still": "EmptyLatentImage"}, links)
    into_subgraph(empty, "two", "chunk")
    on_node(empty, "host", "node.mode = 4")
    add_motion_guidance(empty)
    on_node(empty, "host", "node.mode = 0")
    add_motion_guidance(empty)
    assert wires(empty, AMOUNT) == [("model", "one.model", "two.model")]


@in_one_renderer
def test_of_two_instances_of_a_subgraph_only_the_first_stage_is_guided(empty):
    graph(empty, {"stage": "KSampler"}, sampler("stage"))
    on_node(
        empty,
        "stage",
        "void node.connect(0, node.graph.add(LiteGraph.createNode('SaveLatent')), 0)",
    )
    into_subgraph(empty, "stage")
    second = """{
        const twin = node.graph.add(LiteGraph.createNode(node.type));
        node.inputs.forEach(({type}, slot) => {
            (type === "LATENT" ? node : node.getInputNode(slot))?.connect(0, twin, slot);
        });
    }"""
    on_node(empty, "host", f"(() => {second})()")
    add_motion_guidance(empty)
    assert wires(empty, AMOUNT) == [("model", "stage.model")]


@in_one_renderer
def test_bundles_are_looked_through_and_a_model_that_is_passed_on_gets_one_dial(empty):
    more = {"packed": "Context", "unpacked": "Context", "one": "AllInOne", "two": "KSampler"}
    links = [
        *[*sampler("packed"), ("clip", 0, "packed", "clip"), ("packed", 0, "unpacked", "base")],
        *[("unpacked", 1, "one", "model"), ("unpacked", 3, "one", "positive")],
        *[("unpacked", 5, "one", "latent_image"), *sampler("two", "one")],
    ]
    graph(empty, more, links)
    assert list(add_motion_guidance(empty)) == ["success"]
    assert wires(empty, AMOUNT) == [("unpacked", "one.model")]
    assert wires(empty, WORDS) == [("clip", "positive.clip")]


@in_one_renderer
def test_a_get_node_is_followed_out_of_its_subgraph(empty):
    graph(empty, {"sampler": "KSampler", "get": "Reroute"}, sampler("sampler", positive="get"))
    on_node(
        empty,
        "positive",
        "void node.connect(0, node.graph.add(LiteGraph.createNode('Reroute')), 0)",
    )
    into_subgraph(empty, "sampler", "get")
    on_node(empty, "get", "void (node.resolveVirtualOutput = () => ({node: n.positive, slot: 0}))")
    assert list(add_motion_guidance(empty)) == ["success"]
    assert on_node(empty, "positive", "node.getInputNode(0).type") == WORDS


@in_one_renderer
def test_our_own_nodes_are_kept_or_switched_on_and_never_doubled(empty):
    more = {"sampler": "KSampler", "positive": "MotionTokenExtract", "dial": "MotionAmount"}
    graph(empty, more, [("model", 0, "dial", "model"), *sampler("sampler", "dial")])
    on_node(empty, "dial", "node.mode = 4")
    assert list(add_motion_guidance(empty)) == ["success"]
    assert wires(empty, AMOUNT) == [("model", "sampler.model")]
    assert empty.evaluate("app.graph.nodes.length") == len(LOADED | more)


@in_one_renderer
def test_a_sampler_with_two_models_gets_it_on_the_high_noise_one(empty):
    links = [("model", 0, "moe", "high_noise"), ("low", 0, "moe", "low_noise")]
    graph(empty, {"moe": "Experts", "low": "UNETLoader"}, links + sampler("moe", None))
    add_motion_guidance(empty)
    assert wires(empty, AMOUNT) == [("model", "moe.high_noise")]


@in_one_renderer
@pytest.mark.parametrize(
    ("more", "links", "advice"),
    [
        ({}, [], "No sampler .* Put Motion Words on the CLIP wire"),
        ({"s": "KSampler"}, sampler("s", None), "s has no MODEL wire"),
        ({"s": "KSampler", "latent": "EmptyLatentImage"}, sampler("s"), "no video"),
        ({"s": "KSampler", "latent": "VAEEncode"}, sampler("s"), "existing clip"),
        (
            {"s": "Unnamed"},
            [("model", 0, "s", "model_1"), ("model", 0, "s", "model_2"), *sampler("s", None)],
            r"several models \(model_1, model_2\)",
        ),
        ({"s": "WrapperSampler"}, [], "not supported .* TextEmbed Bridge"),
    ],
    ids=["no sampler", "no wire", "picture", "retouch", "which model", "WanVideoWrapper"],
)
def test_where_it_cannot_tell_it_says_what_to_wire(empty, more, links, advice):
    graph(empty, more, links, {"s": {"denoise": 0.5}})
    said = add_motion_guidance(empty)
    assert list(said) == ["warn"]
    assert re.search(advice, said["warn"])
    assert not wires(empty, WORDS) + wires(empty, AMOUNT)
