"""Real-sized models on the meta device, which needs no weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from ..harness.random_families import TEXT_WIDTH, TINY, Tiny, random_model, unloaded_model
from ..host.sampling.run import SamplerRun
from .guided_scene import in_sampler, random_prompt

META = torch.device("meta")


@dataclass(frozen=True)
class FullSize:
    """A family at its real width, on five seconds of 720p.

    Two blocks stand for all, since every block costs the same and frees what it made.
    """

    sizes: dict[str, Any]
    video: tuple[int, ...]
    audio: tuple[int, ...] | None
    text_width: int
    """As the network gets it, after any connector."""


FAMILIES = {
    "MiniMax H3": FullSize({"num_layers": 2}, (1, 24, 37, 44, 80), (1, 32, 2, 207), 5376),
    "HunyuanVideo 1.5": FullSize(
        TINY["HunyuanVideo 1.5"].sizes
        | {"hidden_size": 2048, "num_heads": 16, "mlp_ratio": 4.0, "axes_dim": [16, 56, 56]}
        | {"depth_single_blocks": 0},
        (1, 32, 31, 45, 80),
        None,
        TEXT_WIDTH,
    ),
    "LTX-2": FullSize({"num_layers": 2}, (1, 128, 16, 22, 40), (1, 8, 126, 16), 2 * 3840),
}


def in_full_size_run(name: str, work: Callable[[Any, SamplerRun], Any]) -> Any:
    """Call `work(model, run)` with a full-size model, and conds that a tiny one prepared."""
    full, tiny = FAMILIES[name], TINY[name]
    real = Tiny(tiny.config, full.sizes, full.video, full.audio)
    with META:
        model = unloaded_model(real, torch.bfloat16, META)
    model.pre_run()

    def widened(run: SamplerRun) -> Any:
        for conds in run.guider.conds.values():
            inputs = conds[0]["model_conds"]
            text = inputs["c_crossattn"]
            inputs["c_crossattn"] = text._copy_with(
                torch.zeros(*text.cond.shape[:2], full.text_width)
            )
        return work(model, run)

    prompt = random_prompt(TEXT_WIDTH, **tiny.extras)
    return in_sampler(random_model(name), prompt, real.latent(), widened)
