"""Run a scene through the miniature's API workflow on a server, with or without guidance."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import torch
from safetensors.torch import load

from ..harness import wiring
from ..harness.server import Client, Graph, Outputs
from ..harness.workflow import read_workflow, rewire
from ..layout.formats.text import write_layout
from ..nodes.extension import NODES
from .metrics import measure
from .models import MODELS, Start
from .scene import Scene
from .vae import model_scale

PLAIN = Path(__file__).parent / "workflows/plain.json"
SCHEMAS = {node.define_schema().node_id: {"input": node.INPUT_TYPES()} for node in NODES}

Guidance = Literal["plain", "amount", "motion_cfg", "boxes", "both"]
"""`both` is boxes and MotionCFG."""


@dataclass(frozen=True)
class Setup:
    """The guidance, the inputs to change by node, one of `MODELS`, and what it starts from."""

    guidance: Guidance
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    model: str = "first"
    start: Start = "text"

    def having(self, **changes: Mapping[str, Any]) -> "Setup":
        merged = {node: {**self.changes.get(node, {}), **new} for node, new in changes.items()}
        return replace(self, changes={**self.changes, **merged})

    def graph(self, scene: Scene, seed: int) -> Graph:
        graph = read_workflow(PLAIN)
        miniature = MODELS[self.model]
        graph["loader"]["inputs"]["unet_name"] = miniature.file
        graph["shift"]["inputs"]["shift"] = miniature.shift
        graph["vae"]["inputs"]["world"] = miniature.world_name
        graph["latent"]["inputs"].update(miniature.world.video)
        graph["prompt"]["inputs"]["text"] = scene.prompt
        graph["sampler"]["inputs"].update(seed=seed, steps=miniature.steps, cfg=miniature.cfg)
        if self.start != "text":
            start_from_pictures(graph, scene, self.start)
        if self.guidance in ("boxes", "both"):
            wiring.boxes(graph, SCHEMAS, layout=write_layout(scene.layout), **scene.world.video)
        if self.guidance == "amount":
            wiring.motion_amount(graph, SCHEMAS)
        if self.guidance in ("motion_cfg", "both"):
            wiring.motion_cfg(graph, SCHEMAS)
            # The paper's defaults are for Wan's smaller embeddings and larger latent.
            graph["perturbed"]["inputs"]["noise_strength"] = 0.75
            graph["schedule"]["inputs"]["tau"] = 0.35
        for node, inputs in self.changes.items():
            for name, value in inputs.items():
                graph[node]["inputs"][name] = value(scene) if callable(value) else value
        return graph


def start_from_pictures(graph: Graph, scene: Scene, start: Start) -> None:
    """Make `latent` the host's picture node, and pass the prompts through it."""
    for slot, source in reversed([*enumerate(("prompt", "negative", "latent"))]):
        rewire(graph, [source, 0], ["latent", slot])
    chosen = {"world": graph["vae"]["inputs"]["world"], "kind": scene.kind, "scene": scene.seed}
    graph["pictures"] = {"class_type": "Miniature_Pictures", "inputs": chosen}
    latent = graph["latent"]
    latent["class_type"] = "WanFirstLastFrameToVideo" if start == "ends" else "WanImageToVideo"
    latent["inputs"].update(positive=["prompt", 0], negative=["negative", 0])
    latent["inputs"].update(vae=["vae", 0], start_image=["pictures", 0])
    if start == "ends":
        latent["inputs"]["end_image"] = ["pictures", 1]


def read_latents(saved: bytes) -> torch.Tensor:
    """What Save Latent wrote, in the model's scale."""
    return model_scale(load(saved)["latent_tensor"])


def latents_of(server: Client, outputs: Outputs) -> torch.Tensor:
    (saved,) = outputs["save"]["latents"]
    return read_latents(server.download(saved))


def has_picture(graph: Graph) -> bool:
    return any(node["class_type"] == "Miniature_Pictures" for node in graph.values())


def scores_of(
    server: Client, outputs: Outputs, scene: Scene, from_picture: bool = False
) -> list[dict[str, float]]:
    return [measure(latent, scene, from_picture) for latent in latents_of(server, outputs)]
