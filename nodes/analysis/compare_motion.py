"""Two clips side by side, with how much each moves."""

import json
from typing import Any

from comfy.model_management import throw_exception_if_processing_interrupted
from comfy.utils import ProgressBar
from comfy_api.latest import io
from PIL import Image
from torch import Tensor

from ...host.editor.reports import show_on_node
from ...media.motion_measures import SMALLEST_SIDE, between_frames, flow, ssim
from ...media.side_by_side import frames_of, side_by_side
from ..common import CATEGORY
from ..schema import Panel, node_schema


def measured(frames: list[Image.Image], progress: Any) -> dict[str, Any]:
    def advance() -> None:
        throw_exception_if_processing_interrupted()
        progress.update(1)

    return {
        "flow": between_frames(flow, frames, advance),
        "ssim": between_frames(ssim, frames),
        "frames": len(frames),
        "width": frames[0].width,
        "height": frames[0].height,
    }


def figures(result: dict[str, Any]) -> str:
    if result["frames"] == 1:
        return "One frame, so no motion"
    return f"FLOW {result['flow']:.2f}   SSIM {result['ssim']:.3f}"


class CompareMotion(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return node_schema(
            node_id="MotionGuidance_CompareMotion",
            display_name="Compare Motion",
            category=CATEGORY,
            description="Puts two clips side by side and measures how much each moves: FLOW "
            "(pixels a frame) and the SSIM of adjacent frames (lower is more change).",
            is_output_node=True,
            aliases=["side by side", "A/B test", "optical flow", "SSIM", "motion score"],
            panel=Panel("report", "each clip's figures"),
            inputs=[
                io.Image.Input("clip_a", tooltip="The frames of the left clip, from VAE Decode."),
                io.Image.Input("clip_b", tooltip="The frames of the right clip, from VAE Decode."),
                io.String.Input("label_a", default="plain", tooltip="Shown above the left clip."),
                io.String.Input("label_b", default="guided", tooltip="Shown above the right clip."),
            ],
            outputs=[
                io.Image.Output(display_name="frames", tooltip="Both clips, for Create Video."),
                io.String.Output(display_name="figures", tooltip="Each clip's figures, as JSON."),
            ],
        )

    @classmethod
    def execute(cls, clip_a: Tensor, clip_b: Tensor, label_a: str, label_b: str) -> io.NodeOutput:
        # FLOW is in pixels, so it compares only at one scale.
        height = min(clip_a.shape[1], clip_b.shape[1])
        named = {"clip_a": clip_a, "clip_b": clip_b}
        for name, clip in sorted(named.items(), key=lambda item: item[1].shape[1]):
            count, rows, columns = clip.shape[:3]
            if not count or min(rows, columns * height / max(rows, 1)) < SMALLEST_SIDE:
                raise ValueError(
                    f"{name} has {count} frames of {columns}x{rows}. Connect decoded frames of at "
                    f"least {SMALLEST_SIDE} pixels a side."
                )
        clips, labels = [frames_of(clip, height) for clip in (clip_a, clip_b)], (label_a, label_b)
        progress = ProgressBar(len(clip_a) + len(clip_b) - 2)
        a, b = (measured(frames, progress) for frames in clips)
        summary = f"{label_a}: {figures(a)}\n{label_b}: {figures(b)}"
        show_on_node(summary)
        report = {"a": {"label": label_a, **a}, "b": {"label": label_b, **b}}
        return io.NodeOutput(
            side_by_side(clips, labels, (figures(a), figures(b))),
            json.dumps(report, ensure_ascii=False),
            ui={"text": [summary]},
        )
