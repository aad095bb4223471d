"""When MotionCFG acts, and how hard."""

from comfy_api.latest import io, ui
from torch import Tensor

from ...guidance.schedule import Anchor
from ...host.editor.reports import show_on_node
from ...host.methods.presets import PRESETS, schedule_of
from .. import common, inputs
from ..schema import Panel, node_schema


class PiecewiseSchedule(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_PiecewiseSchedule",
            display_name="Piecewise Schedule",
            category=common.CATEGORY,
            description="MotionCFG early in the run, and ordinary CFG after it.",
            aliases=["cfg schedule", "guidance window", "cfg cutoff"],
            panel=Panel("schedule"),
            inputs=[
                inputs.tau(),
                inputs.omega(),
                io.Float.Input(
                    "delay",
                    default=0.0,
                    min=0.0,
                    max=0.99,
                    step=0.01,
                    tooltip="The share of steps that come first and use the positive alone, for "
                    "models whose first prediction is junk. 0 is the model family's own: 0.06 "
                    "for CogVideoX, and none for the others.",
                ),
                inputs.advanced(
                    io.Combo.Input(
                        "anchor",
                        options=["positive", "perturbed"],
                        optional=True,
                        tooltip="Which prediction the push starts from: the positive (the paper's "
                        "Eq. 4, like cfg 1 + ω) or the perturbed one (Eq. 3, like cfg ω).",
                    )
                ),
                io.Combo.Input(
                    "preset",
                    options=["custom", *PRESETS],
                    optional=True,
                    tooltip="The paper's settings, in place of tau, omega and delay. For counting, "
                    "also set target to count and noise_strength to 0.5.",
                ),
                io.Sigmas.Input(
                    "sigmas",
                    optional=True,
                    tooltip="The whole run's sigmas, before any split. With them, tau is the exact "
                    "share of steps on any scheduler.",
                ),
                inputs.advanced(
                    io.Boolean.Input(
                        "no_delay",
                        default=False,
                        optional=True,
                        tooltip="Guide from the first step, whatever the delay, preset and family.",
                    )
                ),
                io.Float.Input(
                    "cfg_until",
                    default=1.0,
                    min=0.0,
                    max=1.0,
                    step=0.01,
                    optional=True,
                    tooltip="After this share of steps the positive runs alone, which halves their "
                    "time and may soften detail. 0.4 takes about 0.7 of the time, except with "
                    "CFG++ samplers. 1 keeps CFG on.",
                ),
            ],
            outputs=[
                common.Schedule.Output(display_name="schedule", tooltip="For MotionCFG Guider.")
            ],
        )

    @classmethod
    def execute(
        cls,
        tau: float,
        omega: float,
        delay: float = 0.0,
        anchor: Anchor = "positive",
        preset: str = "custom",
        sigmas: Tensor | None = None,
        no_delay: bool = False,
        cfg_until: float = 1.0,
    ) -> io.NodeOutput:
        levels = None if sigmas is None else tuple(sigmas.tolist())
        schedule = schedule_of(tau, omega, delay, anchor, preset, levels, no_delay, cfg_until)
        shown = "by model family" if schedule.delay is None else f"{schedule.delay:g}"
        used = f"{preset}: tau {schedule.tau:g}, omega {schedule.omega:g}, delay {shown}"
        show_on_node(used, levels=levels)
        return io.NodeOutput(schedule, ui=ui.PreviewText(used))
