import pytest
import torch
from comfy_extras import nodes_custom_sampler
from comfy_extras.nodes_easycache import EasyCacheNode, LazyCacheNode

from support.wan_runs import (
    batch_sizes,
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    motion_cfg,
    plain,
    wan,
    watched,
)


def patch(clip, name):
    if name == "motion":
        return lambda model: motion_cfg(model, tau=0.3)
    return lambda model: box_guidance(model, name, boxes=boxes(marked(clip)))


def both_orders(ours, theirs):
    return ours(theirs(wan())), theirs(ours(wan()))


def cache(node, threshold):
    return lambda model: node.execute(model, threshold, 0.0, 1.0, False).args[0]


@pytest.mark.parametrize("node", [EasyCacheNode, LazyCacheNode])
@pytest.mark.parametrize("name", ["motion", "bias", "paper"])
def test_a_cache_that_should_skip_nothing_changes_nothing(clip, name, node):
    ours, conds = patch(clip, name), (marked(clip), plain(clip))
    sigmas = torch.tensor([1, 0.95, 0.3, 0.25, 0.2, 0.15, 0.1, 0])
    expected = ksample(ours(wan()), *conds, sigmas=sigmas)
    for model in both_orders(ours, cache(node, 1e-9)):
        assert torch.equal(ksample(model, *conds, sigmas=sigmas), expected)


@pytest.mark.parametrize("node", [EasyCacheNode, LazyCacheNode])
def test_an_eager_cache_skips_steps_only_after_the_window(clip, node):
    for patched in both_orders(patch(clip, "motion"), cache(node, 3.0)):
        model, calls = watched(patched)
        ksample(model, marked(clip), plain(clip), steps=10, cfg=1.0)
        assert batch_sizes(calls)[:4] == [2, 2, 2, 1]
        assert len(calls) < 10


@pytest.mark.new_host("there is no CFG Override")
@pytest.mark.parametrize("name", ["motion", "bias", "gradient"])
def test_cfg_override_replaces_only_the_ordinary_scale(clip, name):
    def override(model):
        return nodes_custom_sampler.CFGOverride.execute(model, 2.0, 0.0, 1.0).args[0]

    ours, conds = patch(clip, name), (marked(clip), plain(clip))
    expected = ksample(ours(wan()), *conds, cfg=2.0)
    assert distance(ksample(ours(wan()), *conds, cfg=5.0), expected) > 1e-3
    for model in both_orders(ours, override):
        assert torch.equal(ksample(model, *conds, cfg=5.0), expected)
