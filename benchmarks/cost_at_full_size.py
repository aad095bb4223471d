"""Operations and memory of real-sized models on the meta device, which needs no weights.

Each kind of pass runs once. A whole run is their sum, in the numbers that the schedules ask for.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import comfy.ops
import torch
from comfy.samplers import calc_cond_batch, sampling_function
from torch import Tensor

from ..guidance.projection import project
from ..harness.random_wan import load, random_wan, random_weights
from ..harness.sampling import shifted
from ..host.attention.bias import AttentionBias
from ..host.attention.map_pass import MapPass
from ..host.families import family_of
from ..host.gradient.memory import backward_bytes
from ..host.methods.box_guidance import BoxGuidance, prompts_of
from ..host.sampling.run import Options, SamplerRun
from ..host.scoped import replaced
from .full_size import FAMILIES, META, in_full_size_run
from .guided_scene import LAYOUT, in_sampler, random_prompt
from .meter import Meter, fused_attention
from .straightforward import StraightforwardPass

GIB = 2**30
LATENT = (1, 16, 21, 60, 104)
TEXT_WIDTH = 4096
SHIFT = 5.0
GRADIENT, PAPER = BoxGuidance("gradient", layout=LAYOUT), BoxGuidance("paper", layout=LAYOUT)


@dataclass(frozen=True)
class Size:
    """A real Wan, and the card that people run it on."""

    sizes: dict[str, int]
    dtype: torch.dtype
    card_gib: int


SIZES = {
    "1.3B": Size(
        {"dim": 1536, "num_heads": 12, "num_layers": 30, "ffn_dim": 8960}, torch.float16, 12
    ),
    "14B": Size(
        {"dim": 5120, "num_heads": 40, "num_layers": 40, "ffn_dim": 13824}, torch.float8_e4m3fn, 24
    ),
}


def on_meta(size: Size, variant: str = "t2v") -> Any:
    sizes = {**size.sizes, "text_dim": TEXT_WIDTH}
    with META:
        weights = random_weights(variant, 0, **sizes)
        model = load(weights, {"dtype": size.dtype, "offload_device": META}, **sizes)
    model.model.manual_cast_dtype = torch.float16
    model.pre_run()
    return model


class Passes:
    """The passes of `model` on the conds and schedule of a small model's `run`."""

    def __init__(self, model: Any, run: SamplerRun) -> None:
        self.model, self.family = model, family_of(model.model)
        self.run, self.run_on_cpu = replace(run, noise=run.noise.to(META)), run
        options: Options = {"transformer_options": {}}
        self.at = (self.run.noise, torch.ones(1, device=META), options)

    def measured(self, work: Callable[[], object], batched: bool = True) -> Meter:
        """The host batches CFG's two branches when the GPU has room."""
        with (
            replaced(self.model, get_free_memory=lambda _: float("inf") if batched else 0),
            replaced(comfy.ops, scaled_dot_product_attention=fused_attention),
            Meter() as meter,
        ):
            work()
        return meter

    def step(self, biased: bool, cfg: float = 5.0, batched: bool = True) -> Meter:
        def predict(x: Tensor, timestep: Tensor, options: Options) -> Tensor:
            conds = (self.run.guider.conds[name] for name in ("negative", "positive"))
            return sampling_function(self.model.model, x, timestep, *conds, cfg, options)

        # Which tokens are biased cannot be read from the meta device.
        prompts = prompts_of(GRADIENT, self.run_on_cpu)
        bias = AttentionBias(self.family, prompts, GRADIENT.strength)
        evaluate = partial(bias.predict, predict) if biased else predict
        return self.measured(lambda: evaluate(*self.at), batched)

    def projected_step(self) -> Meter:
        """The negative stands in for the perturbed prompt, which is as large."""
        conds = [self.run.guider.conds[name] for name in ("positive", "negative")]

        def predict() -> Tensor:
            positive, perturbed = calc_cond_batch(self.model.model, conds, *self.at)
            return project(positive - perturbed, positive)

        return self.measured(predict)

    def iteration(
        self, settings: BoxGuidance, kind: type[MapPass] = MapPass, off_device: bool = False
    ) -> Meter:
        (prompt,) = prompts_of(settings, self.run)
        depths = self.family.depths(settings.first_block, settings.last_block)
        update = settings.updates(self.run)[0][0]
        gradient = partial(kind(self.family, prompt, depths, off_device).gradient, *self.at)
        return self.measured(
            lambda: gradient(lambda maps: update.loss(maps, prompt.regions, prompt.pairs))
        )


def in_small_run(work: Callable[[SamplerRun], Any], steps: int = 20) -> Any:
    model, prompt = shifted(random_wan(), SHIFT), random_prompt(TEXT_WIDTH)
    return in_sampler(model, prompt, torch.zeros(LATENT), work, steps=steps)


def planned(run: SamplerRun) -> tuple[int, int, int]:
    """How many biased steps, `gradient` iterations and `paper` iterations the run has."""
    ours, papers = (sum(map(len, each.updates(run).values())) for each in (GRADIENT, PAPER))
    return len(GRADIENT.biased_steps(run)), ours, papers


def report(name: str, model: Any, plans: dict[int, tuple[int, int, int]], run: SamplerRun) -> None:
    size = SIZES[name]
    passes = Passes(model, run)
    stock, bias = passes.step(False), passes.step(True)
    ours, paper = passes.iteration(GRADIENT), passes.iteration(PAPER)
    plain = passes.iteration(GRADIENT, StraightforwardPass)
    off_device = passes.iteration(GRADIENT, off_device=True)
    forward, weights = stock.operations / 2, model.model_size()
    print(f"\nWan {name}: {weights / GIB:.1f} GiB of weights, {forward / 1e12:.0f} TFLOP a forward")

    print("\n| Operations | An iteration | 20 steps | 50 steps | 4 steps, cfg 1 |\n" + "|---" * 5)
    for label, meter in {
        "bias": None,
        "gradient": ours,
        "paper": paper,
        "straightforward": plain,
    }.items():
        each, extra = meter.operations / forward if meter else 0, {}
        for steps, (biased, our_count, paper_count) in plans.items():
            of_bias = biased * (bias.operations - stock.operations) / forward
            extra[steps] = paper_count * each if meter is paper else of_bias + our_count * each
        ratios = " | ".join(f"{1 + extra[steps] / (2 * steps):.3f}x" for steps in (20, 50))
        print(f"| {label} | {each:.2f} forwards | {ratios} | {extra[4]:+.2f} forwards |")

    card = f"With weights, of {size.card_gib} GiB"
    print(f"\n| Peak, GiB | Activations | Over stock | System RAM | {card} |\n" + "|---" * 5)
    for label, meter in {
        "stock": stock,
        "stock, branches in turn": passes.step(False, batched=False),
        "MotionCFG, projected": passes.projected_step(),
        "bias": bias,
        "bias, branches in turn": passes.step(True, batched=False),
        "gradient": ours,
        "gradient, checkpoints off the GPU": off_device,
        "paper": paper,
        "paper, checkpoints off the GPU": passes.iteration(PAPER, off_device=True),
        "straightforward": plain,
    }.items():
        peak = meter.peak["meta"]
        fits = "fits" if weights + peak < size.card_gib * GIB else "does not fit"
        print(
            f"| {label} | {peak / GIB:.2f} | {peak / stock.peak['meta']:.2f}x | "
            f"{meter.peak['cpu'] / GIB:.1f} | {(weights + peak) / GIB:.1f}, {fits} |"
        )
    asked, needed = backward_bytes(passes.family, run.noise.shape), off_device.peak["meta"]
    print(f"\nAsked of the host: {asked / GIB:.2f} GiB, {asked / needed:.2f}x the peak")


def bias_over_stock(model: Any, run: SamplerRun) -> tuple[float, float]:
    """The operations and the peak memory of a biased step at cfg 1, as ratios."""
    stock, bias = (Passes(model, run).step(biased, cfg=1.0) for biased in (False, True))
    return bias.operations / stock.operations, bias.peak["meta"] / stock.peak["meta"]


def report_all() -> None:
    print("| A biased step at cfg 1, 720p | Operations | Peak memory |\n" + "|---" * 3)
    for name in FAMILIES:
        operations, peak = in_full_size_run(name, bias_over_stock)
        print(f"| {name} | {operations:.3f}x | {peak:.3f}x |")
    plans = {steps: in_small_run(planned, steps) for steps in (4, 20, 50)}
    print(f"\n(biased steps, gradient iterations, paper iterations) by steps: {plans}")
    for name, size in SIZES.items():
        in_small_run(partial(report, name, on_meta(size), plans))
