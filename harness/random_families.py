"""Every family but Wan in the host's real classes, tiny and with random weights."""

from dataclasses import dataclass, field
from typing import Any

import comfy.model_management
import comfy.supported_models
import torch
from comfy.model_patcher import ModelPatcher
from comfy.nested_tensor import NestedTensor

from .small_wan_files import is_old_host

TEXT_WIDTH = 24
POOLED_WIDTH = 8


@dataclass(frozen=True)
class Tiny:
    """How to build a family's network, and a latent for it."""

    config: str
    """Its class in `comfy.supported_models`."""
    sizes: dict[str, Any]
    video: tuple[int, ...]
    """A latent of 3 x 4 tokens a frame."""
    audio: tuple[int, ...] | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    """What its text encoder puts beside the embedding."""

    @property
    def is_in_host(self) -> bool:
        return hasattr(comfy.supported_models, self.config)

    def latent(self) -> Any:
        video = torch.zeros(self.video)
        return NestedTensor((video, torch.zeros(self.audio))) if self.audio else video


def pooled(width: int = POOLED_WIDTH) -> dict[str, Any]:
    return {"pooled_output": torch.ones(1, width)}


COGVIDEOX = {
    "num_attention_heads": 3,
    "attention_head_dim": 16,
    "time_embed_dim": 16,
    "text_embed_dim": TEXT_WIDTH,
    "num_layers": 3,
}
HUNYUAN = {
    "context_in_dim": TEXT_WIDTH,
    "hidden_size": 32,
    "mlp_ratio": 2.0,
    "num_heads": 2,
    "depth": 2,
    "depth_single_blocks": 2,
    "axes_dim": [4, 6, 6],
    "theta": 256,
    "qkv_bias": True,
    "meanflow": False,
} | ({} if is_old_host() else {"meanflow_sum": False})
LTX = {
    "cross_attention_dim": 32,
    "attention_head_dim": 16,
    "num_attention_heads": 2,
    "caption_channels": TEXT_WIDTH,
    "num_layers": 3,
}
COSMOS = {
    "max_img_h": 16,
    "max_img_w": 16,
    "max_frames": 8,
    "in_channels": 16,
    "out_channels": 16,
    "patch_spatial": 2,
    "patch_temporal": 1,
    "model_channels": 48,
    "num_blocks": 3,
    "num_heads": 2,
    "crossattn_emb_channels": TEXT_WIDTH,
    "pos_emb_cls": "rope3d",
    "use_adaln_lora": True,
    "adaln_lora_dim": 8,
}
UNET = {
    "image_size": 32,
    "in_channels": 4,
    "out_channels": 4,
    "model_channels": 32,
    "use_spatial_transformer": True,
    "context_dim": TEXT_WIDTH,
    "transformer_depth_middle": 1,
    "legacy": False,
}

TINY = {
    "CogVideoX": Tiny("CogVideoX_T2V", COGVIDEOX, (1, 16, 2, 6, 8)),
    "CogVideoX 1.5": Tiny(
        "CogVideoX_T2V",
        dict(COGVIDEOX, patch_size_t=2, use_rotary_positional_embeddings=True),
        (1, 16, 3, 6, 8),
    ),
    "HunyuanVideo 1.0": Tiny(
        "HunyuanVideo",
        dict(
            HUNYUAN,
            in_channels=16,
            out_channels=16,
            patch_size=[1, 2, 2],
            vec_in_dim=POOLED_WIDTH,
            guidance_embed=True,
            byt5=False,
            use_cond_type_embedding=False,
            vision_in_dim=None,
        ),
        (1, 16, 2, 6, 8),
        extras=pooled(),
    ),
    "HunyuanVideo 1.5": Tiny(
        "HunyuanVideo15",
        dict(
            HUNYUAN,
            in_channels=65,
            out_channels=32,
            patch_size=[1, 1, 1],
            vec_in_dim=None,
            guidance_embed=False,
            byt5=True,
            use_cond_type_embedding=True,
            vision_in_dim=8,
        ),
        (1, 32, 2, 3, 4),
        extras={"pooled_output": None},
    ),
    "LTX-Video": Tiny("LTXV", LTX, (1, 128, 2, 3, 4)),
    "LTX-2": Tiny(
        "LTXAV",
        dict(
            LTX,
            audio_cross_attention_dim=16,
            audio_attention_head_dim=8,
            audio_num_attention_heads=2,
            connector_attention_head_dim=12,
            connector_num_attention_heads=2,
            connector_num_layers=1,
        ),
        (1, 128, 2, 3, 4),
        audio=(1, 8, 3, 16),
        extras={"unprocessed_ltxav_embeds": True},
    ),
    "Kandinsky 5": Tiny(
        "Kandinsky5",
        {
            "in_text_dim": TEXT_WIDTH,
            "in_text_dim2": POOLED_WIDTH,
            "time_dim": 16,
            "model_dim": 32,
            "ff_dim": 64,
            "num_text_blocks": 1,
            "num_visual_blocks": 3,
            "axes_dims": (4, 6, 6),
        },
        (1, 16, 2, 6, 8),
        extras=pooled(),
    ),
    # Its blocks insist on the full model's MLP width.
    "Mochi": Tiny(
        "GenmoMochi",
        {
            "in_channels": 12,
            "hidden_size_x": 32,
            "hidden_size_y": 16,
            "depth": 3,
            "num_heads": 2,
            "mlp_ratio_x": 1536 * 8 / 32,
            "t5_feat_dim": TEXT_WIDTH,
            "learn_sigma": False,
            "qk_norm": True,
            "posenc_preserve_area": True,
            "use_extended_posenc": True,
            "use_t5": True,
            "timestep_scale": 1000.0,
        },
        (1, 12, 2, 6, 8),
    ),
    "Cosmos 1": Tiny(
        "CosmosT2V",
        dict(
            COSMOS,
            block_x_format="THWBD",
            extra_per_block_abs_pos_emb=True,
            extra_per_block_abs_pos_emb_type="learnable",
        ),
        (1, 16, 2, 6, 8),
    ),
    "Cosmos Predict2": Tiny("CosmosT2IPredict2", COSMOS, (1, 16, 2, 6, 8)),
    "MiniMax H3": Tiny(
        "MiniMaxH3",
        {
            "hidden_size": 32,
            "num_layers": 3,
            "token_refiner_num_layers": 1,
            "num_attention_heads": 2,
            "attention_head_dim": 16,
            "ffn_hidden_size": 64,
            "text_dim": TEXT_WIDTH,
            "time_embed_hidden_size": 16,
            "time_embed_dim": 16,
            "rope_inv_freq_len": 2,
        },
        (1, 24, 2, 6, 8),
        audio=(1, 32, 2, 3),
    ),
    "SD1.5": Tiny(
        "SD15",
        dict(
            UNET,
            channel_mult=[1, 1, 1, 1],
            num_res_blocks=[1, 1, 1, 1],
            transformer_depth=[1, 1, 1, 0],
            transformer_depth_output=[1, 1, 1, 1, 1, 1, 0, 0],
        ),
        (1, 4, 12, 16),
    ),
    "SDXL": Tiny(
        "SDXL",
        dict(
            UNET,
            channel_mult=[1, 1, 2],
            num_res_blocks=[1, 1, 1],
            transformer_depth=[0, 1, 2],
            transformer_depth_output=[0, 0, 1, 1, 2, 2],
            use_linear_in_transformer=True,
            num_classes="sequential",
            adm_in_channels=POOLED_WIDTH + 6 * 256,
        ),
        (1, 4, 12, 16),
        extras=pooled(),
    ),
}


def unloaded_model(tiny: Tiny, dtype: torch.dtype, device: torch.device) -> Any:
    """A MODEL. The host's loader cannot tell these sizes from weights, so it is built directly."""
    config = getattr(comfy.supported_models, tiny.config)(tiny.sizes)
    if config.unet_config.get("num_head_channels", -1) > 0:
        config.unet_config["num_head_channels"] = 16
    config.set_inference_dtype(dtype, None)
    return ModelPatcher(config.get_model({}), device, torch.device("cpu"))


def randomise(network: torch.nn.Module, seed: int = 0) -> None:
    """The host's layers leave their weights uninitialised."""
    random = torch.Generator().manual_seed(seed)
    for key, tensor in network.state_dict().items():
        values = torch.randn(tensor.shape, generator=random)
        if tensor.ndim > 1:
            tensor.copy_(values * tensor[0].numel() ** -0.5)
        else:
            tensor.copy_(values / 10 + key.endswith(("weight", "scale", "inv_freq")))


def random_model(name: str, dtype: torch.dtype = torch.float32) -> Any:
    model = unloaded_model(TINY[name], dtype, comfy.model_management.get_torch_device())
    randomise(model.model.diffusion_model)
    return model
