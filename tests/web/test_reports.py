"""Piecewise Schedule's plot, and what the guidance nodes say after a run, in the real editor."""

import inspect
import re

import pytest
from playwright.sync_api import expect

from motion_guidance.harness.server import JobFailed
from motion_guidance.nodes.extension import NODES
from support.editor_actions import (
    AWAY,
    build,
    into_subgraph,
    on_node,
    open_subgraph,
    panel,
    run,
    set_value,
)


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


@pytest.mark.newest_editor
def test_the_schedule_shows_only_what_its_guider_will_use(page):
    nodes = {
        "schedule": (
            "PiecewiseSchedule",
            (100, 150),
            {"tau": 0.35, "delay": 0.3, "cfg_until": 0.8},
        ),
        "clip": ("CLIPLoader", AWAY, {"type": "wan"}),
        "extract": ("MotionTokenExtract", AWAY, {"text": "a dog is running"}),
        "perturbed": ("PerturbedConditioning", AWAY, {}),
        "guider": ("MotionCFGGuider", AWAY, {}),
    }
    links = [
        ("clip", 0, "extract", "clip"),
        ("extract", 0, "perturbed", "conditioning"),
        ("perturbed", 0, "guider", "perturbed"),
        ("schedule", 0, "guider", "schedule"),
    ]
    build(page, nodes, links)
    plot = panel(page, "schedule")
    keys = plot.locator(".mg-legend span")
    is_drawn = """name => LiteGraph.vueNodesMode
        ? [...document.querySelectorAll(".lg-node-widget")]
            .some(row => row.innerText.startsWith(name))
        : n.schedule.isWidgetVisible(n.schedule.widgets.find(widget => widget.name === name))"""
    expect(keys).to_have_count(4)
    assert page.evaluate(is_drawn, "tau")

    set_value(page, "schedule", "preset", "counting")
    expect(plot).to_contain_text("With preset counting: tau 0.2, omega 6, delay 0.")
    assert not any(page.evaluate(is_drawn, name) for name in ("tau", "omega", "delay"))
    expect(plot).not_to_contain_text("CogVideoX")
    set_value(page, "schedule", "preset", "custom")
    expect(keys.nth(1)).to_have_text("MotionCFG ×7: 30–65%")
    assert page.evaluate(is_drawn, "tau")

    set_value(page, "schedule", "delay", 0)
    set_value(page, "clip", "type", "cogvideox")
    expect(keys.first).to_have_text("No CFG: 0–6%")
    set_value(page, "extract", "text", "a red vase")
    expect(keys).to_have_text(["CFG: 0–100%"])
    expect(plot).to_contain_text("no word to perturb")
    on_node(page, "perturbed", "node.mode = 4")
    expect(plot).to_contain_text("perturbed has no noise")


def guided_graph(page):
    """MotionCFG under two samplers, which share one run of four steps."""
    stage = {"steps": 4, "cfg": 1, "control_after_generate": "fixed"}
    nodes = {
        "model": ("UNETLoader", AWAY, {"unet_name": "miniature_wan.safetensors"}),
        "clip": ("Miniature_TextEncoder", AWAY, {}),
        "extract": ("MotionTokenExtract", AWAY, {"text": "a dog is running"}),
        "latent": ("EmptyHunyuanLatentVideo", AWAY, {"width": 64, "height": 64, "length": 5}),
        "motion": ("MotionCFG", (300, 150), {}),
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
        ("model", 0, "motion", "model"),
        ("latent", 0, "first", "latent_image"),
        ("first", 0, "second", "latent_image"),
        ("second", 0, "save", "samples"),
    ]
    for sampler in ("first", "second"):
        links += [("motion", 0, sampler, "model")]
        links += [("extract", 0, sampler, side) for side in ("positive", "negative")]
    build(page, nodes, links)
    return panel(page, "report")


def expect_placeholder(page):
    """An empty panel proves nothing until it has looked, which it does ten times a second."""
    text = panel(page, "report").locator(".mg-text")
    expect(text).to_be_visible()
    page.wait_for_timeout(300)
    expect(text).to_be_empty()


def test_a_report_follows_its_node_into_a_subgraph_and_through_a_reload(page, server):
    report = guided_graph(page)
    run(page, server)
    expect(report).to_contain_text("words: running")
    into_subgraph(page, "motion")
    run(page, server)
    open_subgraph(page)
    expect(report).to_contain_text("words: running")
    first, second = report.inner_text().strip().splitlines()
    assert re.match(r"KSamplerAdvanced #\d+: 1 of 3 steps guided", first)
    assert re.match(r"KSamplerAdvanced #\d+: 0 steps guided, because", second)

    # The editor saves its draft a moment after a change, and a reload opens that draft.
    subgraph = page.evaluate("[...app.rootGraph.subgraphs.keys()][0]")
    saved = "id => Object.values({...localStorage}).some(draft => draft.includes(id))"
    page.wait_for_function(saved, arg=subgraph)
    page.reload()
    page.wait_for_function("window.app?.rootGraph?.subgraphs.size")
    page.wait_for_selector("#splash-loader", state="detached")
    if page.evaluate("app.canvas.graph === app.rootGraph"):
        open_subgraph(page)
    expect(report).to_have_text(f"{first} {second}")


@pytest.mark.newest_editor
def test_a_report_stays_in_the_tab_that_ran_it(page, server):
    report = guided_graph(page)
    page.evaluate("app.graphToPrompt().then(made => window.saved = made)")
    openers = {
        "template": "app.loadGraphData(saved.workflow, true, true, 'template')",
        "api": "app.loadApiJson(saved.output, 'api')",
    }
    for name, opener in openers.items():
        # The second time, the editor reuses the tab.
        for _ in range(2):
            page.evaluate(opener)
            page.wait_for_function(
                "name => app.extensionManager.workflow.activeWorkflow.filename.startsWith(name)",
                arg=name,
            )
            on_node(page, "motion", "void app.canvas.centerOnNode(node)")
            expect_placeholder(page)
            run(page, server)
            expect(report).to_contain_text("steps guided")

    page.evaluate("void (window.ran = app.extensionManager.workflow.activeWorkflow)")
    page.evaluate("app.loadGraphData(app.graph.serialize(), true, true, 'copy')")
    expect_placeholder(page)
    page.evaluate("app.loadGraphData(ran.activeState, true, true, ran)")
    expect(report).to_contain_text("steps guided")


def test_a_report_is_marked_after_an_edit_and_cleared_by_a_run_without_it(page, server):
    report = guided_graph(page)
    set_value(page, "first", "control_after_generate", "increment")
    run(page, server)
    expect(report).to_contain_text("steps guided")
    expect(report).not_to_contain_text("Old")
    set_value(page, "extract", "text", "a cat is climbing")
    expect(report).to_contain_text(re.compile("words: running.*Old", re.DOTALL))
    set_value(page, "extract", "text", "a dog is running")
    expect(report).not_to_contain_text("Old")

    set_value(page, "extract", "words", "zebra")
    with pytest.raises(JobFailed):
        run(page, server)
    expect(report).to_have_text(re.compile(r"^The last run failed at \w+Extract #\d+\.\s*$"))
    set_value(page, "extract", "words", "")
    run(page, server)
    expect(report).to_contain_text("steps guided")
    on_node(page, "motion", "node.mode = 4")
    run(page, server)
    expect(report).to_have_text("")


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
