import itertools
import time

import pytest
import torch
from safetensors.torch import load_file

from motion_guidance.harness.server import JobFailed

LAYOUT = "dog: 0.05 0.5 0.3 0.4 -> 0.65 0.5 0.3 0.4"
MOTION_CFG = ("MotionCFG", {"noise_strength": 0.5, "omega": 6.0, "tau": 0.25})
# A last step beyond the run changes nothing, but keeps the server from reusing a sampler's result.
UNSEEN_STEPS = itertools.count(5000)


def box_guidance(method):
    return "SyntaxAttentionGuidance", {"method": method, "strength": 1.0, "boxes": ["boxes", 0]}


def graph(patch=None, steps=3, positive="positive", negative="negative"):
    size = {"width": 128, "height": 128, "length": 13}
    prompt = {"text": "a dog is running", "target": "motion", "words": "", "camera_words": True}
    sampling = {
        "model": ["patch" if patch else "model", 0],
        "positive": [positive, 0],
        "negative": [negative, 0],
        "latent_image": ["latent", 0],
        "add_noise": "enable",
        "noise_seed": 1,
        "steps": steps,
        "cfg": 3.0,
        "sampler_name": "euler",
        "scheduler": "simple",
        "start_at_step": 0,
        "end_at_step": next(UNSEEN_STEPS),
        "return_with_leftover_noise": "disable",
    }
    nodes = {
        "model": (
            "UNETLoader",
            {"unet_name": "miniature_wan.safetensors", "weight_dtype": "default"},
        ),
        "clip": ("Miniature_TextEncoder", {}),
        "positive": ("MotionGuidance_MotionTokenExtract", {"clip": ["clip", 0], **prompt}),
        "negative": ("CLIPTextEncode", {"clip": ["clip", 0], "text": ""}),
        "boxes": (
            "MotionGuidance_BoxPrior",
            {"conditioning": ["positive", 0], "layout": LAYOUT, **size},
        ),
        "latent": ("EmptyHunyuanLatentVideo", {**size, "batch_size": 1}),
        "sampler": ("KSamplerAdvanced", sampling),
        "save": ("SaveLatent", {"samples": ["sampler", 0], "filename_prefix": "run"}),
    }
    if patch:
        nodes["patch"] = f"MotionGuidance_{patch[0]}", {"model": ["model", 0], **patch[1]}
    return {name: {"class_type": kind, "inputs": inputs} for name, (kind, inputs) in nodes.items()}


def latent(server, graph):
    (saved,) = server.run(graph)["save"]["latents"]
    return load_file(server.folder / "output" / saved["filename"])["latent_tensor"]


@pytest.fixture(scope="module")
def stock(server):
    return latent(server, graph())


@pytest.mark.parametrize(
    "patch",
    [MOTION_CFG, *map(box_guidance, ("bias", "gradient", "paper"))],
    ids=["MotionCFG", "bias", "gradient", "paper"],
)
def test_on_off_on(server, stock, patch):
    logged = len(server.log())
    on, off, again = (latent(server, graph(used)) for used in (patch, None, patch))
    assert torch.equal(off, stock)
    assert torch.equal(on, again)
    assert on.isfinite().all()
    assert not torch.allclose(on, off, atol=1e-3)
    assert server.log()[logged:].count(" of 3 steps guided") == 2


@pytest.mark.parametrize("patch", [MOTION_CFG, box_guidance("bias")], ids=["MotionCFG", "bias"])
def test_a_bad_job_names_its_fault_and_the_next_is_unharmed(server, stock, patch):
    good = latent(server, graph(patch))
    with pytest.raises(JobFailed, match="positive and negative are not swapped"):
        server.run(graph(patch, positive="negative", negative="positive"))
    assert torch.equal(latent(server, graph(patch)), good)
    assert torch.equal(latent(server, graph()), stock)


def test_cancel_during_gradient_iterations_leaves_the_server_as_it_was(server, stock):
    logged, deadline = len(server.log()), time.monotonic() + 120
    job = server.queue(graph(box_guidance("paper"), steps=777))
    # The sampler's console bar appears just before the first step's ten iterations.
    while "0/777" not in server.log()[logged:] and time.monotonic() < deadline:
        time.sleep(0.02)
    time.sleep(0.2)
    server.interrupt()
    with pytest.raises(JobFailed, match="execution_interrupted"):
        server.wait(job)
    assert "0/777" in server.log()[logged:]
    assert torch.equal(latent(server, graph()), stock)
