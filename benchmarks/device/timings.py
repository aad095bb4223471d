"""Each method's time and peak memory beside stock, on a random Wan 1.3B."""

from collections.abc import Iterator
from functools import cache, partial

import comfy.model_management
import torch

from ...harness.random_wan import load, random_weights
from ...harness.sampling import shifted
from ..cost_at_full_size import GIB, SHIFT, SIZES, TEXT_WIDTH
from ..cost_by_clock import now
from .checks import Check, case_of
from .methods import TRIALS, Case, Trial

STEPS, CFG = 4, 1.0


def timings(small: bool, frames: int) -> Iterator[tuple[str, Check]]:
    device = comfy.model_management.get_torch_device()
    steps = 1 if small else STEPS

    @cache
    def case() -> Case:
        if small:
            return case_of("Wan")
        sizes = {**SIZES["1.3B"].sizes, "text_dim": TEXT_WIDTH}
        # No dtype: the host's choice for the device.
        model = load(random_weights("t2v", 0, **sizes), {"dtype": None}, **sizes)
        latent = torch.zeros(1, 16, (frames - 1) // 4 + 1, 60, 104)
        return Case(shifted(model, SHIFT), latent, TEXT_WIDTH, {})

    @cache
    def measured(trial: Trial, guided: bool = True) -> tuple[float, str]:
        if device.type == "cuda":
            torch.cuda.reset_peak_memory_stats()
        start = now()
        if not trial.run(case(), steps, CFG, guided).isfinite().all():
            raise FloatingPointError("The result is not finite.")
        peak = torch.cuda.max_memory_allocated() if device.type == "cuda" else 0
        return now() - start, f", peak {peak / GIB:.1f} GiB" if peak else ""

    def stock() -> str:
        # The first runs load the weights and the kernels.
        TRIALS["gradient"].run(case(), 1, CFG)
        seconds, peak = measured(TRIALS["bias"], False)
        return f"{seconds:.2f} s{peak}"

    def beside_stock(trial: Trial) -> str:
        seconds, peak = measured(trial)
        return f"{seconds:.2f} s, {seconds / measured(TRIALS['bias'], False)[0]:.3f}x{peak}"

    size = "a tiny Wan" if small else f"Wan 1.3B, 832 x 480 x {frames}"
    yield f"Time of stock ({size}, {steps} steps, cfg {CFG:g})", stock
    for name, trial in TRIALS.items():
        yield f"Time of {name}", partial(beside_stock, trial)
