"""Box and syntax guidance as one node on the model wire."""

from typing import Any

from comfy_api.latest import io

from ...guidance.box_methods import BOX_METHODS
from ...host.editor.reports import report_here
from ...host.methods.box_guidance import NODE_ID, BoxGuidance, Constraints, with_box_guidance
from ...layout.model import Layout
from .. import inputs
from ..common import CATEGORY, Boxes
from ..schema import Panel, node_schema


class SyntaxAttentionGuidance(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id=NODE_ID,
            display_name="Syntax Attention Guidance",
            category=CATEGORY,
            description="Keeps each subject inside its box, moves a thing of the start picture "
            "along its box, and runs actions in order. The sampler's positive must come through "
            "Motion Words or from Motion Token Extract.",
            aliases=[
                "regional",
                "trajectory",
                "box guidance",
                "multiple subjects",
                "S2AG-Vid",
                "drag",
                "Time-to-Move",
                "Prompt Relay",
                "actions in order",
                "拖动",
                "动作顺序",
                "区域",
                "多主体",
            ],
            panel=Panel("report", "the guided steps, and any loss"),
            inputs=[
                io.Model.Input("model", tooltip=inputs.MODEL_HELP),
                io.Combo.Input(
                    "method",
                    options=list(BOX_METHODS),
                    default="bias",
                    tooltip="bias: steers attention, and drags the picture's subjects, with no "
                    "extra pass. "
                    "gradient: the bias, and up to three gradient steps on the latent. "
                    "paper: S²AG-Vid as published, several times slower.",
                ),
                io.Float.Input(
                    "strength",
                    default=1.0,
                    min=0.0,
                    max=10.0,
                    step=0.05,
                    tooltip="Scales the bias, the gradient steps and, up to 1, the drag. Lower it "
                    "if subjects look pasted in or burnt; raise it if they leave their boxes. 0 is "
                    "off.",
                ),
                inputs.advanced(
                    io.Combo.Input(
                        "constraints",
                        options=["default", "boxes", "syntax", "boxes and syntax"],
                        optional=True,
                        tooltip="syntax ties each verb's attention to its subject's, and needs "
                        "gradients but no boxes. The default is both for `paper`, and boxes for "
                        "the other methods.",
                    )
                ),
                *inputs.block_range("The gradient's attention maps come from blocks", last=0.5),
                Boxes.Input(
                    "boxes",
                    optional=True,
                    tooltip="From Box Prior. Without it, a clip from text gets a layout planned "
                    "from the prompt.",
                ),
            ],
            outputs=[io.Model.Output(tooltip="For any sampler node or guider.")],
        )

    @classmethod
    def execute(
        cls,
        model: Any,
        method: str,
        strength: float,
        constraints: Constraints = "default",
        first_block: float = BoxGuidance.first_block,
        last_block: float = BoxGuidance.last_block,
        boxes: Layout | None = None,
    ) -> io.NodeOutput:
        settings = BoxGuidance(method, strength, boxes, constraints, first_block, last_block)
        return io.NodeOutput(with_box_guidance(model, settings, report_here()))
