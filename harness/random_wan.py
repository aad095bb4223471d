"""Wan's real classes with random weights, at any size, loaded by the host's own loader."""

import json
from typing import Any

import comfy.sd
import torch
from comfy.ldm.wan.model import VaceWanModel, WanModel

TINY = {"dim": 64, "num_heads": 2, "num_layers": 4, "ffn_dim": 128, "text_dim": 512}
VARIANTS: dict[str, dict[str, Any]] = {
    "t2v": {},
    "i2v": {"model_type": "i2v", "in_dim": 36},
    "i2v 2.2": {"in_dim": 36},
    "5b": {"in_dim": 48, "out_dim": 48},
    "reference": {"in_dim": 48, "in_dim_ref_conv": 16},
    "vace": {"vace_layers": 2, "vace_in_dim": 96},
}


def random_weights(variant: str = "t2v", seed: int = 0, **sizes: int) -> dict[str, torch.Tensor]:
    network_class = VaceWanModel if variant == "vace" else WanModel
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = network_class(**{**TINY, **VARIANTS[variant], **sizes}, operations=torch.nn)
        weights = dict(network.state_dict())
        for name in weights:
            if name.endswith("modulation"):
                weights[name].normal_(std=0.5)
    # T5's values are small, and under the default scale every word would look like the padding.
    weights["text_embedding.0.weight"] *= 16
    return weights


def metadata(**sizes: int) -> dict[str, str]:
    """The sizes that the host cannot tell from the weights' shapes."""
    config = {key: {**TINY, **sizes}[key] for key in ("num_heads", "text_dim")}
    return {"config": json.dumps({"transformer": config})}


def load(
    weights: dict[str, torch.Tensor], options: dict[str, Any] | None = None, **sizes: int
) -> Any:
    """A MODEL. `options` are the loader's, such as the weights' dtype."""
    return comfy.sd.load_diffusion_model_state_dict(
        dict(weights), {"dtype": torch.float32, **(options or {})}, metadata(**sizes)
    )


def random_wan(variant: str = "t2v", **sizes: int) -> Any:
    return load(random_weights(variant, **sizes), None, **sizes)
