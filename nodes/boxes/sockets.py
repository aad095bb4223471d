"""The inputs and outputs that the box nodes share."""

from comfy_api.latest import io

from .. import common

CATEGORY = f"{common.CATEGORY}/boxes"


def canvas_inputs(of: str, width: int = 832, height: int = 480, label: str = "") -> list[io.Input]:
    return [
        io.Int.Input(
            side,
            display_name=f"{label} {side}" if label else None,
            default=default,
            min=16,
            max=16384,
            tooltip=f"The {side} of {of}.",
        )
        for side, default in (("width", width), ("height", height))
    ]


def name_input() -> io.Input:
    return io.String.Input(
        "name", default="", tooltip='The subject, as the prompt names it: "dog", "black dog".'
    )


def size_inputs() -> list[io.Input]:
    return [
        io.Float.Input(
            f"box_{side}",
            default=default,
            min=0.01,
            max=1.0,
            step=0.01,
            tooltip=f"The subject's {side} as a fraction of the frame's, centred on the path.",
        )
        for side, default in (("width", 0.3), ("height", 0.4))
    ]


def fill_gaps_input() -> io.Input:
    return io.Boolean.Input(
        "fill_gaps",
        default=False,
        tooltip="Carry the box through frames where the subject was lost and later found again. "
        "Off: the subject is absent in them, and guidance suppresses it.",
    )


def earlier_boxes_input() -> io.Input:
    return common.Boxes.Input(
        "boxes", optional=True, tooltip="Other subjects' boxes, to which these are added."
    )


def boxes_output() -> io.Output:
    return common.Boxes.Output(
        display_name="boxes",
        tooltip="For the next Boxes From node, for Box Prior (to see them), or for Syntax "
        "Attention Guidance.",
    )
