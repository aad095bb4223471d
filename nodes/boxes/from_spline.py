"""One subject's boxes from a drawn path."""

from comfy_api.latest import io

from ...layout.checks import joined
from ...layout.model import Layout
from ...layout.sources import from_splines
from ..schema import node_schema
from .sockets import (
    CATEGORY,
    boxes_output,
    canvas_inputs,
    earlier_boxes_input,
    name_input,
    size_inputs,
)


class BoxesFromSpline(io.ComfyNode):
    """Turns each drawn spline into a track of one subject."""

    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_BoxesFromSpline",
            display_name="Boxes From Spline",
            category=CATEGORY,
            description="Gives a subject a box that moves along a path from KJNodes' Spline "
            "Editor. Each spline is one box.",
            aliases=["trajectory", "motion path", "curve to boxes"],
            inputs=[
                io.String.Input(
                    "coordinates",
                    multiline=True,
                    dynamic_prompts=False,
                    tooltip="The Spline Editor's coord_str: points in pixels, evenly spaced in "
                    'time, such as [{"x": 100, "y": 250}, {"x": 400, "y": 250}].',
                ),
                name_input(),
                *canvas_inputs("the Spline Editor's canvas", 512, 512),
                *size_inputs(),
                earlier_boxes_input(),
            ],
            outputs=[boxes_output()],
        )

    @classmethod
    def execute(
        cls,
        coordinates: str | list[str],
        name: str,
        width: int,
        height: int,
        box_width: float,
        box_height: float,
        boxes: Layout = (),
    ) -> io.NodeOutput:
        found = from_splines(coordinates, name, (width, height), (box_width, box_height))
        return io.NodeOutput(joined(boxes, found))
