"""The prompt with noise on its motion words."""

from comfy_api.latest import io, ui

from ...host.editor.reports import show_on_node
from ...host.methods.motion_cfg import Recipe, perturbed_conditioning
from ...host.text.marked_prompt import Conditioning
from .. import inputs
from ..common import CATEGORY
from ..schema import Panel, node_schema


class PerturbedConditioning(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_PerturbedConditioning",
            display_name="Perturbed Conditioning",
            category=CATEGORY,
            description="Adds noise to the motion words' embeddings. MotionCFG Guider redraws the "
            "noise each step; as an ordinary negative, it is one fixed draw.",
            aliases=["prompt noise", "embedding noise", "motion negative"],
            panel=Panel("report", "the strength, or a warning", height=0),
            inputs=[
                io.Conditioning.Input(
                    "conditioning", tooltip="Through Motion Words, or from Motion Token Extract."
                ),
                inputs.noise_strength(),
                io.Int.Input(
                    "variation",
                    default=0,
                    min=0,
                    max=2**32 - 1,
                    tooltip="Picks another draw of the noise, under the same sampler seed.",
                ),
            ],
            outputs=[io.Conditioning.Output(tooltip="For MotionCFG Guider's `perturbed`.")],
        )

    @classmethod
    def execute(
        cls, conditioning: Conditioning, noise_strength: float, variation: int = 0
    ) -> io.NodeOutput:
        perturbed = perturbed_conditioning(conditioning, noise_strength, variation)
        # Some text each time, or an old caution would stay on the node.
        shown = Recipe(noise_strength).caution or f"noise_strength {noise_strength:g}"
        show_on_node(shown)
        return io.NodeOutput(perturbed, ui=ui.PreviewText(shown))
