"""Dragging, actions in order and split graphs on the distilled miniature, through the server."""

import numpy as np
import pytest

from motion_guidance.benchmarks.box_tables import BEST_RELAY, BEST_TIME_TO_MOVE
from motion_guidance.harness.server import JobFailed
from motion_guidance.layout.formats.text import write_layout
from motion_guidance.miniature.jobs import Setup, scores_of
from motion_guidance.miniature.scenes import scene
from motion_guidance.miniature.trials import trial

FROM_A_PICTURE = Setup("boxes", model="first_4step", start="picture")


def scores(server, setup, kind, seeds):
    scenes = [scene(kind, seed) for seed in seeds]
    return [scores_of(server, server.run(setup.graph(s, s.seed)), s, True)[0] for s in scenes]


def test_a_thing_in_the_picture_follows_a_path_that_its_verb_does_not_suggest(server):
    clips = scores(server, FROM_A_PICTURE, "contrary", range(4))
    assert np.mean([clip["end error"] for clip in clips]) < 0.5
    assert all(clip["single"] for clip in clips)


def test_from_a_start_box_the_actions_happen_in_order(server):
    setup = FROM_A_PICTURE.having(boxes={"layout": lambda s: write_layout(s.start_boxes)})
    assert all(clip["order"] for clip in scores(server, setup, "sequence2", range(3)))


def chunks(layout, *later):
    """A graph with one more sampler for each later prompt, all on one model and its boxes."""
    setup = Setup("boxes", model="first_4step").having(
        prompt={"text": "a woman walks"}, boxes={"layout": layout}, sampler={"steps": 1}
    )
    graph, before = setup.graph(scene("free", 0), 0), "sampler"
    for text in later:
        prompt, sampler = graph["prompt"], graph[before]
        graph[text] = {**prompt, "inputs": {**prompt["inputs"], "text": text}}
        inputs = {**sampler["inputs"], "positive": [text, 0], "latent_image": [before, 0]}
        graph[before := f"sampler of {text}"] = {**sampler, "inputs": inputs}
    graph["save"]["inputs"]["samples"] = [before, 0]
    return graph


def test_a_chunk_follows_a_pronoun_or_leaves_out_a_box_that_it_does_not_name(server):
    logged = len(server.log())
    server.run(chunks("woman: 0 0 0.5 1\nbird: 0.5 0 0.5 1", "She turns", "A bird lands"))
    log = server.log()[logged:]
    assert "words in boxes: She, turns" in log
    assert log.count("does not name them: bird") == 2
    assert log.count("does not name them: woman") == 1


def test_a_name_that_no_chunk_has_fails_before_any_sampling(server):
    logged = len(server.log())
    with pytest.raises(JobFailed, match="'wmoan', which is not in the prompt"):
        server.run(chunks("wmoan: 0 0 0.5 1", "She turns"))
    assert "steps guided" not in server.log()[logged:]


@pytest.mark.parametrize("low_noise_model", ["shift", "box_guidance"])
def test_boxes_on_the_high_noise_model_alone_name_what_is_left(server, low_noise_model):
    graph = FROM_A_PICTURE.graph(scene("tight", 0), seed=len(low_noise_model))
    given = graph["sampler"]["inputs"]
    given["noise_seed"] = given.pop("seed")
    del given["denoise"]
    stages = {
        "high": ("enable", 0, 2, "enable", {}),
        "sampler": ("disable", 2, 4, "disable", {"model": [low_noise_model, 0]}),
    }
    names = ("add_noise", "start_at_step", "end_at_step", "return_with_leftover_noise")
    for node, (*settings, more) in stages.items():
        inputs = given | dict(zip(names, settings, strict=True)) | more
        graph[node] = {"class_type": "KSamplerAdvanced", "inputs": inputs}
    graph["sampler"]["inputs"]["latent_image"] = ["high", 0]
    logged = len(server.log())
    server.run(graph)
    assert ("stops at noise level 0.833" in server.log()[logged:]) == (low_noise_model == "shift")


@pytest.mark.parametrize(
    ("rival", "kind"), [(BEST_TIME_TO_MOVE, "contrary"), (BEST_RELAY, "sequence2")]
)
def test_the_rivals_do_their_jobs(rival, kind):
    plain, guided = (
        trial("first_4step", kind, range(2), method, "picture")
        for method in (lambda run: run, *rival.values())
    )
    score, sign = ("end error", -1) if kind == "contrary" else ("order", 1)
    assert sign * sum(b[score] - a[score] for a, b in zip(plain, guided, strict=True)) > 0
