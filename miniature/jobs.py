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
from .decoder import model_scale
from .metrics import measure
from .scenes import Scene

WORKFLOWS = Path(__file__).parent / "workflows"


@dataclass(frozen=True)
class Setup:
    """A workflow, and the inputs to change in it by node."""

    workflow: str
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def having(self, **changes: Mapping[str, Any]) -> "Setup":
        merged = {node: {**self.changes.get(node, {}), **new} for node, new in changes.items()}
        return replace(self, changes={**self.changes, **merged})

    def graph(self, scene: Scene, seed: int) -> Graph:
        graph: Graph = json.loads((WORKFLOWS / f"{self.workflow}.json").read_text(encoding="utf-8"))
        graph["prompt"]["inputs"]["text"] = scene.prompt
        graph["sampler"]["inputs"]["seed"] = seed
        if "boxes" in graph:
            graph["boxes"]["inputs"]["layout"] = write_layout(scene.layout)
        for node, inputs in self.changes.items():
            for name, value in inputs.items():
                graph[node]["inputs"][name] = value(scene) if callable(value) else value
        return graph


def read_latents(saved: bytes) -> torch.Tensor:
    """What Save Latent wrote, in the model's scale."""
    return model_scale(load(saved)["latent_tensor"])


def latents_of(server: Client, outputs: Outputs) -> torch.Tensor:
    (saved,) = outputs["save"]["latents"]
    return read_latents(server.download(saved))


def scores_of(server: Client, outputs: Outputs, scene: Scene) -> list[dict[str, float]]:
    return [measure(latent, scene.groups, scene.layout) for latent in latents_of(server, outputs)]
