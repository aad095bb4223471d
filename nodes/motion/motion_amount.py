"""One dial for more or less motion."""

from typing import Any, get_args

from comfy_api.latest import io

from ...host.editor.reports import report_here
from ...host.methods import motion_amount
from ...host.methods.motion_amount import Camera, with_motion_amount
from .. import inputs
from ..common import CATEGORY
from ..schema import Panel, node_schema

LOWEST_AMOUNT, HIGHEST_AMOUNT = -1.0, 3.0


class MotionAmount(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_MotionAmount",
            display_name="Motion Amount",
            category=CATEGORY,
            description="One dial for more or less motion, with any sampler or guider. The prompt "
            "must be encoded through Motion Words.",
            aliases=[
                "more motion",
                "less motion",
                "slow motion",
                "slowmo fix",
                "static video",
                "still",
                "frozen",
                "faster",
                "calmer",
                "lock camera",
                "fixed camera",
                "更多动作",
                "慢动作",
                "静止",
                "固定镜头",
            ],
            panel=Panel("report", "the steps that were guided"),
            inputs=[
                io.Model.Input(
                    "model", tooltip=f"{inputs.MODEL_HELP} For Wan 2.2, the high-noise one."
                ),
                io.Float.Input(
                    "amount",
                    default=1.0,
                    min=LOWEST_AMOUNT,
                    max=HIGHEST_AMOUNT,
                    step=0.05,
                    tooltip="How much the subjects move. 0 is stock, 1 clearly more, and 3 the "
                    "most. Below 0 is calmer. Lower it if shapes warp.",
                ),
                io.Combo.Input(
                    "camera",
                    options=list(get_args(Camera)),
                    tooltip="free leaves the camera to the model. locked holds it still, and "
                    "lets the subjects move.",
                ),
            ],
            outputs=[io.Model.Output(tooltip="For any sampler or guider.")],
        )

    @classmethod
    def execute(cls, model: Any, amount: float = 1.0, camera: Camera = "free") -> io.NodeOutput:
        settings = motion_amount.MotionAmount(amount, camera)
        return io.NodeOutput(with_motion_amount(model, settings, report_here()))
