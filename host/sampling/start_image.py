"""Whether pictures, rather than the prompt, already decide where the subjects are."""

from itertools import zip_longest

from torch import Tensor

from ...layout.model import Track
from ..families.wan import vace_references
from ..text.marked_prompt import Cond

BLANK_DETAIL = 0.1
# Reference images (reference_latents, time_dim_concat) give a look and no place, so are not here.
PLACING_KEYS = (
    "control_video",
    "pose_video_latent",
    "reference_motion",
    "time_dim_replace",
    "keyframe_idxs",
    "guiding_frame_index",
    "minimax_keyframes",
)


class Planned(tuple[Track, ...]):
    """A layout made from the prompt alone. Box Prior sees no latent, so sampling checks too."""


def has_start_image(extras: Cond) -> bool:
    """Whether a cond carries a first or last frame, or a control video."""
    if any(extras.get(key) is not None for key in PLACING_KEYS):
        return True
    if (image := extras.get("concat_latent_image")) is not None:
        mask = extras.get("concat_mask")
        if (mask is not None and mask.min() < 1) or _shows_something(image):
            return True
    controls = zip_longest(extras.get("vace_frames", ()), extras.get("vace_mask") or ())
    return any(_vace_places(frames, mask) for frames, mask in controls if frames is not None)


def _shows_something(latent: Tensor) -> bool:
    """With no picture connected, the host's nodes fill the latent with zeros or with grey.

    Encoded grey is even, except near the borders, where the VAE's padding shows.
    """
    height, width = latent.shape[-2:]
    middle = latent[..., height // 4 : height - height // 4, width // 4 : width - width // 4]
    detail = middle.float().std((-2, -1), correction=0).amax()
    return bool(detail > BLANK_DETAIL * latent.float().square().mean().sqrt())


def _vace_places(frames: Tensor, mask: Tensor | None) -> bool:
    """The mask is 0 on kept pixels, and on a reference image, which comes before the clip."""
    start = vace_references(frames)
    keeps = mask is not None and bool(mask[:, :, start:].min() < 1)
    return keeps or _shows_something(frames[:, :, start:])
