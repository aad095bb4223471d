"""Piecewise Schedule's plot, and what the guidance nodes say after a run, in the real editor."""

import inspect
import re

from playwright.sync_api import expect

from motion_guidance.nodes.extension import NODES
from support.editor_actions import AWAY, build, into_subgraph, open_subgraph, panel, run, set_value


def test_the_plot_follows_the_widgets_and_then_the_noise_levels(page, server):
    nodes = {
        "schedule": ("PiecewiseSchedule", (100, 150), {"delay": 0.1, "tau": 0.2}),
        "sigmas": ("KarrasScheduler", AWAY, {"steps": 8}),
        "shown": ("PreviewAny", AWAY, {}),
    }
    build(page, nodes, [("sigmas", 0, "schedule", "sigmas"), ("schedule", 0, "shown", "source")])
    plot = panel(page, "schedule")
    keys = plot.locator(".mg-legend span")
    expect(keys).to_have_text(["No CFG: 0–10%", "MotionCFG ×7: 10–30%", "CFG: 30–100%"])
    run(page, server)
    set_value(page, "schedule", "cfg_until", 0.75)
    expect(keys).to_have_text(
        ["No CFG: step 1", "MotionCFG ×7: steps 2–3", "CFG: steps 4–6", "No CFG: steps 7–8"]
    )
    assert plot.locator(".mg-levels").get_attribute("d").count("L") == 8
    chart, band = (plot.locator(s).bounding_box() for s in (".mg-chart", "div[data-phase=motion]"))
    assert round(8 * (band["x"] - chart["x"]) / chart["width"]) == 1
    assert round(8 * band["width"] / chart["width"]) == 2
    set_value(page, "schedule", "cfg_until", 1)
    # The second of these is cached, so the node does not run to say its levels.
    for steps in (20, 8):
        set_value(page, "sigmas", "steps", steps)
        run(page, server)
        expect(keys.last).to_contain_text(f"–{steps}")
    set_value(page, "schedule", "omega", 0)
    expect(plot).to_contain_text("MotionCFG is off")


def test_reports_keep_their_lines_in_a_subgraph_and_after_a_reload(page, server):
    stage = {"steps": 4, "cfg": 1, "control_after_generate": "fixed"}
    nodes = {
        "model": ("UNETLoader", AWAY, {}),
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "extract": ("MotionTokenExtract", AWAY, {"text": "a dog is running"}),
        "latent": ("EmptyHunyuanLatentVideo", AWAY, {"width": 64, "height": 64, "length": 5}),
        "boxes": ("SyntaxAttentionGuidance", (100, 150), {"method": "gradient"}),
        "motion": ("MotionCFG", (600, 150), {}),
        "first": (
            "KSamplerAdvanced",
            AWAY,
            {**stage, "end_at_step": 3, "return_with_leftover_noise": "enable"},
        ),
        "second": ("KSamplerAdvanced", AWAY, {**stage, "start_at_step": 3, "add_noise": "disable"}),
        "save": ("SaveLatent", AWAY, {}),
    }
    links = [
        ("clip", 0, "extract", "clip"),
        ("model", 0, "boxes", "model"),
        ("boxes", 0, "motion", "model"),
        ("latent", 0, "first", "latent_image"),
        ("first", 0, "second", "latent_image"),
        ("second", 0, "save", "samples"),
    ]
    for sampler in ("first", "second"):
        links += [("motion", 0, sampler, "model")]
        links += [("extract", 0, sampler, side) for side in ("positive", "negative")]
    build(page, nodes, links)
    into_subgraph(page, "motion")
    run(page, server)
    # Until its first paint, the classic renderer also shows the empty panels of other graphs.
    report = panel(page, "report").filter(has_text="guided")
    expect(report).to_contain_text(re.compile(r"steps guided.* loss"))

    page.reload()
    page.wait_for_function("window.app?.vueAppReady")
    expect(report).to_contain_text("loss")
    open_subgraph(page)
    expect(report).to_contain_text("words: running")
    first, second = report.inner_text().strip().splitlines()
    assert re.match(r"KSamplerAdvanced #\d+: 1 of 3 steps guided", first)
    assert re.match(r"KSamplerAdvanced #\d+: 0 steps guided, because", second)


def test_attention_maps_keeps_its_animation_inside_the_node(page, server):
    nodes = {
        "model": ("UNETLoader", AWAY, {}),
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "extract": ("MotionTokenExtract", AWAY, {"text": "a dog is running"}),
        "latent": ("EmptyHunyuanLatentVideo", AWAY, {"width": 64, "height": 64, "length": 5}),
        "sampler": ("KSampler", AWAY, {"steps": 1, "cfg": 1}),
        "maps": ("AttentionMaps", (100, 150), {}),
    }
    links = [
        ("clip", 0, "extract", "clip"),
        ("latent", 0, "sampler", "latent_image"),
        ("sampler", 0, "maps", "samples"),
        ("extract", 0, "maps", "conditioning"),
        *(("model", 0, user, "model") for user in ("sampler", "maps")),
        *(("extract", 0, "sampler", side) for side in ("positive", "negative")),
    ]
    build(page, nodes, links)
    run(page, server)
    expect(panel(page, "table")).to_contain_text("Connect boxes")
    page.wait_for_function(
        """() => [...document.querySelectorAll(":is(.dom-widget, .lg-node) img[src*=webp]")].some(
            ({ width, height }) => width > 300 && width <= n.maps.size[0] && height > 100
        )"""
    )


def test_every_node_that_reports_has_a_panel_that_holds_no_value(page):
    reporting = [
        node.define_schema().node_id
        for node in NODES
        if re.search(r"show_on_node\(|report_here\(", inspect.getsource(inspect.getmodule(node)))
    ]
    script = """types => types.filter(type => {
        const { serialize, options } = LiteGraph.createNode(type).widgets.at(-1);
        return serialize === false && options.serialize === false;
    })"""
    assert len(reporting) > 8
    assert page.evaluate(script, reporting) == reporting
