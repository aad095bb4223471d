"""Which boxes a sampler uses, and what the node says of the rest."""

import pytest
import torch
from nodes import ConditioningConcat

from motion_guidance.host.graph.graph import Graph
from motion_guidance.host.graph.next_sampler import goes_on_with
from support.wan_runs import (
    METHODS,
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    plain,
    reports,
    two_stages,
    wan,
    with_picture,
)

CROSSING = "a dog runs to the left"


@pytest.fixture(autouse=True)
def logged(caplog):
    caplog.set_level("INFO", "motion_guidance")


def is_stock(guided, *inputs, model=None, **options):
    on, off = (ksample(m, *inputs, steps=1, **options) for m in (guided, model or wan()))
    return torch.equal(on, off)


@pytest.mark.parametrize("method", METHODS)
def test_with_nothing_to_plan_sampling_is_stock_and_says_why(clip, method, caplog):
    assert is_stock(box_guidance(wan(), method), marked(clip, "slowly, quietly"), plain(clip))
    assert "sampling is stock" in reports(caplog)[0]
    assert "nothing to plan" in reports(caplog)[0]


def test_an_empty_layout_is_not_planned_again(clip, caplog):
    assert is_stock(box_guidance(wan(), "bias", boxes=()), marked(clip, CROSSING), plain(clip))
    assert "Box Prior has none" in reports(caplog)[0]


def test_combined_prompts_are_not_planned(clip, caplog):
    positive = marked(clip, CROSSING) + marked(clip, "a cat jumps")
    assert is_stock(box_guidance(wan(), "bias"), positive, plain(clip))
    assert "Connect boxes for all" in reports(caplog)[0]


@pytest.mark.parametrize("method", ["bias", "paper"])
@pytest.mark.parametrize("by_box_prior", [False, True])
def test_a_plan_is_left_out_for_a_start_image(clip, method, by_box_prior, caplog):
    positive, model = marked(clip, CROSSING), wan("i2v")
    guided = box_guidance(model, method, boxes=boxes(positive, "") if by_box_prior else None)
    assert is_stock(guided, *with_picture("i2v", positive, plain(clip)), model=model)
    assert "start image" in reports(caplog)[0]


def test_a_plan_is_left_out_for_a_frame_that_the_latent_keeps(clip):
    # As Wan22ImageToVideoLatent gives it.
    latent, mask = torch.zeros(1, 48, 2, 4, 6), torch.ones(1, 1, 2, 4, 6)
    latent[:, :, 0], mask[:, :, 0] = 1, 0
    inputs = box_guidance(wan("5b"), "bias"), marked(clip, CROSSING), plain(clip), latent
    assert is_stock(*inputs, model=wan("5b"), noise_mask=mask)
    assert not is_stock(*inputs, model=wan("5b"))


def test_a_later_chunk_follows_a_pronoun(clip, caplog):
    layout = boxes(marked(clip, "a woman walks"), "woman: 0 0 0.5 1")
    ksample(box_guidance(wan(), "bias", boxes=layout), marked(clip, "She turns"), plain(clip))
    assert "words in boxes: She, turns" in reports(caplog)[0]


def test_both_parts_of_a_concatenated_prompt_get_their_boxes(clip, caplog):
    (positive,) = ConditioningConcat().concat(
        marked(clip, "a dog runs"), marked(clip, "a cat jumps")
    )

    def run(layout):
        model = box_guidance(wan(), "bias", boxes=boxes(positive, layout))
        return ksample(model, positive, plain(clip), steps=1)

    both = run("dog: 0 0 0.5 1\ncat: 0.5 0 0.5 1")
    assert "words in boxes: dog, runs, cat, jumps" in reports(caplog)[0]
    assert all(distance(both, run(one)) > 1e-5 for one in ("dog: 0 0 0.5 1", "cat: 0.5 0 0.5 1"))


@pytest.mark.parametrize(("switch", "is_cut_short"), [(1, True), (7, False)])
def test_a_first_sampler_that_stops_inside_the_window_says_so(clip, switch, is_cut_short, caplog):
    guided = box_guidance(wan(), "bias", boxes=boxes(marked(clip)))
    sigmas = torch.tensor([1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.05, 0])
    two_stages(guided, wan(), marked(clip), plain(clip), switch, sigmas=sigmas, cfg=1.0)
    assert ("next sampler's model" in reports(caplog)[0]) == is_cut_short


def node(kind, **sources):
    return {"class_type": kind, "inputs": {name: [source, 0] for name, source in sources.items()}}


@pytest.mark.parametrize("low", ["loader", "guided"])
def test_the_next_samplers_model_is_found_in_the_graph(low):
    models = {"loader": node("Loader"), "guided": node("Ours", model="loader")}
    first = {"first": node("KSampler", model="guided"), "free": node("Free", anything="first")}
    graphs = (
        {**first, "second": node("KSampler", model=low, latent_image="free")},
        {
            **first,
            "guider": node("CFGGuider", model=low),
            "second": node("Custom", guider="guider", latent_image="first"),
        },
        {"first": node("MoE", model_high_noise="guided", model_low_noise=low)},
    )
    for graph in graphs:
        assert goes_on_with("Ours", Graph(models | graph), "first") == (low == "guided")
