"""Run a scene through one of the miniature's API workflows on a server."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load

from ..harness.server import Client, Graph, Outputs
from ..layout.formats.text import write_layout
from .metrics import measure
from .models import MODELS, Start
from .scene import Scene
from .vae import model_scale

WORKFLOWS = Path(__file__).parent / "workflows"


@dataclass(frozen=True)
class Setup:
    """A workflow, the inputs to change in it by node, one of `MODELS`, and what it starts from."""

    workflow: str
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    model: str = "first"
    start: Start = "text"

    def having(self, **changes: Mapping[str, Any]) -> "Setup":
        merged = {node: {**self.changes.get(node, {}), **new} for node, new in changes.items()}
        return replace(self, changes={**self.changes, **merged})

    def graph(self, scene: Scene, seed: int) -> Graph:
        graph: Graph = json.loads((WORKFLOWS / f"{self.workflow}.json").read_text(encoding="utf-8"))
        miniature = MODELS[self.model]
        graph["loader"]["inputs"]["unet_name"] = miniature.file
        graph["shift"]["inputs"]["shift"] = miniature.shift
        graph["vae"]["inputs"]["world"] = miniature.world_name
        graph["latent"]["inputs"].update(miniature.world.video)
        graph["prompt"]["inputs"]["text"] = scene.prompt
        graph["sampler"]["inputs"].update(seed=seed, steps=miniature.steps, cfg=miniature.cfg)
        if "guider" in graph:
            graph["guider"]["inputs"]["cfg"] = miniature.cfg
        if "boxes" in graph:
            graph["boxes"]["inputs"].update(
                miniature.world.video, layout=write_layout(scene.layout)
            )
        if self.start != "text":
            start_from_pictures(graph, scene, self.start)
        for node, inputs in self.changes.items():
            for name, value in inputs.items():
                graph[node]["inputs"][name] = value(scene) if callable(value) else value
        return graph


def start_from_pictures(graph: Graph, scene: Scene, start: Start) -> None:
    """Make `latent` the host's picture node, and pass the prompts through it."""
    rewired = {"prompt": ["latent", 0], "negative": ["latent", 1], "latent": ["latent", 2]}
    for name, node in graph.items():
        for key, value in node["inputs"].items():
            if name != "boxes" and value in ([source, 0] for source in rewired):
                node["inputs"][key] = rewired[value[0]]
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
