"""Distil a student that needs 4 steps and no CFG from a miniature.

The student samples clips of its own. At each of its steps, it learns to land where the teacher
lands from the same place in three shorter steps with CFG.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import torch
from comfy.ldm.wan.model import WanModel

from .batches import Batch, Batches
from .network import denoise, error, fit, new_model, shifted
from .world import WORLDS

STEPS = 4
SUBSTEPS = 3
CFG = 3.0
# Users raise a distilled model's cfg, so it must go on knowing the empty caption.
UNCAPTIONED_SHARE = 0.05


@torch.no_grad()
def guided_steps(
    teacher: WanModel,
    noisy: torch.Tensor,
    sigmas: list[torch.Tensor],
    batch: Batch,
    empty: torch.Tensor,
) -> torch.Tensor:
    for sigma, following in pairwise(sigmas):
        cond, uncond = (
            denoise(teacher, noisy, sigma, text, batch.pictures)
            for text in (batch.text, empty.repeat(len(noisy), 1, 1))
        )
        noisy = torch.lerp(torch.lerp(uncond, cond, CFG), noisy, following / sigma)
    return noisy


def distil(path: Path, start: Path, batches: Batches, steps: int, size: int, rate: float) -> None:
    teacher, student = new_model(start), new_model(start)
    batch = batches.draw(size)
    # The clips are at different steps, so that every update sees them all.
    done = torch.arange(size) % STEPS
    noisy = torch.lerp(batch.clean, torch.randn_like(batch.clean), shifted(1 - done / STEPS))

    def next_loss() -> torch.Tensor:
        sigmas = [shifted(1 - (done + i / SUBSTEPS) / STEPS) for i in range(SUBSTEPS + 1)]
        kept = sigmas[-1] / sigmas[0]
        landing = guided_steps(teacher, noisy, sigmas, batch, batches.empty)
        denoised = denoise(student, noisy, sigmas[0], batch.text.clone(), batch.pictures)
        loss = error(denoised, (landing - kept * noisy) / (1 - kept))

        noisy.copy_(torch.lerp(denoised.detach(), noisy, kept))
        done.add_(1).remainder_(STEPS)
        finished = done == 0
        fresh = batches.draw(int(finished.sum()), UNCAPTIONED_SHARE)
        batch.text[finished], batch.pictures[finished] = fresh.text, fresh.pictures
        noisy[finished] = torch.randn_like(fresh.clean)
        return loss

    fit(student, next_loss, steps, rate, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--world", choices=list(WORLDS), default="first")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--batch", type=int, default=8, choices=(4, 8, 16, 32))
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--captions", type=int, default=6000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    torch.manual_seed(given.seed)
    batches = Batches(WORLDS[given.world], given.seed, given.captions)
    distil(given.output, given.teacher, batches, given.steps, given.batch, given.rate)
