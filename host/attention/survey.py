"""Attention maps of a finished clip, from forward passes of our own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from ...layout.model import Layout
from ...media.attention_sheet import Survey
from ...prompt.reading import Word
from ..compat import host
from ..families import family_of
from ..text.marked_prompt import Conditioning, marks_of
from .guided_prompt import guided_prompt
from .map_pass import MapPass


def survey(
    model: Any,
    conditioning: Conditioning,
    latent: Tensor,
    layout: Layout,
    levels: Sequence[float],
    depths: range,
    words: Sequence[Word],
) -> Survey:
    """Noise the first clip of `latent` to each level. The host's guider loads and prepares."""
    if len(conditioning) != 1:
        raise ValueError(
            "Attention Maps shows one prompt at a time. Connect the conditioning from before "
            "Conditioning Combine."
        )
    latent = latent[:1]
    noise = host.prepare_noise(latent, seed=0)
    progress = host.ProgressBar(len(levels))
    surveys: list[Survey] = []

    def look(sampled: Any, x: Tensor, *_: Any, extra_args: dict[str, Any], **__: Any) -> Tensor:
        network, (cond,) = guider.inner_model, guider.conds["positive"]
        (mark,) = filter(None, marks_of([cond], "Attention Maps' conditioning"))
        untimed = {key: value for key, value in cond.items() if not key.startswith("timestep_")}
        family = family_of(network)
        family.check_patches(extra_args["model_options"])
        prompt = guided_prompt(family, untimed, mark, layout, x, words)
        maps = []
        for level in family.sigma_at(x.new_tensor(levels)).split(1):
            noisy = network.model_sampling.noise_scaling(level, sampled.noise, sampled.latent_image)
            taken = MapPass(family, prompt, depths).maps(noisy, level, extra_args["model_options"])
            maps.append(taken[:, 0].cpu())
            progress.update(1)
        regions = tuple(replace(region, masks=region.masks.cpu()) for region in prompt.regions)
        surveys.append(Survey(prompt.grid, prompt.words, regions, depths, torch.stack(maps)))
        return x

    model = model.clone()
    # Guidance on the model wire would wait for steps that never come.
    model.wrappers.pop(host.SAMPLER_SAMPLE, None)
    guider = host.CFGGuider(model)
    guider.inner_set_conds({"positive": conditioning})
    guider.sample(noise, latent, host.KSAMPLER(look), torch.tensor([max(levels), 0.0]), seed=0)
    return surveys[0]
