"""Small random models under the file names that the shipped workflows ask for."""

import copy
import json
from pathlib import Path

import torch
from comfy.ldm.wan.vae import WanVAE
from PIL import Image
from safetensors.torch import save_file

from motion_guidance.harness import random_wan

ROOT = Path(__file__).resolve().parents[2]
WORKFLOWS = ROOT / "workflows"
SIZES = {"width": 96, "height": 64, "length": 9}
MOST_STEPS = 10


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def inputs_of(graph, kind):
    return [node["inputs"] for node in graph.values() if node["class_type"] == kind]


def save(weights, path, metadata=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.contiguous() for name, tensor in weights.items()}, path, metadata)


def vae_weights():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        weights = WanVAE(dim=4, z_dim=16, temperal_downsample=[False, True, True]).state_dict()
        # The host's layers leave their weights uninitialised.
        for name, tensor in weights.items():
            if not name.endswith("gamma"):
                tensor.normal_(std=tensor[0].numel() ** -0.5 if tensor.ndim > 1 else 0.01)
    return weights


def lora_weights():
    random, width = torch.Generator().manual_seed(0), random_wan.TINY["dim"]
    return {
        f"diffusion_model.blocks.0.cross_attn.q.{name}.weight": torch.randn(shape, generator=random)
        / 10
        for name, shape in (("lora_down", (2, width)), ("lora_up", (width, 2)))
    }


def put_files(graph, folder):
    models = folder / "models"
    for seed, loader in enumerate(inputs_of(graph, "UNETLoader")):
        name = loader["unet_name"]
        weights = random_wan.random_weights("i2v 2.2" if "i2v" in name else "t2v", seed)
        save(weights, models / "diffusion_models" / name, random_wan.metadata())
    for loader in inputs_of(graph, "VAELoader"):
        save(vae_weights(), models / "vae" / loader["vae_name"])
    for loader in inputs_of(graph, "LoraLoaderModelOnly"):
        save(lora_weights(), models / "loras" / loader["lora_name"])
    for loader in inputs_of(graph, "LoadImage"):
        Image.radial_gradient("L").convert("RGB").save(folder / "input" / loader["image"])


def shrunk(graph):
    """The same wiring and guidance settings, with t5-small, a small clip and fewer steps."""
    graph = copy.deepcopy(graph)
    for node in graph.values():
        inputs = node["inputs"]
        if node["class_type"] == "CLIPLoader":
            node.update(class_type="Miniature_TextEncoder", inputs={})
        inputs.update({name: size for name, size in SIZES.items() if name in inputs})
        if (steps := inputs.get("steps", 0)) > MOST_STEPS:
            for name in inputs.keys() & {"steps", "start_at_step", "end_at_step"}:
                inputs[name] = inputs[name] * MOST_STEPS // steps
    return graph
