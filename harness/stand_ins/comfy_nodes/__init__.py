"""A node for each type that has a stand-in. Only the harness's own server installs this folder."""

import hashlib
from collections.abc import Callable
from typing import Any

from comfy_api.latest import ComfyExtension, io, ui
from torch import Tensor

# ComfyUI loads this folder as a top-level package, so relative imports cannot leave it.
from motion_guidance.harness.stand_ins import media
from motion_guidance.harness.stand_ins.models import model_for, talk_patch
from motion_guidance.harness.stand_ins.text_encoders import clip_for
from motion_guidance.harness.stand_ins.vaes import vae_for

MAKERS: dict[str, Callable[[str], Any]] = {
    "MODEL": model_for,
    "MODEL_PATCH": lambda _: talk_patch(),
    "CLIP": clip_for,
    "VAE": vae_for,
    "IMAGE": media.pictures,
    "MASK": media.mask,
    "VIDEO": media.video,
    "AUDIO": media.sound,
    "CLIP_VISION_OUTPUT": media.seen,
    "AUDIO_ENCODER_OUTPUT": media.heard,
}


def node_for(output: str) -> type[io.ComfyNode]:
    class StandIn(io.ComfyNode):
        """Makes the stand-in for the loader and the files in `name`."""

        @classmethod
        def define_schema(cls) -> io.Schema:
            return io.Schema(
                f"StandIn_{output}",
                category="stand-ins",
                inputs=[io.String.Input("name")],
                outputs=[io.Custom(output).Output()],
            )

        @classmethod
        def execute(cls, name: str) -> io.NodeOutput:
            return io.NodeOutput(MAKERS[output](name))

    return StandIn


class Digest(io.ComfyNode):
    """Shows a hash of a clip, so that two runs can be compared exactly."""

    @classmethod
    def define_schema(cls) -> io.Schema:
        inputs = [io.Image.Input("images")]
        return io.Schema("StandIn_Digest", category="stand-ins", inputs=inputs, is_output_node=True)

    @classmethod
    def execute(cls, images: Tensor) -> io.NodeOutput:
        if not images.isfinite().all():
            raise ValueError("The clip holds NaN.")
        return io.NodeOutput(
            ui=ui.PreviewText(hashlib.sha256(images.numpy().tobytes()).hexdigest())
        )


class StandIns(ComfyExtension):
    """The extension that the host asks for its nodes."""

    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return [*map(node_for, MAKERS), Digest]


async def comfy_entrypoint() -> StandIns:
    return StandIns()
