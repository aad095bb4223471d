"""Other ways to get more motion, each written from its authors' description.

Each takes its settings and then a run of a miniature, and gives the changed run.
"""

from dataclasses import replace
from typing import Any

import torch
from comfy.patcher_extension import WrappersMP
from comfy_extras import nodes_custom_sampler
from comfy_extras.nodes_rope import ScaleROPE
from torch import Tensor
from torch.nn.functional import interpolate

from ..miniature.trials import Run

PICTURE = "concat_latent_image"
MASK_CHANNELS = 4
EARLY_SHARE = 0.2
"""The part of a run in which a rival acts. In 4 steps, that is the first."""


def last_early_sigma(run: Run) -> float:
    return float(run.model.get_model_object("model_sampling").percent_to_sigma(EARLY_SHARE))


def early_cfg(times: float, run: Run) -> Run:
    """The run's own cfg, multiplied early on."""
    override = nodes_custom_sampler.CFGOverride.execute(run.model, times * run.cfg, 0, EARLY_SHARE)
    return replace(run, model=override.args[0])


def scale_rope(scale: float, run: Run) -> Run:
    """ComfyUI's ScaleROPE, with the frames further apart in time."""
    return replace(run, model=ScaleROPE.execute(run.model, 1, 0, 1, 0, scale, 0).args[0])


def painter(amplitude: float, run: Run) -> Run:
    """PainterI2V: the grey frames' centred difference from the picture is scaled."""
    latent = run.positive[0][1][PICTURE].clone()
    difference = latent[:, :, 1:] - latent[:, :, :1]
    latent[:, :, 1:] += (amplitude - 1) * (difference - difference.mean((1, 3, 4), keepdim=True))
    positive, negative = (
        [[text, {**extras, PICTURE: latent}] for text, extras in conditioning]
        for conditioning in (run.positive, run.negative)
    )
    return replace(run, positive=positive, negative=negative)


def dymos(bias: float, run: Run) -> Run:
    """DyMoS: early on, the later frames' logits towards the first frame are lowered."""
    frames, tokens = run.latent.shape[2], run.latent[0, 0].numel() // 4
    mask, last = torch.zeros(tokens, tokens), last_early_sigma(run)
    mask[tokens // frames :, : tokens // frames] = -bias

    def attention(backend: Any, q: Tensor, k: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if k.shape[1] == tokens and kwargs["transformer_options"]["sigmas"][0] > last:
            kwargs["mask"] = mask.to(q)
        return backend(q, k, *args, **kwargs)

    model = run.model.clone()
    model.model_options["transformer_options"]["optimized_attention_override"] = attention
    return replace(run, model=model)


def low_pass(factor: float, run: Run) -> Run:
    """Adaptive Low-pass Guidance: the picture is blurred early on, here without its third pass."""
    last = last_early_sigma(run)

    def blurring(executor: Any, x: Tensor, sigma: Tensor, concat: Tensor, *a: Any, **k: Any) -> Any:
        if sigma[0] > last:
            concat = concat.clone()
            picture = concat[:, MASK_CHANNELS:, 0]
            small = interpolate(picture.float(), None, 1 / factor, "bilinear", antialias=True)
            picture.copy_(interpolate(small, picture.shape[-2:], mode="bilinear"))
        return executor(x, sigma, concat, *a, **k)

    model = run.model.clone()
    model.add_wrapper(WrappersMP.APPLY_MODEL, blurring)
    return replace(run, model=model)
