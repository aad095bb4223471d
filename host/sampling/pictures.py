"""The frames of a clip that a graph gives as pictures, wherever the model's family keeps them."""

import math
from bisect import bisect_right
from itertools import accumulate

from torch import Tensor

from ..compat import host
from ..families import family_of
from ..text.marked_prompt import Cond
from .run import SamplerRun

Pictures = dict[int, Tensor]
"""Latents [clip, channel, y, x] in the model's scale, by the latent frame that they give."""


def pictures_of(run: SamplerRun, cond: Cond) -> Pictures:
    family = family_of(run.model)
    video, grid = family.video(run.latent, cond), family.grid(run.latent.shape, cond)
    guides = _guide_times(cond, math.prod(grid.shape[1:]))
    if video.ndim != 5 or video.shape[2] != grid.frames + len(guides):
        return {}
    ends = list(accumulate(grid.spans))
    clips, channels, _, height, width = video.shape

    def as_the_model_sees(latent: Tensor) -> Tensor:
        # Wan's control models put their control video's channels before the picture's.
        scaled = run.model.process_latent_in(latent[:, -channels:].to(video))
        resized = host.common_upscale(scaled, width, height, "bilinear", "center")
        return host.resize_to_batch_size(resized, clips)[:, :, 0]

    pictures: Pictures = {}
    for keyframe in cond.get("minimax_keyframes", ()):
        # On newer hosts a keyframe may be of audio alone.
        if keyframe.get("latent") is not None:
            frame = bisect_right(ends, keyframe["resolved_frame_index"])
            pictures[frame] = as_the_model_sees(keyframe["latent"])
    image = cond.get("concat_latent_image", cond.get("time_dim_replace"))
    if image is not None and (mask := cond.get("concat_mask")) is not None:
        for frame in kept_frames(mask[:, :, : min(image.shape[2], grid.frames)]):
            pictures[frame] = as_the_model_sees(image[:, :, frame, None])
    if run.mask is not None:
        places = [*range(grid.frames), *(bisect_right(ends, time) for time in guides)]
        for frame in kept_frames(family.video(run.mask, cond)):
            pictures[places[frame]] = video[:, :, frame]
    return pictures


def kept_frames(mask: Tensor) -> list[int]:
    """The frames in all of whose cells a mask [clip, channel, frame, y, x] keeps something.

    One channel is enough, since Wan's four stand for the video frames in a latent frame.
    """
    return (mask.amax((0, 3, 4)).amin(0) < 1).nonzero()[:, 0].tolist() if mask.ndim == 5 else []


def _guide_times(cond: Cond, cells: int) -> list[int]:
    """The video frame of each latent frame that LTXV Add Guide appended."""
    corners = cond.get("keyframe_idxs")
    # Newer hosts give a token's start and end, and older ones its start alone.
    return [] if corners is None else [int(time.min()) for time in corners[0, 0, ::cells]]
