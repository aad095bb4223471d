"""TV-L1 optical flow (Zach, Pock and Bischof, 2007), on many pairs of frames at once.

Libraries take one pair at a time, and give the finest level as many iterations as the coarse ones.
It costs the most and needs the fewest, since the coarse levels have found the movement by then.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

ATTACHMENT = 15.0
"""λ, the weight of equal brightness against smooth flow."""
TIGHTNESS = 0.3
"""θ, how far the smooth flow may be from the one that fits the brightness."""
DUAL_STEP = 0.25
COARSEST_SIDE = 6
# (warps, iterations a warp), from the finest level up. The last entry serves all coarser levels.
EFFORT = ((2, 6), (3, 8), (5, 10))


def optical_flow(before: Tensor, after: Tensor) -> Tensor:
    """From brightness [pair, 1, y, x] in 0 to 1, how far each pixel moves: [pair, xy, y, x]."""
    pyramid = [(before, after)]
    while min(pyramid[-1][0].shape[-2:]) >= 2 * COARSEST_SIDE:
        half = [(side + 1) // 2 for side in pyramid[-1][0].shape[-2:]]
        pyramid.append((resized(pyramid[-1][0], *half), resized(pyramid[-1][1], *half)))
    flow = torch.zeros_like(pyramid[-1][0]).repeat(1, 2, 1, 1)
    for level, (first, second) in reversed(list(enumerate(pyramid))):
        flow = rescaled(resized(flow, *first.shape[-2:]), flow.shape, first.shape)
        flow = refined(flow, first, second, *EFFORT[min(level, len(EFFORT) - 1)])
    return flow


def resized(frames: Tensor, height: int, width: int) -> Tensor:
    shrinks = height < frames.shape[-2] or width < frames.shape[-1]
    return F.interpolate(frames, (height, width), mode="bilinear", antialias=shrinks)


def rescaled(flow: Tensor, size: torch.Size, other: torch.Size) -> Tensor:
    """A flow in the pixels of frames of one size, in those of another."""
    return flow * flow.new_tensor([other[-1] / size[-1], other[-2] / size[-2]]).view(2, 1, 1)


def warped(frames: Tensor, flow: Tensor) -> tuple[Tensor, Tensor]:
    """`frames` read where `flow` points, and whether that is inside the frame."""
    height, width = flow.shape[-2:]
    x = (torch.arange(width) + 0.5 + flow[:, 0]) * (2 / width) - 1
    y = (torch.arange(height)[:, None] + 0.5 + flow[:, 1]) * (2 / height) - 1
    grid = torch.stack([x, y], -1)
    is_inside = (x.abs() <= 1 - 0.99 / width) & (y.abs() <= 1 - 0.99 / height)
    read = F.grid_sample(frames, grid, "bilinear", "border", align_corners=False)
    return read, is_inside[:, None]


def slopes(frames: Tensor) -> Tensor:
    return torch.cat(torch.gradient(frames, dim=(-1, -2)), 1)


def refined(flow: Tensor, before: Tensor, after: Tensor, warps: int, iterations: int) -> Tensor:
    reach = ATTACHMENT * TIGHTNESS
    across, down = torch.zeros_like(flow[..., 1:]), torch.zeros_like(flow[..., 1:, :])
    for _ in range(warps):
        moved, is_inside = warped(after, flow)
        # What leaves the frame says nothing, so it takes its neighbours' flow.
        slope = slopes(moved) * is_inside
        gain = -1 / (slope.square().sum(1, keepdim=True) + 1e-9)
        offset = moved - before - (slope * flow).sum(1, keepdim=True)
        for _ in range(iterations):
            # A bounded step towards equal brightness, then one of total variation denoising.
            error = offset.addcmul(slope[:, :1], flow[:, :1]).addcmul_(slope[:, 1:], flow[:, 1:])
            flow.addcmul_(slope, error.mul_(gain).clamp_(-reach, reach))
            for dual, axis in ((across, -1), (down, -2)):
                flow.narrow(axis, 0, dual.shape[axis]).add_(dual, alpha=TIGHTNESS)
                flow.narrow(axis, 1, dual.shape[axis]).sub_(dual, alpha=TIGHTNESS)
            for dual, axis in ((across, -1), (down, -2)):
                dual.add_(flow.diff(dim=axis), alpha=DUAL_STEP / TIGHTNESS / 2).clamp_(-1, 1)
    return flow


def unexplained(flow: Tensor, before: Tensor, after: Tensor) -> Tensor:
    """The change of brightness at each pixel that `flow` does not account for."""
    moved, is_inside = warped(after, flow)
    return (moved - before).abs_().mul_(is_inside)


def smoothed(frames: Tensor) -> Tensor:
    """Under a 3 x 3 binomial filter."""
    frames = F.pad(frames, (1, 1, 1, 1), "replicate")
    for _ in range(2):
        frames = frames[..., 1:, :] + frames[..., :-1, :]
        frames = frames[..., 1:] + frames[..., :-1]
    return frames / 16
