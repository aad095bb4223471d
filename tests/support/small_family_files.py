"""Small random models for the workflows that are not Wan's, in files that the host can load."""

import json
from dataclasses import replace
from unittest.mock import patch

import torch
from comfy.ldm.lightricks.vae.causal_video_autoencoder import VideoVAE

from motion_guidance.harness.random_families import TINY, random_model
from motion_guidance.miniature.text_encoder import WIDTH
from support.small_models import inputs_of, save, vae_weights

# What the host's loaders assume, and t5-small's width.
LOADABLE = {
    "CogVideoX 1.5": {"num_attention_heads": 1, "attention_head_dim": 64, "text_embed_dim": WIDTH},
    "HunyuanVideo 1.5": {
        "hidden_size": 128,
        "num_heads": 1,
        "axes_dim": [16, 56, 56],
        "mlp_ratio": 4.0,
        "vision_in_dim": 1152,
        "byt5": False,
        "context_in_dim": WIDTH,
    },
    "LTX-Video": {"caption_channels": WIDTH},
}
LTX_VAE = {
    "dims": 3,
    "latent_channels": 128,
    "patch_size": 4,
    "norm_layer": "pixel_norm",
    "blocks": [["compress_all", 1]] * 3 + [["res_x", 1]],
}


def sizes_of(family):
    return TINY[family].sizes | LOADABLE[family]


def weights_of(family):
    with patch.dict(TINY, {family: replace(TINY[family], sizes=sizes_of(family))}):
        return random_model(family).model.diffusion_model.state_dict()


def randomised(network):
    random = torch.Generator().manual_seed(0)
    return {
        name: torch.randn(tensor.shape, generator=random) * tensor[0].numel() ** -0.5
        if tensor.ndim > 1
        else torch.full_like(tensor, 0.1)
        for name, tensor in network.state_dict().items()
    }


def put_model_and_vae(graph, models, model, vae):
    save(model, models / "diffusion_models" / inputs_of(graph, "UNETLoader")[0]["unet_name"])
    save(vae, models / "vae" / inputs_of(graph, "VAELoader")[0]["vae_name"])


def put_cogvideox(graph, models):
    """Its VAE comes in one size, and Wan's has the same latent shape."""
    put_model_and_vae(graph, models, weights_of("CogVideoX 1.5"), vae_weights())


def put_hunyuan(graph, models):
    """Its VAE comes in one size, so the preview decoder stands in."""
    from comfy.taesd.taehv import TAEHV

    put_model_and_vae(graph, models, weights_of("HunyuanVideo 1.5"), randomised(TAEHV(32)))


def put_ltx(graph, models):
    parts = {
        "model.diffusion_model": weights_of("LTX-Video"),
        "vae": randomised(VideoVAE(config=LTX_VAE)),
    }
    save(
        {f"{part}.{name}": tensor for part in parts for name, tensor in parts[part].items()},
        models / "checkpoints" / inputs_of(graph, "CheckpointLoaderSimple")[0]["ckpt_name"],
        {"config": json.dumps({"transformer": sizes_of("LTX-Video"), "vae": LTX_VAE})},
    )
