"""A tiny random model in the host's own class for each model file that a template names."""

import re
import zlib
from dataclasses import replace
from typing import Any

import comfy.ops
import torch
from comfy.model_management import get_torch_device
from comfy.model_patcher import ModelPatcher

from ..random_families import TEXT_WIDTH, TINY, Tiny, randomise, unloaded_model

# InfiniteTalk's layers split the width into 40 heads.
WAN = {"dim": 80, "num_heads": 2, "num_layers": 2, "ffn_dim": 64, "text_dim": TEXT_WIDTH}
VISION_WIDTH = 8
LTX_23 = {
    "cross_attention_adaln": True,
    "apply_gated_attention": True,
    "caption_proj_before_connector": True,
    "connector_attention_head_dim": 16,
    "audio_connector_attention_head_dim": 8,
}


def wan(config: str, **sizes: Any) -> Tiny:
    return Tiny(config, {**WAN, "out_dim": 16, **sizes}, video=())


def like(family: str, **sizes: Any) -> Tiny:
    return replace(TINY[family], sizes={**TINY[family].sizes, **sizes})


# The first pattern that is found in the file's name wins.
MODELS = {
    "minimax": like("MiniMax H3"),
    r"ltx-2\.[35]": like("LTX-2", **LTX_23),
    "ltx-2": like("LTX-2"),
    "ltx-video": like("LTX-Video"),
    r"hunyuanvideo1\.5|capybara": like("HunyuanVideo 1.5", vision_in_dim=VISION_WIDTH),
    "hunyuan": like("HunyuanVideo 1.0"),
    "kandinsky": like("Kandinsky 5"),
    "cogvideox": like("CogVideoX 1.5"),
    "void": replace(like("CogVideoX 1.5", in_channels=48), config="CogVideoX_Inpaint"),
    "vace": wan("WAN21_Vace", vace_layers=1, vace_in_dim=96),
    "s2v": wan("WAN22_S2V", audio_inject_layers=[0]),
    "humo": wan("WAN21_HuMo", in_dim=36),
    "scail": wan("WAN21_SCAIL2", in_dim=20),
    "dancer": wan("WAN22_WanDancer", in_dim=36, audio_inject_layers=[0]),
    "control_5b": wan("WAN22_T2V", in_dim=148, out_dim=48, in_dim_ref_conv=48),
    "inpaint_5b": wan("WAN22_T2V", in_dim=100, out_dim=48),
    "_5b": wan("WAN22_T2V", in_dim=48, out_dim=48),
    r"2\.2_fun_camera": wan("WAN22_Camera", in_dim=36),
    "fun_camera": wan("WAN21_Camera", in_dim=32),
    r"2\.2_fun_control": wan("WAN21_T2V", in_dim=52, in_dim_ref_conv=16),
    "fun_control": wan("WAN21_FunControl2V", in_dim=48),
    r"2[._]?2.*(i2v|inpaint)": wan("WAN21_T2V", in_dim=36),
    "flf2v": wan("WAN21_I2V", in_dim=36, flf_pos_embed_token_number=514),
    "i2v|fun_inp|wanmove": wan("WAN21_I2V", in_dim=36),
    "wan": wan("WAN21_T2V"),
}


def first_match(table: dict[str, Any], name: str) -> Any:
    for pattern, entry in table.items():
        if re.search(pattern, name, re.IGNORECASE):
            return entry
    raise ValueError(f"There is no stand-in for {name}.")


def model_for(name: str) -> Any:
    """Each name has weights of its own, so Wan 2.2's two models differ."""
    model = unloaded_model(first_match(MODELS, name), torch.float32, get_torch_device())
    randomise(model.model.diffusion_model, zlib.crc32(name.encode()))
    return model


def talk_patch() -> Any:
    """InfiniteTalk's audio layers, for a stand-in Wan."""
    from comfy_extras.nodes_model_patch import MultiTalkModelPatch

    patch = MultiTalkModelPatch(
        in_dim=WAN["dim"], intermediate_dim=8, num_layers=2, operations=comfy.ops.manual_cast
    )
    randomise(patch)
    return ModelPatcher(patch, get_torch_device(), torch.device("cpu"))
