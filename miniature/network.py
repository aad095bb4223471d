"""The host's own WanModel at the miniature's size, set up to learn quickly on one CPU core."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path

import comfy.ldm.wan.model
import comfy.model_management
import numpy as np
import torch
import torch.nn.functional as F
from comfy.ldm.wan.model import WanModel
from einops import rearrange
from safetensors.torch import load_file, save_file

from .batches import ROWS
from .planes import PART, TEXTURE, read_planes
from .text_encoder import WIDTH

ARCHITECTURE = {"dim": 128, "num_heads": 2, "num_layers": 6, "ffn_dim": 256, "text_dim": WIDTH}
CHANNELS = 36
PADDED_ROWS = 512
SHIFT = 5.0
REPORT_EVERY = 200


def attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, heads: int, **_: object
) -> torch.Tensor:
    """Plain products, which beat torch's fused CPU kernel threefold at this size."""
    q, k, v = (rearrange(x.bfloat16(), "b l (h d) -> b h l d", h=heads) for x in (q, k, v))
    logits = (q * q.shape[-1] ** -0.5) @ k.mT
    if k.shape[2] == ROWS:
        logits = logits + F.pad(torch.full((1,), math.log(PADDED_ROWS - ROWS + 1)), (ROWS - 1, 0))
    return rearrange(logits.softmax(-1).bfloat16() @ v, "b h l d -> b l (h d)")


def new_model(start: Path | None) -> WanModel:
    """From scratch, or from a file, which may be of a model that takes no picture."""
    comfy.model_management.in_training = True
    comfy.ldm.wan.model.optimized_attention = attention
    model = WanModel(**ARCHITECTURE, in_dim=CHANNELS, operations=torch.nn)
    with torch.no_grad():
        model.head.modulation.zero_()
        model.head.head.weight.zero_()
        model.time_projection[1].weight.zero_()
        model.time_projection[1].bias.zero_()
        # T5's rows have an RMS of 0.15, which the default scale would bury under the bias.
        model.text_embedding[0].weight.mul_(8)
        for block in model.blocks:
            block.modulation.copy_(torch.tensor([0, 0, 0.5, 0, 0, 0.5])[None, :, None])
            block.compile(dynamic=False)
    if start:
        weights = load_file(start)
        known = weights["patch_embedding.weight"]
        fresh = model.patch_embedding.weight[:, known.shape[1] :]
        model.load_state_dict({**weights, "patch_embedding.weight": torch.cat([known, fresh], 1)})
    return model


def save(model: WanModel, path: Path) -> None:
    weights = {name: value.half().contiguous() for name, value in model.state_dict().items()}
    save_file(weights, path, metadata={"config": json.dumps({"transformer": ARCHITECTURE})})


def shifted(uniform: torch.Tensor) -> torch.Tensor:
    """Noise levels [clip, 1, 1, 1, 1] for places in the schedule."""
    return (SHIFT * uniform / (1 + (SHIFT - 1) * uniform)).view(-1, 1, 1, 1, 1)


def denoise(
    model: WanModel,
    noisy: torch.Tensor,
    sigma: torch.Tensor,
    text: torch.Tensor,
    pictures: torch.Tensor,
) -> torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        velocity: torch.Tensor = model(torch.cat([noisy, pictures], 1), sigma.flatten() * 1e3, text)
    return noisy - sigma * velocity.float()


def error(denoised: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    """The mean square by plane. Unweighted, the wide ground would drown the small parts."""
    weights = torch.ones(16, 1, 1, 1)
    weights[TEXTURE], weights[PART] = 0.25, 6
    return (weights * read_planes(denoised - target).square()).mean()


def fit(
    model: WanModel, next_loss: Callable[[], torch.Tensor], steps: int, rate: float, path: Path
) -> None:
    matrices = [p for p in model.blocks.parameters() if p.ndim == 2]
    others = [p for p in model.parameters() if not any(p is matrix for matrix in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, lr=rate, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=rate, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda i: min((i + 1) / 40, 1, 1.6 * (1 - i / steps)))
        for o in optimisers
    ]
    losses = []
    for step in range(1, steps + 1):
        loss = next_loss()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 0.2)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        losses.append(loss.item())
        if step % REPORT_EVERY == 0 or step == steps:
            mean, minutes = np.mean(losses[-REPORT_EVERY:]), time.process_time() / 60
            print(f"step {step}: loss {mean:.4f}, {minutes:.1f} CPU min", flush=True)
            save(model, path)
