"""Train a miniature by flow matching, from scratch or from a file."""

import argparse
from dataclasses import replace
from pathlib import Path

import torch

from .batches import Batches
from .network import denoise, error, fit, new_model, shifted
from .world import WORLDS

UNCAPTIONED_SHARE = 0.1


def train(
    path: Path, start: Path | None, batches: Batches, steps: int, size: int, rate: float
) -> None:
    model = new_model(start)

    def next_loss() -> torch.Tensor:
        batch = batches.draw(size, UNCAPTIONED_SHARE)
        sigma = shifted((torch.arange(size) + torch.rand(size)) / size)
        noisy = torch.lerp(batch.clean, torch.randn_like(batch.clean), sigma)
        denoised = denoise(model, noisy, sigma, batch.text, batch.pictures)
        # In a loss on the velocity, the few nearly clean samples would dominate the gradient.
        return error(denoised, batch.clean)

    fit(model, next_loss, steps, rate, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--world", choices=list(WORLDS), default="first")
    parser.add_argument("--width", type=int, help="in cells; narrow clips make a cheap first stage")
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--captions", type=int, default=6000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    torch.manual_seed(given.seed)
    world = WORLDS[given.world]
    batches = Batches(replace(world, width=given.width or world.width), given.seed, given.captions)
    train(given.output, given.start, batches, given.steps, given.batch, given.rate)
