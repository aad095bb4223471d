"""How much a clip moves and what else changes in it, for Compare Motion and the runner."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from .camera_motion import camera_flow
from .optical_flow import optical_flow, rescaled, resized, smoothed, unexplained

SMALLEST_SIDE = 7
"""SSIM's window."""
FLOW_PIXELS = 208 * 120
"""Larger frames are reduced to this area first, since the cost grows with it."""
PAIRS_AT_ONCE = 8
LUMA = (0.299, 0.587, 0.114)
QUANTILES = 32
CLEARLY, FAINTEST_CHANGE = 1.5, 0.001
"""How much worse the camera alone must fit a pixel, for a subject to be moving there."""


@dataclass(frozen=True)
class Motion:
    """Means over a clip's pairs of adjacent frames. Movement is in pixels a frame."""

    flow: float
    subjects: float
    """The part of the flow that the camera does not account for."""
    camera: float
    ssim: float
    flicker: float
    """The change in brightness that no movement explains, from 0 to 1."""


def opaque(frames: Tensor) -> Tensor:
    """Frames of an IMAGE as [..., y, x, rgb] in 0 to 1. What is transparent becomes black."""
    frames = frames.cpu().float().nan_to_num().clamp_(0, 1)
    colour = frames[..., :3] * frames[..., 3:] if frames.shape[-1] == 4 else frames
    return colour.expand(*frames.shape[:-1], 3)


def size_at(clip: Tensor, height: int) -> tuple[int, int]:
    return height, max(round(clip.shape[2] * height / clip.shape[1]), 1)


def measure(
    clip: Tensor, height: int | None = None, advance: Callable[[int], None] = lambda _: None
) -> Motion | None:
    """At `height`, if given. A single frame has no motion. `advance` hears of finished pairs."""
    size = torch.Size(size_at(clip, height or clip.shape[1]))
    scale = min((FLOW_PIXELS / size.numel()) ** 0.5, 1)
    reduced = [max(round(side * scale), SMALLEST_SIDE) for side in size]
    pairs = []
    for first in range(0, len(clip) - 1, PAIRS_AT_ONCE):
        frames = clip[first : first + PAIRS_AT_ONCE + 1]
        grey = torch.stack([opaque(frame) @ torch.tensor(LUMA) for frame in frames])[:, None]
        grey = grey if grey.shape[-2:] == size else resized(grey, *size)
        flow, camera, flicker = movement(smoothed(resized(grey, *reduced)))
        parts = (rescaled(part, flow.shape, size) for part in (flow, flow - camera, camera))
        lengths = [torch.hypot(*part.unbind(1)).mean((1, 2)) for part in parts]
        pairs.append(torch.stack([*lengths, adjacent_ssim(grey[:, 0]), flicker], 1))
        advance(len(frames) - 1)
    return Motion(*torch.cat(pairs).mean(0).tolist()) if pairs else None


def movement(grey: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each pair's flow, the camera's part of it, and the mean change that is left."""
    before, after = grey[:-1], grey[1:]
    flow = optical_flow(before, after)
    left = unexplained(flow, before, after)
    # TV-L1 spreads a subject's flow over plain ground, so a simpler flow that fits as well wins.
    is_moving = smoothed((after - before).abs() - left) > 0
    camera = camera_flow(flow * is_moving, before)
    is_subject = smoothed(unexplained(camera, before, after) - CLEARLY * left) > FAINTEST_CHANGE
    return flow.where(is_subject, camera), camera, left.mean((1, 2, 3))


def window_means(frame: Tensor) -> Tensor:
    """The mean of each 7 x 7 window, by sums of 2, 4 and 7 along each side."""
    for _ in range(2):
        twos = frame[:-1] + frame[1:]
        fours = twos[:-2] + twos[2:]
        frame = (fours[:-3] + twos[4:-1]).add_(frame[6:]).T
    return frame.div_(SMALLEST_SIDE**2)


def adjacent_ssim(grey: Tensor) -> Tensor:
    """Each pair's structural similarity (Wang et al., 2004), with even windows."""
    unbiased = SMALLEST_SIDE**2 / (SMALLEST_SIDE**2 - 1)
    c1, c2 = 0.01**2, 0.03**2 / unbiased
    means = [window_means(frame) for frame in grey]
    variances = [
        window_means(f * f).addcmul_(m, m, value=-1) for f, m in zip(grey, means, strict=True)
    ]
    values = []
    for i in range(len(grey) - 1):
        both = means[i] * means[i + 1]
        covariance = window_means(grey[i] * grey[i + 1]).sub_(both)
        above = (2 * both + c1) * (2 * covariance + c2)
        brightness = means[i].square().addcmul_(means[i + 1], means[i + 1]).add_(c1)
        values.append((above / (brightness * (variances[i] + variances[i + 1] + c2))).mean())
    return torch.stack(values)


def palette(clip: Tensor) -> Tensor:
    """The quantiles [quantile, rgb] of a clip's colours, from a sample of its pixels."""
    frames, rows, columns = (max(side // 32, 1) for side in clip.shape[:3])
    pixels = opaque(clip[::frames, ::rows, ::columns]).reshape(-1, 3)
    return pixels.quantile((torch.arange(QUANTILES) + 0.5) / QUANTILES, dim=0)
