"""Which node a report lands on, when the host reuses results under other ids."""

import copy
from contextlib import suppress
from types import SimpleNamespace

import pytest
import requests
from comfy_execution.graph import DynamicPrompt
from comfy_execution.progress import reset_progress_state
from comfy_execution.utils import CurrentNodeContext
from execution import PromptQueue
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.harness.server import JobFailed
from motion_guidance.host.editor import reports
from motion_guidance.host.editor.jobs import Job
from motion_guidance.host.editor.routes import PREFIX


def node(class_type, **inputs):
    return {"class_type": class_type, "inputs": inputs}


def stage(model, latent, first, last):
    return node(
        "KSamplerAdvanced",
        model=[model, 0],
        positive=["prompt", 0],
        negative=["prompt", 0],
        latent_image=[latent, 0],
        add_noise="disable" if first else "enable",
        noise_seed=0,
        steps=4,
        cfg=1.0,
        sampler_name="euler",
        scheduler="simple",
        start_at_step=first,
        end_at_step=last,
        return_with_leftover_noise="enable",
    )


@pytest.fixture
def graph():
    """Two equal MotionCFG nodes, one for each half of a run, and a third that is left unwired."""
    motion = node(
        "MotionGuidance_MotionCFG", model=["model", 0], noise_strength=0.1, omega=6.0, tau=0.1
    )
    words = {"text": "a dog is running", "target": "motion", "words": "", "camera_words": True}
    return {
        "model": node("UNETLoader", unet_name="miniature_wan.safetensors", weight_dtype="default"),
        "clip": node("Miniature_TextEncoder"),
        "prompt": node("MotionGuidance_MotionTokenExtract", clip=["clip", 0], **words),
        "latent": node("EmptyHunyuanLatentVideo", width=64, height=64, length=5, batch_size=1),
        **{name: copy.deepcopy(motion) for name in ("high", "low", "spare")},
        "first": stage("high", "latent", 0, 3),
        "second": stage("low", "first", 3, 4),
        "save": node("SaveLatent", samples=["second", 0], filename_prefix="reports"),
    }


def renamed(graph, prefix):
    def wire(value):
        return [prefix + value[0], value[1]] if isinstance(value, list) else value

    return {
        prefix + name: node(made["class_type"], **{k: wire(v) for k, v in made["inputs"].items()})
        for name, made in graph.items()
    }


def ended(server, graph):
    job = server.queue(graph)
    with suppress(JobFailed):
        server.wait(job)
    asked = {"jobs": ["forgotten", job]}
    answer = requests.post(f"{server.url}{PREFIX}/latest_runs", json=asked, timeout=60).json()
    assert (answer["running"], answer["unfinished"]) == (None, [])
    return answer["ended"]


def test_equal_nodes_each_get_their_own_sampler_under_any_id(server, graph):
    for prefix in ("", "9:"):
        sampled = server.log().count("steps guided")
        found = ended(server, renamed(graph, prefix))["reports"]
        assert set(found) == {prefix + name for name in ("prompt", "high", "low")}
        assert found[f"{prefix}prompt"]["prompt"] == "a dog is running"
        high, low = (found[prefix + name]["text"].splitlines() for name in ("high", "low"))
        assert [line.split(": ")[0] for line in high + low] == [
            f"KSamplerAdvanced #{prefix}{name}" for name in ("first", "second")
        ]
        assert "1 of 3 steps guided" in high[0]
    assert server.log().count("steps guided") == sampled, "New ids must not cost a new run."


def test_a_failed_run_has_no_report_from_beyond_its_failure(server, graph):
    ended(server, graph)
    graph["prompt"]["inputs"]["words"] = "zebra"
    run = ended(server, graph)
    assert run["failure"]["node"] == "prompt"
    assert "zebra" in run["failure"]["message"]
    assert set(run["reports"]) == {"prompt"}


def test_a_list_gives_a_line_for_each_of_its_runs(server, graph):
    graph["amounts"] = node("MotionGuidance_MotionSweep", amounts="0, 1")
    graph["high"] = node(
        "MotionGuidance_MotionAmount", model=["model", 0], amount=["amounts", 0], camera="free"
    )
    off, on = ended(server, graph)["reports"]["high"]["text"].splitlines()
    assert off.startswith("run 1: off")
    assert on.startswith("run 2, KSamplerAdvanced #first: ") and "guided" in on


def test_what_is_kept_is_bounded_and_spares_what_each_job_still_uses(monkeypatch):
    server = SimpleNamespace(client_id=None, queue_updated=lambda: None)
    server.prompt_queue = queue = PromptQueue(server)
    monkeypatch.setattr(reports, "running_server", lambda: server)
    for seed in range(reports.KEPT + 10):
        graph = {
            "cached": node("Patch"),
            "sampler": node("Sampler", seed=seed, model=["cached", 0]),
        }
        queue.put(item := (seed, str(seed), graph, {}, ["sampler"]))
        _, number = queue.get()
        reset_progress_state(str(seed), DynamicPrompt(graph))
        if seed == 0:
            with CurrentNodeContext("0", "cached"):
                reports.show_on_node("once")
                show = reports.report_here()
        with CurrentNodeContext(str(seed), "sampler"):
            for _ in range(reports.MOST_LINES + 1):
                show("again")
        queue.task_done(number, {}, None)
    assert len(reports._said) == reports.KEPT
    said = reports.said_in(Job(item))
    assert [len(said[name].lines) for name in graph] == [1, reports.MOST_LINES]


@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=1, max_size=8))
def test_signatures_ignore_ids_and_survive_cycles(wires):
    graph = {
        str(at): node("Node", **{f"in{slot}": [str(to), 0] for slot, to in enumerate(sources)})
        for at, sources in enumerate(wires)
    }
    jobs = (Job((0, "job", renamed(graph, prefix), {}, [f"{prefix}0"])) for prefix in ("a", "b"))
    assert len({tuple(job.signatures.values()) for job in jobs}) == 1
