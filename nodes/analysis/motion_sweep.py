"""Several amounts in one queue."""

from comfy_api.latest import io

from ...prompt.amounts import parse_amounts
from ..common import CATEGORY
from ..motion.motion_amount import HIGHEST_AMOUNT, LOWEST_AMOUNT
from ..schema import node_schema


class MotionSweep(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_MotionSweep",
            display_name="Motion Sweep",
            category=CATEGORY,
            description="Makes the graph sample once for each amount, on the same seed. Compare "
            "Motion then shows the clips together and suggests one.",
            aliases=["xy plot", "try amounts", "find the setting", "list of floats", "参数扫描"],
            inputs=[
                io.String.Input(
                    "amounts",
                    default="0, 0.5, 1, 2",
                    tooltip="Each costs one whole run. Keep 0 among them: it is the plain clip "
                    "that the others are judged against.",
                )
            ],
            outputs=[
                io.Float.Output(
                    display_name="amounts",
                    is_output_list=True,
                    tooltip="For Motion Amount's `amount`, and for Compare Motion's `amounts`.",
                )
            ],
        )

    @classmethod
    def execute(cls, amounts: str) -> io.NodeOutput:
        return io.NodeOutput(parse_amounts(amounts, LOWEST_AMOUNT, HIGHEST_AMOUNT))
