"""Clips next to each other, with how much each moves and which to take."""

import json
from collections.abc import Sequence

from comfy_api.latest import io
from torch import Tensor

from ...host.compat import host
from ...host.editor.reports import show_on_node
from ...media.comparison import MOST_CLIPS, Comparison
from ...media.motion_measures import SMALLEST_SIDE
from ..common import CATEGORY
from ..schema import Panel, node_schema

NO_AMOUNT = (
    "Compare Motion has no amount to suggest. Connect Motion Sweep, with two amounts or more, to "
    "its `amounts` input."
)


def check_clips(named: list[tuple[str, Tensor]]) -> None:
    if len(named) > MOST_CLIPS:
        raise ValueError(f"There are {len(named)} clips. Compare at most {MOST_CLIPS} at a time.")
    height = min(clip.shape[1] for _, clip in named)
    for name, clip in sorted(named, key=lambda item: item[1].shape[1]):
        count, rows, columns = clip.shape[:3]
        if not count or min(rows, columns * height / max(rows, 1)) < SMALLEST_SIDE:
            raise ValueError(
                f"{name} has {count} frames of {columns}x{rows}. Connect decoded frames of at "
                f"least {SMALLEST_SIDE} pixels a side."
            )


def labels_for(clips: Sequence[Tensor], labels: Sequence[str]) -> list[str]:
    if len(labels) == len(clips):
        return list(labels)
    return [f"{labels[0]} {number}" for number in range(1, len(clips) + 1)]


class CompareMotion(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_CompareMotion",
            display_name="Compare Motion",
            category=CATEGORY,
            description="Puts two clips, or a sweep's, in a grid. It measures the subjects' motion "
            "apart from the camera's, and suggests the amount with the most motion and no damage.",
            is_output_node=True,
            is_input_list=True,
            aliases=["side by side", "A/B test", "optical flow", "SSIM", "motion score", "grid"],
            panel=Panel("report", "each clip's figures, and a sweep's best amount"),
            inputs=[
                io.Image.Input(
                    "clip_a", tooltip="From VAE Decode: the plain clip, or all of a sweep's clips."
                ),
                io.Image.Input("clip_b", optional=True, tooltip="A clip to compare with it."),
                io.String.Input("label_a", default="plain", tooltip="Shown above clip_a."),
                io.String.Input("label_b", default="guided", tooltip="Shown above clip_b."),
                io.Float.Input(
                    "amounts",
                    optional=True,
                    force_input=True,
                    tooltip="From Motion Sweep. They label the clips of clip_a.",
                ),
            ],
            outputs=[
                io.Image.Output(display_name="frames", tooltip="The grid, for Create Video."),
                io.String.Output(display_name="figures", tooltip="Each clip's figures, as JSON."),
                io.Image.Output(display_name="curve", tooltip="Motion against damage."),
                io.Float.Output(display_name="amount", tooltip="The suggested one of `amounts`."),
            ],
        )

    @classmethod
    def execute(
        cls,
        clip_a: list[Tensor],
        label_a: list[str],
        label_b: list[str],
        clip_b: Sequence[Tensor] = (),
        amounts: Sequence[float] = (),
    ) -> io.NodeOutput:
        if amounts and len(amounts) != len(clip_a):
            raise ValueError(
                f"There are {len(amounts)} amounts and {len(clip_a)} clips on clip_a. Connect the "
                "same Motion Sweep to Motion Amount's `amount`, and that run's VAE Decode here."
            )
        check_clips([("clip_a", clip) for clip in clip_a] + [("clip_b", clip) for clip in clip_b])
        clips = [*clip_a, *clip_b]
        labels = [f"amount {amount:g}" for amount in amounts] or labels_for(clip_a, label_a)
        progress = host.ProgressBar(sum(len(clip) - 1 for clip in clips))

        def advance(pairs: int) -> None:
            host.throw_exception_if_processing_interrupted()
            progress.update(pairs)

        found = Comparison(clips, labels + labels_for(clip_b, label_b), amounts, advance)
        show_on_node(found.summary())
        return io.NodeOutput(
            found.grid(),
            json.dumps(found.figures(), ensure_ascii=False),
            found.curve(),
            host.ExecutionBlocker(NO_AMOUNT) if found.amount is None else found.amount,
            ui={"text": [found.summary()]},
        )
