"""The miniature's nodes. Only the demo, the tests and the benchmarks install this folder."""

from comfy_api.latest import ComfyExtension, io

# ComfyUI loads this folder as a top-level package, so relative imports cannot leave it.
from motion_guidance.harness.small_wan_files import read_sizes_from_metadata
from motion_guidance.miniature import scenes
from motion_guidance.miniature.text_encoder import load_clip
from motion_guidance.miniature.vae import StandInVAE, video_of
from motion_guidance.miniature.world import WORLDS

from .probes import Census, Fault


class TextEncoder(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema("Miniature_TextEncoder", category="miniature", outputs=[io.Clip.Output()])

    @classmethod
    def execute(cls) -> io.NodeOutput:
        return io.NodeOutput(load_clip())


class VAE(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            "Miniature_VAE",
            category="miniature",
            inputs=[io.Combo.Input("world", options=list(WORLDS))],
            outputs=[io.Vae.Output()],
        )

    @classmethod
    def execute(cls, world: str) -> io.NodeOutput:
        return io.NodeOutput(StandInVAE(WORLDS[world]))


class Pictures(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            "Miniature_Pictures",
            category="miniature",
            description="The first and last frames of a test scene.",
            inputs=[
                io.Combo.Input("world", options=list(WORLDS)),
                io.Combo.Input("kind", options=list(scenes.KINDS)),
                io.Int.Input("scene", min=0, max=2**32 - 1, tooltip="The scene's seed."),
            ],
            outputs=[io.Image.Output(display_name="start"), io.Image.Output(display_name="end")],
        )

    @classmethod
    def execute(cls, world: str, kind: str, scene: int) -> io.NodeOutput:
        drawn = scenes.scene(kind, scene, WORLDS[world])
        return io.NodeOutput(video_of(drawn.picture()), video_of(drawn.picture(-1)))


class MiniatureExtension(ComfyExtension):
    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return [TextEncoder, VAE, Pictures, Fault, Census]


async def comfy_entrypoint() -> MiniatureExtension:
    read_sizes_from_metadata()
    return MiniatureExtension()
