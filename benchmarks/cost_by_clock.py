"""Time whole sampler runs of each method in turn, on the miniature and on a mid-size random Wan."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import comfy.model_management
import comfy.sd
import torch
from comfy.patcher_extension import WrappersMP
from torch import Tensor

from ..guidance.schedule import Schedule
from ..harness.pinned_host import ROOT
from ..harness.random_wan import load, random_weights
from ..harness.sampling import sample, shifted
from ..host.attention.map_pass import MapPass
from ..host.methods import box_guidance
from ..host.methods.box_guidance import BoxGuidance, with_box_guidance
from ..host.methods.motion_amount import MotionAmount, with_motion_amount
from ..host.methods.motion_cfg import Recipe, Variant, with_motion_cfg
from ..host.scoped import replaced
from ..host.text.encoding import encode
from ..host.text.marked_prompt import Conditioning
from ..host.text.word_choice import WordChoice
from ..layout.model import Layout
from ..miniature.scenes import scene
from ..miniature.text_encoder import load_clip
from ..miniature.world import FIRST
from .guided_scene import LAYOUT, random_prompt
from .straightforward import StraightforwardPass

SHIFT = 5.0
MOTION: dict[str, tuple[Schedule, Variant]] = {
    "MotionCFG": (Schedule(), "paper"),
    "projected": (Schedule(), "projected"),
    "cfg_until 0.4": (Schedule(cfg_until=0.4), "paper"),
}


@dataclass(frozen=True)
class Case:
    """A model and what it samples."""

    model: Any
    prompt: tuple[Conditioning, Conditioning]
    layout: Layout
    shape: tuple[int, ...]


def now() -> float:
    """On the CPU, this process's own time, which other work on the machine disturbs less."""
    device = comfy.model_management.get_torch_device()
    if device.type == "cpu":
        return time.process_time()
    # Reading a value waits for all the work before it, on any device.
    torch.zeros(1, device=device).item()
    return time.perf_counter()


@dataclass
class Timer:
    """Adds up the time and the calls of the functions that it wraps."""

    seconds: float = 0.0
    calls: int = 0

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*args: Any, **kwargs: Any) -> Any:
            start = now()
            result = function(*args, **kwargs)
            self.seconds += now() - start
            self.calls += 1
            return result

        return timed


def patched(case: Case, method: str) -> Any:
    model = shifted(case.model, SHIFT)
    if method == "stock":
        return model
    if method == "Motion Amount":
        return with_motion_amount(model, MotionAmount(1.0), lambda _: None)
    if method in MOTION:
        return with_motion_cfg(model, Recipe(0.1), *MOTION[method], lambda _: None)
    named: Any = "gradient" if method == "straightforward" else method
    return with_box_guidance(model, BoxGuidance(named, layout=case.layout), lambda _: None)


def timed_run(case: Case, method: str, steps: int) -> tuple[float, int, float]:
    """Its seconds, its gradient iterations, and its seconds outside the host's predictions."""
    whole, predictions, iterations = Timer(), Timer(), Timer()
    base: Any = StraightforwardPass if method == "straightforward" else MapPass
    counted = type("Counted", (base,), {"gradient": iterations.around(base.gradient)})
    model = patched(case, method)

    def timing(executor: Any, *args: Any, **kwargs: Any) -> Tensor:
        return predictions.around(executor)(*args, **kwargs)

    model.add_wrapper(WrappersMP.CALC_COND_BATCH, timing)
    with replaced(box_guidance, MapPass=counted):
        whole.around(sample)(model, *case.prompt, torch.zeros(case.shape), steps=steps)
    return whole.seconds, iterations.calls, whole.seconds - predictions.seconds


def report(title: str, cases: list[Case], steps: int) -> None:
    methods = ["stock", "bias", "gradient", "Motion Amount", *MOTION, "straightforward", "paper"]
    # The straightforward version needs weights that reached the device outside inference mode.
    comfy.model_management.load_models_gpu([cases[0].model], force_full_load=True)
    for method in ("straightforward", "gradient"):  # To warm up.
        timed_run(cases[0], method, steps=1)
    runs = defaultdict(list)
    for turn, case in enumerate(cases):
        for method in reversed(methods) if turn % 2 else methods:
            runs[method].append(timed_run(case, method, steps))

    stock = statistics.median(seconds for seconds, _, _ in runs["stock"])
    print(f"\n{title}, {steps} steps, {len(cases)} rounds: stock takes {stock:.2f} s")
    print("\n| Method | Median over stock | Range | Iterations |\n" + "|---" * 4)
    for method in methods[1:]:
        ratios = [run[0] / base[0] for run, base in zip(runs[method], runs["stock"], strict=True)]
        print(
            f"| {method} | {statistics.median(ratios):.3f}x | {min(ratios):.2f} to "
            f"{max(ratios):.2f} | {statistics.mean(run[1] for run in runs[method]):.1f} |"
        )
    outside = {method: statistics.median(run[2] for run in runs[method]) for method in methods}
    for method in ("Motion Amount", "MotionCFG", "projected"):
        own = outside[method] - outside["stock"]
        print(f"\nOwn code, {method}: {own * 1000:.1f} ms a run, {1 + own / stock:.4f}x")


def miniature_cases(count: int) -> list[Case]:
    model = comfy.sd.load_diffusion_model(str(ROOT / "miniature/miniature_wan.safetensors"))
    clip, shape = load_clip(), (1, 16, FIRST.frames, FIRST.height, FIRST.width)
    scenes = [scene("tight", seed) for seed in range(count)]
    with torch.inference_mode():
        negative = clip.encode_from_tokens_scheduled(clip.tokenize(""))
        positives = [encode(clip, each.prompt, WordChoice()) for each in scenes]
    return [
        Case(model, (positive, negative), each.layout, shape)
        for each, positive in zip(scenes, positives, strict=True)
    ]


def report_all(rounds: int, scale: int) -> None:
    cases = miniature_cases(2 * rounds)
    report("The miniature", cases, steps=20)
    report("The miniature", cases[:rounds], steps=50)
    sizes = {"dim": 256 * scale, "num_heads": 2 * scale, "num_layers": 10, "ffn_dim": 1024 * scale}
    shape = (1, 16, 4, 16 * scale, 24 * scale)
    # No dtype: the host's choice for the device.
    model = load(random_weights("t2v", 0, **sizes), {"dtype": None}, **sizes)
    case = Case(model, random_prompt(), LAYOUT, shape)
    report(f"A random Wan {sizes} on {shape}", [case] * rounds, steps=20)
