"""Inputs that several nodes have."""

from typing import get_args

from comfy_api.latest import io

from ..guidance.schedule import Schedule
from ..host.methods.motion_cfg import Variant

MODEL_HELP = (
    "Wan, CogVideoX, HunyuanVideo, LTX, Kandinsky 5, Mochi, Cosmos, MiniMax, SD1.5 or SDXL."
)


def advanced(widget: io.Input) -> io.Input:
    """Fold an input away in the editor. Older hosts refuse the `advanced` keyword."""
    widget.extra_dict["advanced"] = True
    return widget


def noise_strength() -> io.Input:
    return io.Float.Input(
        "noise_strength",
        default=0.1,
        min=0.0,
        max=10.0,
        step=0.01,
        tooltip="σ_c, the noise on the motion words. Tune this first: up to 0.5 for more motion, "
        "and 0.5 for counting. From 1 up, the paper's clips break down. 0 is off.",
    )


def omega() -> io.Input:
    return io.Float.Input(
        "omega",
        default=Schedule.omega,
        min=0.0,
        max=100.0,
        step=0.1,
        tooltip="ω, how hard the guided steps push away from the perturbed prompt. It takes the "
        "place of cfg there. Lower it if colours burn. 0 is off.",
    )


def tau() -> io.Input:
    return io.Float.Input(
        "tau",
        default=Schedule.tau,
        min=0.0,
        max=1.0,
        step=0.01,
        tooltip="τ, the share of the whole run's steps that are guided, and at least one. Try 0.2 "
        "for more motion. 0 is off.",
    )


def variant() -> io.Input:
    return io.Combo.Input(
        "variant",
        options=list(get_args(Variant)),
        optional=True,
        tooltip="paper is MotionCFG as published. projected drops the part of the push that only "
        "tints or deepens the picture, so try it if colours burn, and with a higher omega. It is "
        "measured on small models only.",
    )


def block_range(use: str, last: float) -> list[io.Input]:
    return [
        advanced(
            io.Float.Input(
                name,
                default=default,
                min=0.0,
                max=1.0,
                step=0.01,
                optional=True,
                tooltip=f"{use} {edge} this share of the model's depth. In a U-Net, 0 to 1 are "
                "its lowest-resolution layers, going down and then up.",
            )
        )
        for name, default, edge in (("first_block", 0.0, "from"), ("last_block", last, "up to"))
    ]
