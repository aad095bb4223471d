"""How long each node's own work takes, on a usual input and on ten times that input."""

import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import comfy.sd
import torch
import torch.nn.functional as F
from einops import repeat

from ..harness.pinned_host import ROOT
from ..layout.formats.text import write_layout
from ..miniature.text_encoder import load_clip
from ..nodes.extension import NODES
from .editor import layout_of, prompt_of

WIDTH, HEIGHT, FRAMES = 832, 480, 81
SHORT_SECONDS = 1.0


def execute(name: str, *inputs: Any) -> Any:
    (node,) = (node for node in NODES if node.__name__ == name)
    return node.execute(*inputs).args[0]


def timed(work: Callable[[], object]) -> float:
    """Short work runs again, so that imports and caches are out of the figure."""
    for _ in range(2):
        start = time.perf_counter()
        work()
        if (seconds := time.perf_counter() - start) > SHORT_SECONDS:
            break
    return seconds


def sliding_picture(frames: int) -> torch.Tensor:
    coarse = torch.rand(1, 3, 30, 100, generator=torch.Generator().manual_seed(0))
    wide = F.interpolate(coarse, (HEIGHT, WIDTH + 2 * frames), mode="bilinear")[0]
    return wide.unfold(2, WIDTH, 2)[:, :, :frames].permute(2, 1, 3, 0)


def times(clip: Any, model: Any, scale: int) -> dict[str, float]:
    """`scale` multiplies the prompt's length, the frames and the steps."""
    text, frames, size = prompt_of(scale), FRAMES * scale, (WIDTH, HEIGHT)
    marked = execute("MotionTokenExtract", clip, text)
    layout = write_layout(layout_of(1)[:1])
    points = [{"x": 100 + 600 * i / frames, "y": 200 + 50 * (i % 7)} for i in range(frames)]
    path = repeat(torch.tensor([[*point.values()] for point in points]), "f xy -> f 8 xy")
    mask = torch.zeros(frames, HEIGHT, WIDTH)
    mask[:, 100:200, 100:300] = 1
    video = sliding_picture(frames)
    latent = {"samples": torch.ones(1, 16, 4 * scale, 16, 16)}
    perturbed = execute("PerturbedConditioning", marked, 0.1)
    sigmas = torch.linspace(1, 0, 30 * scale + 1)
    detections = [[{**point, "width": 90, "height": 90}] for point in points]
    inputs: dict[str, tuple[Any, ...]] = {
        "MotionTokenExtract": (clip, text),
        "PerturbedConditioning": (marked, 0.1),
        "PiecewiseSchedule": (0.1, 6.0, 0.0, "positive", "custom", sigmas),
        "MotionCFG": (model, 0.1, 6.0, 0.1),
        "MotionCFGGuider": (model, marked, marked, perturbed, 6.0),
        "BoxPrior": (marked, layout, *size, frames),
        "SyntaxAttentionGuidance": (model, "bias", 1.0),
        "AttentionMaps": (model, marked, latent, "dog#1"),
        "CompareMotion": ([video], ["a"], ["b"], [video]),
        "MotionSweep": ("0, 0.5, 1, 2",),
        "MotionWords": (clip,),
        "BoxesFromMask": (mask, "dog", True),
        "BoxesFromBoundingBox": (detections, "dog", *size, 1, True),
        "BoxesFromTracks": ({"track_path": path}, "dog", *size, 0.2, 0.2, False),
        "BoxesFromSpline": (json.dumps(points), "dog", *size, 0.2, 0.2),
        "LanguageModelQuestion": (text, "words"),
        "LanguageModelReply": (text,),
    }
    return {name: timed(partial(execute, name, *given)) for name, given in inputs.items()}


@torch.inference_mode()
def main() -> None:
    model = comfy.sd.load_diffusion_model(str(ROOT / "miniature/miniature_wan.safetensors"))
    clip = load_clip()
    usual, large = (times(clip, model, scale) for scale in (1, 10))
    print("| Node | Usual | Ten times |\n|---|---|---|")
    for name in usual:
        print(f"| {name} | {1000 * usual[name]:.1f} ms | {1000 * large[name]:.1f} ms |")
