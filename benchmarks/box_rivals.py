"""What people use today to move a thing in a picture, and to put actions in order.

Both are written from their authors' descriptions, and are given what their users must supply:
Time-to-Move gets each subject's true mask, and Prompt Relay the true segments.
"""

from dataclasses import replace
from typing import Any

import torch
from comfy.samplers import calculate_sigmas
from torch import Tensor

from ..guidance.drag import carried, with_rim
from ..guidance.matte import blurred
from ..host.attention.intercept import OVERRIDE
from ..host.text.marked_prompt import marks_in
from ..miniature.planes import coverage
from ..miniature.scene import Scene
from ..miniature.trials import Run
from ..miniature.vae import vae_scale
from ..miniature.world import VERBS

HOLE_SPREAD = 1.5


def true_masks(scene: Scene) -> dict[str, Tensor]:
    """Each subject's cells [1, 1, y, x] in the start picture."""
    size = scene.world.height, scene.world.width
    return {
        disc.noun: torch.from_numpy(coverage(disc.path[:1], disc.radius[:1], *size)).float()[None]
        for disc in scene.discs
    }


def cut_and_drag(scene: Scene) -> tuple[Tensor, Tensor]:
    """A clip of cut-outs that slide over the inpainted picture, and the cells that they cover."""
    picture, masks = scene.picture()[None, :, 0], true_masks(scene)
    bare = 1 - with_rim(torch.stack([masks[track.name] for track in scene.layout]).amax(0)).round()
    inpainted = blurred(bare * picture, HOLE_SPREAD) / blurred(bare, HOLE_SPREAD)
    clip = inpainted.lerp(picture, bare)[:, :, None]
    covered = torch.zeros_like(clip[:, :1])
    for track in scene.layout:
        boxes = torch.tensor([track.at(time) for time in scene.world.times.tolist()])
        content, mask = (
            carried(values, boxes[0], boxes, picture.shape[-2:])
            for values in (picture, masks[track.name].ceil())
        )
        clip, covered = clip + mask * (content - clip), covered.maximum(mask)
    return clip, covered.round()


def time_to_move(run: Run, weak: float, strong: float) -> Run:
    """Start from the noised clip at one share of the steps, and hold the cut-outs until another."""
    clip, covered = cut_and_drag(run.scene)
    model = run.model.clone()
    sigmas = calculate_sigmas(model.get_model_object("model_sampling"), "simple", run.steps)
    last = sigmas[round(strong * run.steps)]
    model.set_model_denoise_mask_function(
        lambda sigma, mask, **_: mask if sigma[0] > last else torch.ones_like(mask)
    )
    return replace(
        run,
        model=model,
        latent=vae_scale(clip).expand_as(run.latent),
        options={"start_step": round(weak * run.steps), "noise_mask": 1 - covered},
    )


def prompt_relay(run: Run, flat: float, spread: float) -> Run:
    """In every step, lower each verb's logits by a Gaussian penalty on its distance in time.

    There is none in the middle `flat` share of its segment. `spread` is in latent frames.
    """
    (mark,) = filter(None, marks_in(run.positive, "The scene's prompt"))
    world, text = run.scene.world, run.positive[0][0]
    frames = torch.arange(world.frames) + 0.5
    penalty = torch.zeros(world.frames, text.shape[1])
    for verb, start, end in run.scene.segments:
        word = next(word for word in mark.token_indices if word.text == VERBS[verb].present)
        middle, half = world.frames * (start + end) / 2, world.frames * (end - start) / 2
        beyond = ((frames - middle).abs() - flat * half).clamp(min=0)
        penalty[:, mark.token_indices[word]] = (beyond / spread).square()[:, None] / 2

    def masked(attention: Any, q: Tensor, k: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if k.shape[1] == text.shape[1]:
            branches = torch.tensor(kwargs["transformer_options"]["cond_or_uncond"])
            is_positive = (branches == 0).repeat_interleave(len(q) // len(branches))
            mask = -penalty.repeat_interleave(q.shape[1] // world.frames, 0)
            kwargs["mask"] = (is_positive[:, None, None, None] * mask).to(q)
        return torch.as_tensor(attention(q, k, *args, **kwargs))

    model = run.model.clone()
    model.model_options["transformer_options"][OVERRIDE] = masked
    return replace(run, model=model)
