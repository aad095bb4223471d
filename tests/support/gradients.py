"""What the tests of the gradient pass share."""

import torch

from motion_guidance.benchmarks.guided_scene import LAYOUT, in_sampler, random_prompt
from motion_guidance.benchmarks.straightforward import StraightforwardPass
from motion_guidance.guidance.losses import box_loss
from motion_guidance.harness import random_wan
from motion_guidance.harness.sampling import sample
from motion_guidance.host.attention.map_pass import MapPass
from motion_guidance.host.families import family_of
from motion_guidance.host.methods.box_guidance import BoxGuidance, prompts_of, with_box_guidance

SHAPE = (1, 16, 2, 8, 8)
served = torch.inference_mode()(random_wan.load)


class Probe:
    """One pass on the sampler's noise."""

    def __init__(self, run, kind, depths, off_device):
        (self.prompt,) = prompts_of(BoxGuidance("gradient", layout=LAYOUT), run)
        self.map_pass = kind(family_of(run.model), self.prompt, depths, off_device)
        self.x = run.noise
        self.at = (torch.full((len(self.x),), 0.9), run.guider.model_options)

    def loss_of(self, maps):
        return box_loss(maps, self.prompt.regions)

    def maps(self, offset=0):
        return self.map_pass.maps(self.x + offset, *self.at)

    def gradient(self):
        return self.map_pass.gradient(self.x, *self.at, self.loss_of)[1]


def probed(
    model, work, shape=SHAPE, extras=None, kind=MapPass, depths=(1, 2), off_device=False, mask=None
):
    def inside(run):
        return work(Probe(run, kind, depths, off_device))

    return in_sampler(
        model, random_prompt(**extras or {}), torch.zeros(shape), inside, noise_mask=mask
    )


def reference(weights, work, sizes=None, **options):
    """The straightforward version, on an fp32 copy of the weights."""
    model = random_wan.load({name: w.float() for name, w in weights.items()}, **sizes or {})
    return probed(model, work, kind=StraightforwardPass, **options)


def error(actual, expected):
    return float((actual - expected).norm() / expected.norm())


def guided(model, method):
    return with_box_guidance(model, BoxGuidance(method, layout=LAYOUT), lambda _: None)


def sampled(model, steps=3, latent=None, **options):
    latent = torch.zeros(SHAPE) if latent is None else latent
    return sample(model, *random_prompt(), latent, steps=steps, **options)
