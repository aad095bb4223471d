"""FLOW and adjacent-frame SSIM, for Compare Motion and for the benchmark runner.

scikit-image and not OpenCV, whose four distributions overwrite each other's `cv2` and so break
other node packs.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import numpy as np
from PIL import Image

SMALLEST_SIDE = 7
"""SSIM's window."""
FLOW_PIXELS = 208 * 120
"""Larger frames are reduced to this area first, since the cost grows with it."""
THREADS = 2
"""More would wait for each other, since much of the flow's work holds Python's lock."""


def grey(frame: Image.Image) -> np.ndarray:
    return np.asarray(frame.convert("L"), np.float32) / 255


def flow(before: Image.Image, after: Image.Image) -> float:
    """The mean length of the TV-L1 optical flow, in the frame's own pixels."""
    from skimage.registration import optical_flow_tvl1

    scale = min((FLOW_PIXELS / (before.width * before.height)) ** 0.5, 1)
    width, height = (max(round(side * scale), SMALLEST_SIDE) for side in before.size)
    small = (grey(frame.resize((width, height), Image.Resampling.BOX)) for frame in (before, after))
    down, right = optical_flow_tvl1(*small)
    return float(np.hypot(down * before.height / height, right * before.width / width).mean())


def ssim(before: Image.Image, after: Image.Image) -> float:
    """The structural similarity of brightness, at full size."""
    from skimage.metrics import structural_similarity

    return float(structural_similarity(grey(before), grey(after), data_range=1))


def between_frames(
    measure: Callable[[Image.Image, Image.Image], float],
    frames: Sequence[Image.Image],
    after_each: Callable[[], None] = lambda: None,
) -> float | None:
    """The mean over adjacent frames. A single frame has none."""
    pool, values = ThreadPoolExecutor(THREADS), []
    try:
        for value in pool.map(measure, frames, frames[1:]):
            values.append(value)
            after_each()
    finally:
        pool.shutdown(cancel_futures=True)
    return fmean(values) if values else None
