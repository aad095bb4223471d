"""The samplers that the benchmark compares MotionCFG with."""

from typing import Any

from comfy_api.latest import io

from ...host.editor.reports import report_here
from ...host.methods.baselines import CADS, IntervalGuidance
from ...host.methods.method import with_method
from .. import inputs
from ..common import CATEGORY
from ..schema import Panel, node_schema


def share(name: str, default: float, tooltip: str, least: float = 0.0) -> io.Input:
    return io.Float.Input(name, default=default, min=least, max=1.0, step=0.01, tooltip=tooltip)


class Baseline(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_Baseline",
            display_name="Baseline Guidance",
            category=CATEGORY,
            description="Interval Guidance or CADS, to compare MotionCFG with on the same seed.",
            aliases=["CADS", "interval guidance"],
            panel=Panel("report", "the steps that were guided"),
            inputs=[
                io.Model.Input("model", tooltip=inputs.MODEL_HELP),
                io.Combo.Input(
                    "method",
                    options=["interval", "cads"],
                    tooltip="interval: CFG in the middle of the run only. cads: noise on the whole "
                    "prompt, which fades as the run goes on.",
                ),
                share("start", 0.1, "interval: CFG starts after this share of the steps."),
                share("end", 0.8, "interval: CFG ends after this share of the steps."),
                share("tau1", 0.6, "cads: the prompt is clean for this last share of the steps."),
                share("tau2", 0.9, "cads: the prompt is pure noise until this share is left."),
                share("noise_scale", 0.25, "cads: s, the size of the noise.", least=0.01),
                share("psi", 1.0, "cads: ψ, how far the prompt's mean and spread are restored."),
            ],
            outputs=[io.Model.Output(tooltip="For any sampler node.")],
        )

    @classmethod
    def execute(
        cls,
        model: Any,
        method: str,
        start: float,
        end: float,
        tau1: float,
        tau2: float,
        noise_scale: float,
        psi: float,
    ) -> io.NodeOutput:
        is_cads = method == "cads"
        chosen = CADS(tau1, tau2, noise_scale, psi) if is_cads else IntervalGuidance(start, end)
        return io.NodeOutput(with_method(model, chosen, report_here()))
