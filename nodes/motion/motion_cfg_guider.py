"""MotionCFG for the custom samplers."""

from typing import Any

from comfy_api.latest import io

from ...guidance.schedule import Schedule
from ...host.editor.reports import report_here
from ...host.methods.motion_cfg import Variant, motion_cfg_guider
from ...host.text.marked_prompt import Conditioning
from .. import common, inputs
from ..schema import Panel, node_schema


class MotionCFGGuider(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_MotionCFGGuider",
            display_name="MotionCFG Guider",
            category=common.CATEGORY,
            description="Guides away from the perturbed prompt early in the run, and from the "
            "negative after that.",
            aliases=["more motion", "slow motion", "custom sampler guider"],
            panel=Panel("report", "the steps that were guided"),
            inputs=[
                io.Model.Input("model", tooltip=inputs.MODEL_HELP),
                io.Conditioning.Input(
                    "positive", tooltip="Through Motion Words, or from Motion Token Extract."
                ),
                io.Conditioning.Input("negative", tooltip="Used outside the window."),
                io.Conditioning.Input(
                    "perturbed",
                    tooltip="From Perturbed Conditioning. Bypass that node for plain CFG.",
                ),
                io.Float.Input(
                    "cfg",
                    default=6.0,
                    min=0.0,
                    max=100.0,
                    step=0.1,
                    tooltip="The ordinary scale, outside the window. Use 1 with few-step LoRAs.",
                ),
                common.Schedule.Input(
                    "schedule",
                    optional=True,
                    tooltip="From Piecewise Schedule. Without it, tau is 0.1 and omega 6.",
                ),
                inputs.variant(),
            ],
            outputs=[
                io.Guider.Output(tooltip="For SamplerCustomAdvanced."),
                io.Model.Output(
                    tooltip="The same guidance for a KSampler, which uses its own cfg."
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        model: Any,
        positive: Conditioning,
        negative: Conditioning,
        perturbed: Conditioning,
        cfg: float,
        schedule: Schedule | None = None,
        variant: Variant = "paper",
    ) -> io.NodeOutput:
        guider = motion_cfg_guider(
            model,
            positive,
            negative,
            perturbed,
            cfg,
            schedule or Schedule(),
            variant,
            report_here(),
        )
        return io.NodeOutput(guider, guider.model_patcher)
