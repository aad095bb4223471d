"""The steps after the window: the positive alone if asked for, and no waiting for the device."""

import pytest
import torch
from comfy_extras.nodes_apg import APG
from comfy_extras.nodes_easycache import EasyCacheNode, LazyCacheNode
from torch.overrides import TorchFunctionMode

from support.wan_runs import (
    batch_sizes,
    distance,
    guider,
    ksample,
    marked,
    perturbed,
    plain,
    start_noise,
    two_stages,
    wan,
    watched,
)


def patched(clip, model, **schedule):
    positive = marked(clip)
    return guider(model, positive, plain(clip), perturbed(positive), tau=0.2, **schedule)[1]


def test_late_steps_evaluate_the_positive_alone(clip, caplog):
    caplog.set_level("INFO", "motion_guidance")
    model, calls = watched(patched(clip, wan(), cfg_until=0.4))
    ksample(model, marked(clip), plain(clip), steps=10)
    assert batch_sizes(calls) == [2] * 4 + [1] * 6
    assert "the last 6 without CFG" in caplog.text


@pytest.mark.parametrize("switch", [2, 6])
def test_a_split_run_has_the_same_late_steps(clip, switch):
    model, conds = patched(clip, wan(), cfg_until=0.5), (marked(clip), plain(clip))
    assert (
        distance(two_stages(model, model, *conds, switch), ksample(model, *conds, steps=8)) < 1e-5
    )


@pytest.mark.parametrize("node", [EasyCacheNode, LazyCacheNode])
def test_a_cache_still_skips_late_steps(clip, node):
    cached = node.execute(wan(), 3.0, 0.0, 1.0, False).args[0]
    model, calls = watched(patched(clip, cached, cfg_until=0.3))
    ksample(model, marked(clip), plain(clip), steps=10)
    assert batch_sizes(calls)[:4] == [2, 2, 2, 1]
    assert len(calls) < 10


def test_apg_leaves_the_steps_without_cfg_alone(clip):
    def late_stage(model):
        options = {"steps": 10, "start_step": 5, "latent": start_noise()}
        return ksample(patched(clip, model, cfg_until=0.4), marked(clip), plain(clip), **options)

    assert torch.equal(late_stage(APG.execute(wan(), 1.0, 0.0, 0.0).args[0]), late_stage(wan()))


class Reads(TorchFunctionMode):
    """Counts the calls that would wait for a GPU, because they give Python a tensor's value."""

    WAITING = frozenset({"item", "tolist", "__float__", "__int__", "__bool__", "equal", "cpu"})
    count = 0

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.count += func.__name__ in self.WAITING
        return func(*args, **kwargs or {})


def test_steps_after_the_window_read_no_more_tensors_than_stock(clip):
    def reads_a_step(model):
        counts = []
        with Reads() as reads:
            note = lambda *_: counts.append(reads.count)  # noqa: E731
            ksample(model, marked(clip), plain(clip), steps=10, callback=note)
        return torch.tensor(counts).diff()

    extra = reads_a_step(patched(clip, wan())) - reads_a_step(wan())
    assert extra.tolist() == [1, 1] + [0] * 7
