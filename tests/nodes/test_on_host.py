import pytest
import torch

from motion_guidance.benchmarks.endurance import job
from motion_guidance.guidance.schedule import Schedule
from motion_guidance.host.methods.box_guidance import BoxGuidance, with_box_guidance
from motion_guidance.host.methods.motion_cfg import Recipe, with_motion_cfg
from motion_guidance.miniature.jobs import latents_of
from motion_guidance.nodes.extension import NODES
from motion_guidance.nodes.motion.perturbed_conditioning import PerturbedConditioning
from support.wan_runs import ksample, marked, motion_cfg, plain, reports, wan


def test_the_server_registers_every_node(server):
    schemas = server.get("/object_info")
    assert {node.define_schema().node_id for node in NODES} <= schemas.keys()
    _, options = schemas["MotionGuidance_PiecewiseSchedule"]["input"]["optional"]["anchor"]
    assert options["advanced"]


def bypassed(graph, kind, schemas):
    """As the editor does: an output takes the first input of its type, or its wire is dropped."""
    (name,) = (name for name, node in graph.items() if node["class_type"] == kind)
    inputs, schema = graph.pop(name)["inputs"], schemas[kind]
    sockets = {**schema["input"]["required"], **schema["input"].get("optional", {})}
    sources = {sockets[socket][0]: inputs[socket] for socket in reversed(inputs)}
    for node in graph.values():
        for socket, wire in list(node["inputs"].items()):
            if isinstance(wire, list) and wire[0] == name:
                del node["inputs"][socket]
                if source := sources.get(schema["output"][wire[1]]):
                    node["inputs"][socket] = source
    return graph


@pytest.mark.parametrize(
    ("workflow", "node", "is_stock"),
    [
        ("motion_cfg", "PerturbedConditioning", True),
        ("motion_cfg", "MotionCFGGuider", True),
        ("motion_cfg", "PiecewiseSchedule", False),
        ("boxes", "SyntaxAttentionGuidance", True),
        ("boxes", "BoxPrior", False),
    ],
)
def test_a_bypassed_node_leaves_a_graph_that_runs(server, workflow, node, is_stock):
    stock, graph = (
        job(name, "bias", len(node), "a dog runs", "euler") for name in ("plain", workflow)
    )
    expected = latents_of(server, server.run(stock))
    graph = bypassed(graph, f"MotionGuidance_{node}", server.get("/object_info"))
    graph["save"]["inputs"]["filename_prefix"] = "bypassed"
    assert torch.equal(latents_of(server, server.run(graph)), expected) == is_stock


@pytest.mark.parametrize(("strength", "is_flagged"), [(0.99, False), (1.0, True), (3.0, True)])
def test_a_noise_strength_in_the_papers_failure_range_is_flagged(
    clip, caplog, strength, is_flagged
):
    caplog.set_level("INFO", "motion_guidance")
    shown = []
    with_motion_cfg(wan(), Recipe(strength), Schedule(), "paper", shown.append)
    ksample(motion_cfg(wan(), strength), marked(clip), plain(clip), steps=1)
    on_perturbed = PerturbedConditioning.execute(marked(clip), strength).ui.as_dict()["text"]
    for texts in (shown, reports(caplog), on_perturbed):
        assert ("clips break down" in "".join(texts)) == is_flagged


def test_box_guidance_at_zero_replaces_its_last_report():
    shown = []
    with_box_guidance(wan(), BoxGuidance("bias", 0.0), shown.append)
    assert shown == ["off, so sampling is stock"]
