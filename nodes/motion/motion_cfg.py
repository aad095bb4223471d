"""MotionCFG as one node on the model wire."""

from typing import Any

from comfy_api.latest import io

from ...guidance.schedule import Schedule
from ...host.editor.reports import report_here
from ...host.methods.motion_cfg import Recipe, Variant, with_motion_cfg
from .. import inputs
from ..common import CATEGORY
from ..schema import Panel, node_schema


class MotionCFG(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_MotionCFG",
            display_name="MotionCFG",
            category=CATEGORY,
            description="More motion, with the paper's settings, for a prompt whose words are "
            "marked. Early steps guide away from the prompt with noise on its motion words.",
            aliases=[
                "more motion",
                "slow motion",
                "slowmo fix",
                "static video",
                "motion boost",
                "movement",
                "counting",
                "增强动作",
                "慢动作",
            ],
            panel=Panel("report", "the steps that were guided"),
            inputs=[
                io.Model.Input(
                    "model", tooltip=f"{inputs.MODEL_HELP} For Wan 2.2, the high-noise one."
                ),
                inputs.noise_strength(),
                inputs.omega(),
                inputs.tau(),
                inputs.variant(),
            ],
            outputs=[io.Model.Output(tooltip="For any sampler node.")],
        )

    @classmethod
    def execute(
        cls, model: Any, noise_strength: float, omega: float, tau: float, variant: Variant = "paper"
    ) -> io.NodeOutput:
        recipe, schedule = Recipe(noise_strength), Schedule(tau, omega)
        return io.NodeOutput(with_motion_cfg(model, recipe, schedule, variant, report_here()))
