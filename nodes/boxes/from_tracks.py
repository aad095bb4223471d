"""One subject's boxes from the host's point tracks."""

from comfy_api.latest import io
from torch import Tensor

from ...layout.checks import joined
from ...layout.model import Layout
from ...layout.sources import from_tracks
from ..schema import node_schema
from .sockets import (
    CATEGORY,
    boxes_output,
    canvas_inputs,
    earlier_boxes_input,
    name_input,
    size_inputs,
)


class BoxesFromTracks(io.ComfyNode):
    """Turns tracked points into one subject's tracks."""

    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_BoxesFromTracks",
            display_name="Boxes From Tracks",
            category=CATEGORY,
            description="Gives a subject a box that moves with point tracks, such as those of "
            "Generate Video Tracks.",
            aliases=["trajectory", "point tracking"],
            inputs=[
                io.Custom("TRACKS").Input(
                    "tracks",
                    tooltip="Points in pixels. While none is visible, the subject is absent.",
                ),
                name_input(),
                *canvas_inputs("the video that the tracks were made for"),
                *size_inputs(),
                io.Boolean.Input(
                    "separate",
                    default=False,
                    tooltip="On: each point is one of several such subjects. Off: all points are "
                    "on one subject, whose box grows to hold them.",
                ),
                earlier_boxes_input(),
            ],
            outputs=[boxes_output()],
        )

    @classmethod
    def execute(
        cls,
        tracks: dict[str, Tensor],
        name: str,
        width: int,
        height: int,
        box_width: float,
        box_height: float,
        separate: bool,
        boxes: Layout = (),
    ) -> io.NodeOutput:
        found = from_tracks(tracks, name, (width, height), (box_width, box_height), separate)
        return io.NodeOutput(joined(boxes, found))
