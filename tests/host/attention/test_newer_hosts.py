"""What hosts after 0.30 do, as read in their source and imitated here."""

import weakref
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import torch
from comfy.ldm.modules import attention
from torch.utils._python_dispatch import TorchDispatchMode

from motion_guidance.benchmarks.guided_scene import LAYOUT
from motion_guidance.benchmarks.meter import storages
from motion_guidance.harness.random_families import TINY
from motion_guidance.host.attention.survey import survey
from support.family_runs import model_of, prompts, sampled
from support.wan_runs import box_guidance, distance

H3 = "MiniMax H3"


def biased(model):
    return sampled(H3, box_guidance(model, "bias", boxes=LAYOUT), steps=1)


@torch.inference_mode()
def surveyed(model):
    return survey(model, prompts(H3)[0], TINY[H3].latent(), LAYOUT, [0.9], range(3), ())


class Allocations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.made, self.outlived = None, []

    def enter(self, *_):
        self.made = []

    def leave(self, _, __, output):
        kept = output.untyped_storage()
        self.outlived.append(sum(ref() not in (None, kept) for ref in self.made))
        self.made = None

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        if self.made is not None:
            fresh = storages(result).keys() - storages((args, kwargs)).keys()
            self.made += [weakref.ref(storages(result)[key].untyped_storage()) for key in fresh]
        return result


@pytest.mark.parametrize("work", [biased, surveyed])
def test_nothing_that_is_made_inside_a_block_outlives_it(work):
    model = model_of(H3)
    with ExitStack() as stack:
        allocations = stack.enter_context(Allocations())
        for block in model.model.diffusion_model.blocks:
            stack.enter_context(block.register_forward_pre_hook(allocations.enter))
            stack.enter_context(block.register_forward_hook(allocations.leave))
        work(model)
    assert set(allocations.outlived) == {0}


def test_the_allocation_graph_is_off_in_our_own_passes_only(monkeypatch):
    model, states = model_of(H3), []
    import comfy.model_prefetch as prefetch

    monkeypatch.setattr(prefetch, "malloc_graph_enabled", lambda _: True, raising=False)
    with model.model.diffusion_model.blocks[0].register_forward_pre_hook(
        lambda *_: states.append(prefetch.malloc_graph_enabled("cuda"))
    ):
        surveyed(model)
        biased(model)
    assert states == [False, True, True]


def test_the_kernel_that_a_checkpoint_names_is_kept(monkeypatch):
    def named(*args, **kwargs):
        calls.append(1)
        return attention.attention_pytorch(*args, **kwargs)

    model, calls = model_of(H3), []
    expected, layer = biased(model), model.model.diffusion_model.blocks[0].attn
    monkeypatch.setattr(layer, "comfy_attention", SimpleNamespace(function=named), raising=False)
    assert distance(biased(model), expected) < 1e-6
    assert calls == [1]


def test_a_block_that_is_handed_another_attention_is_not_passed_over(monkeypatch):
    model = model_of(H3)
    monkeypatch.setattr(model.model.diffusion_model.blocks[1], "forward", lambda x, *_, **__: x)
    with pytest.raises(RuntimeError, match=r"without its own attention.*sparse attention"):
        biased(model)
