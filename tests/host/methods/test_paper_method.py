import re

import comfy.model_management
import comfy.utils
import pytest
import torch
from comfy.ldm.wan.model import WanModel

from motion_guidance.guidance.box_methods import paper_updates
from motion_guidance.guidance.schedule import level_by_count, window
from motion_guidance.harness.random_wan import TINY, random_weights
from support.paper_equations import spatial, syntactic
from support.wan_runs import (
    SHAPE,
    box_guidance,
    boxes,
    distance,
    ksample,
    marked,
    plain,
    reports,
    rows_of,
    sigmas_of,
    start_noise,
    velocity,
    wan,
)

TEXT = "one dog runs and two cats jump"
LAYOUT = "dog: 0 0 0.5 1\ncats: 0.75 0 0.25 0.5"
MASKS = torch.zeros(2, 2, 3, 4)
MASKS[0, :, :, :2] = 1
MASKS[1, :, :2, 3] = torch.tensor([1, 0.5])


class PlainWan:
    """The same weights in plain torch layers, with maps taken over all 512 rows of the text."""

    def __init__(self, clip):
        self.network = WanModel(**TINY | {"num_layers": 2}, operations=torch.nn)
        self.network.load_state_dict(random_weights(num_layers=2))
        self.text = marked(clip, TEXT)[0][0].clone()
        self.rows = [rows_of(clip, word, TEXT) for word in TEXT.split()]
        self.seen = []
        for block in self.network.blocks:
            for norm in (block.cross_attn.norm_q, block.cross_attn.norm_k):
                norm.register_forward_hook(lambda _, __, out: self.seen.append(out))

    def gradient(self, z, sigma, loss):
        z, self.seen = z.clone().requires_grad_(), []
        self.network(z, 1000 * sigma[None], self.text, transformer_options={})
        heads = [part[0].unflatten(-1, (2, 32)).transpose(0, 1) for part in self.seen]
        q, k = torch.cat(heads[::2]), torch.cat(heads[1::2])
        attention = (q @ k.mT / 32**0.5).softmax(-1).mean(0).double()
        maps = [attention[:, rows].sum(-1).view(2, 3, 4) for rows in self.rows]
        return torch.autograd.grad(loss(maps), z)[0]


def by_hand(clip, steps, mask=1.0):
    model, sigmas, z = PlainWan(clip), sigmas_of(wan(), steps), start_noise()
    words = {1: MASKS[0], 2: MASKS[0], 5: MASKS[1], 6: MASKS[1]}
    box = [(30, lambda A: spatial(A, words))] * 10
    syntax = [(20, lambda A: syntactic(A, [(1, 2), (5, 6)]))]
    for step, sigma in enumerate(sigmas[:-1]):
        # With an empty latent, the host shows the model scaled noise where the mask keeps it.
        kept = (1 - mask) * sigma * start_noise()
        for weight, loss in box if step < steps / 10 else syntax if step < steps / 2 else []:
            z = z - weight * mask * model.gradient(mask * z + kept, sigma, loss)
        seen = mask * z + kept
        denoised = mask * (seen - sigma * velocity(wan(), seen, sigma, model.text))
        z = z + (sigmas[step + 1] - sigma) * (z - denoised) / sigma
    return wan().model.process_latent_out(z)


def paper(clip, **inputs):
    layout = boxes(marked(clip, TEXT), LAYOUT)
    return box_guidance(wan(), "paper", boxes=layout, first_block=0, last_block=1, **inputs)


def run(clip, model, **options):
    return ksample(model, marked(clip, TEXT), plain(clip), cfg=1.0, **options)


def test_the_schedule_is_appendix_a_1():
    levels = torch.linspace(1, 0, 51).tolist()
    updates = paper_updates(lambda *shares: window(levels, level_by_count(levels), *shares, True))
    found = [[update.constraint for update in updates.get(step, [])] for step in range(50)]
    assert found == [["box"] * 10] * 5 + [["syntax"]] * 20 + [[]] * 25


@pytest.mark.parametrize("masked", [False, True])
def test_the_method_is_the_papers_loop(clip, monkeypatch, masked):
    mask = torch.tensor([0, 0, 0.5, 0.5, 1, 1, 1, 1]).expand(1, 1, *SHAPE[2:])
    options = {"steps": 6, "noise_mask": mask} if masked else {"steps": 12}
    result, stock = run(clip, paper(clip), **options), run(clip, wan(), **options)
    # The host's switch to a rotary embedding that has a backward pass.
    monkeypatch.setattr(comfy.model_management, "in_training", True, raising=False)
    expected = by_hand(clip, options["steps"], mask if masked else 1.0)
    assert distance(expected, stock) > 1e-2
    assert (result - expected).norm() < 1e-2 * (expected - stock).norm()


def test_a_run_shows_its_progress_and_how_far_it_moved(clip, caplog, monkeypatch):
    shown = []
    monkeypatch.setattr(comfy.utils, "PROGRESS_BAR_HOOK", lambda *args, **_: shown.append(args[:2]))
    caplog.set_level("INFO", "motion_guidance")
    run(clip, paper(clip))
    (report,) = reports(caplog)
    assert shown[-1] == (11, 11)
    assert "2 of 4 steps guided" in report
    assert "words in boxes: dog, runs, cats, jump" in report
    assert float(re.search(r"11 iterations moved the latent by (\S+)", report)[1]) > 0
    before, after = re.search(r"box loss (\S+) to ([^;]+)", report).groups()
    assert float(after) < float(before)


@pytest.mark.parametrize(("constraints", "iterations"), [("boxes", 10), ("syntax", 1)])
def test_either_constraint_can_run_alone(clip, caplog, constraints, iterations):
    caplog.set_level("INFO", "motion_guidance")
    result = run(clip, paper(clip, constraints=constraints))
    assert f" {iterations} iterations" in reports(caplog)[0]
    assert distance(result, run(clip, wan())) > 1e-4


def test_cancel_stops_between_iterations_and_leaves_nothing_behind(clip):
    before, passes = run(clip, wan()), []

    def cancel_in_the_third(*_):
        passes.append(None)
        if len(passes) == 3:
            comfy.model_management.interrupt_current_processing()

    hook = wan().model.diffusion_model.patch_embedding.register_forward_hook(cancel_in_the_third)
    with hook, pytest.raises(comfy.model_management.InterruptProcessingException):
        run(clip, paper(clip))
    assert len(passes) == 3
    assert not getattr(comfy.model_management, "in_training", False)
    assert not any("forward" in vars(module) for module in wan().model.modules())
    assert torch.equal(run(clip, wan()), before)
