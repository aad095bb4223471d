"""Run the checks and the timings, and write one report."""

import logging
import platform
import sys
import time
import traceback
from itertools import chain
from pathlib import Path

import comfy.model_management
import torch
from comfy.ldm.modules import attention
from comfyui_version import __version__

from ...harness.in_process import host_flags
from ..cost_at_full_size import GIB
from .checks import checks
from .timings import timings

# Nothing starts after this, so that a slow card ends within ten minutes too.
SECONDS = 450


def machine() -> list[str]:
    device = comfy.model_management.get_torch_device()
    card = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    return [
        f"- {card}, {comfy.model_management.get_total_memory(device) / GIB:.0f} GiB",
        f"- {platform.platform()}, Python {platform.python_version()}, torch {torch.__version__}",
        f"- ComfyUI {__version__} `{' '.join(host_flags())}`, "
        f"{attention.optimized_attention.__name__}",
    ]


def write_report(path: Path, small: bool, frames: int) -> bool:
    """Whether all passed. The file is whole after each line, so a crash leaves what came before."""
    logging.disable(logging.WARNING)
    # TensorFloat-32 would hide a small error behind its own.
    torch.backends.cudnn.allow_tf32 = False
    path.parent.mkdir(parents=True, exist_ok=True)
    start, failures, skipped = time.monotonic(), [], 0
    with path.open("w", encoding="utf-8") as file:

        def write(*lines: str) -> None:
            for stream in (file, sys.stdout):
                print(*lines, sep="\n", file=stream, flush=True)

        write("# Motion Guidance on this device\n", *machine(), "\n| Check | Result |\n|---|---|")
        for name, check in chain(checks(small), timings(small, frames)):
            if not small and time.monotonic() - start > SECONDS:
                skipped += 1
                write(f"| {name} | skipped, for lack of time |")
                continue
            try:
                write(f"| {name} | {check()} |")
            except Exception:
                write(f"| {name} | FAILED |")
                failures.append(f"\n## {name}\n\n```\n{traceback.format_exc()}```")
        seconds = time.monotonic() - start
        write(
            f"\n{len(failures)} failed and {skipped} were skipped, in {seconds:.0f} s.", *failures
        )
    return not failures
