"""One adapter a model family."""

from typing import Any

from ..scoped import host_version
from .cogvideox import CogVideoX
from .cosmos import Cosmos, CosmosPredict2
from .family import Family
from .hunyuan import HunyuanVideo, HunyuanVideo15
from .kandinsky import Kandinsky
from .ltx import LTX2, LTXVideo
from .minimax import MiniMax
from .mochi import Mochi
from .unet import UNet
from .wan import Wan

# The first match wins, so a subclass of a host model comes before its parent.
FAMILIES: tuple[type[Family], ...] = (
    Wan,
    CogVideoX,
    HunyuanVideo15,
    HunyuanVideo,
    LTXVideo,
    LTX2,
    Kandinsky,
    Mochi,
    Cosmos,
    CosmosPredict2,
    MiniMax,
    UNet,
)


def family_of(model: Any) -> Family:
    """The adapter for one of the host's BaseModel objects."""
    for family in FAMILIES:
        if family.recognises(model):
            return family(model)
    raise ValueError(
        f"Motion Guidance does not know the model family {type(model).__name__} of ComfyUI "
        f"{host_version()}. Use one of {'; '.join(family.name for family in FAMILIES)}, or bypass "
        "the node."
    )
