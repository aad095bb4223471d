"""One subject's boxes from a detector or a drawn box."""

from typing import Any

from comfy_api.latest import io

from ...host.graph.graph import running_graph
from ...layout.checks import MAX_TRACKS, joined
from ...layout.model import Layout
from ...layout.sources import from_detections
from ..schema import node_schema
from .sockets import (
    CATEGORY,
    boxes_output,
    canvas_inputs,
    earlier_boxes_input,
    fill_gaps_input,
    name_input,
)


class BoxesFromBoundingBox(io.ComfyNode):
    """Turns a typed box or a detector's boxes into one subject's tracks."""

    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_BoxesFromBoundingBox",
            display_name="Boxes From Bounding Box",
            category=CATEGORY,
            description="Gives a subject the boxes that were drawn or detected, and follows each "
            "from frame to frame.",
            aliases=["bbox", "detection to boxes"],
            inputs=[
                io.Custom("BOUNDING_BOX").Input(
                    "bounding_box",
                    tooltip="One box, one frame's boxes, or a detector's boxes for every frame. "
                    "Of several detected classes, the one that `name` says is used.",
                ),
                name_input(),
                *canvas_inputs(
                    "the whole picture that the boxes are on. A detector's is taken from the "
                    "graph, if it comes from Load Image",
                    label="canvas",
                ),
                io.Int.Input(
                    "count",
                    default=0,
                    min=0,
                    max=MAX_TRACKS,
                    tooltip="How many of this subject to keep, the surest first. 0 keeps all.",
                ),
                fill_gaps_input(),
                earlier_boxes_input(),
            ],
            outputs=[boxes_output()],
        )

    @classmethod
    def execute(
        cls,
        bounding_box: Any,
        name: str,
        width: int,
        height: int,
        count: int,
        fill_gaps: bool,
        boxes: Layout = (),
    ) -> io.NodeOutput:
        graph, node = running_graph()
        detector = graph.link(node, "bounding_box")
        picture = detector and graph.picture_into(detector.node)
        canvas = picture.size if picture else (width, height)
        found = from_detections(bounding_box, name, canvas, count, fill_gaps)
        return io.NodeOutput(joined(boxes, found))
