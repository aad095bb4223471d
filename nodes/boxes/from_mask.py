"""One subject's box from a batch of masks."""

from comfy_api.latest import io
from torch import Tensor

from ...layout.checks import joined
from ...layout.model import Layout
from ...layout.sources import from_masks
from ..schema import node_schema
from .sockets import CATEGORY, boxes_output, earlier_boxes_input, fill_gaps_input, name_input


class BoxesFromMask(io.ComfyNode):
    """Turns a batch of masks into one subject's track."""

    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_BoxesFromMask",
            display_name="Boxes From Mask",
            category=CATEGORY,
            description="Gives a subject the box round each mask of a batch. A mask of the "
            "start picture is cropped as that picture is.",
            aliases=["segmentation to boxes", "regional mask"],
            inputs=[
                io.Mask.Input(
                    "mask",
                    tooltip="One mask a frame, or a single one for a still box. The subject is "
                    "what is above 0.5; in an empty frame it is absent.",
                ),
                name_input(),
                fill_gaps_input(),
                earlier_boxes_input(),
            ],
            outputs=[boxes_output()],
        )

    @classmethod
    def execute(cls, mask: Tensor, name: str, fill_gaps: bool, boxes: Layout = ()) -> io.NodeOutput:
        found = from_masks(mask, name, fill_gaps)
        return io.NodeOutput(joined(boxes, found))
