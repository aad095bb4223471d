"""Tiny random Wans, driven through the pack's nodes and the host's samplers."""

import inspect
from functools import cache

import comfy.samplers
import torch
from comfy.ldm.wan.vae import WanVAE
from comfy.patcher_extension import WrappersMP
from comfy.sd import VAE
from comfy_extras import nodes_custom_sampler as custom
from comfy_extras import nodes_wan
from comfy_extras.nodes_context_windows import ContextWindowsManualNode
from nodes import ConditioningSetTimestepRange, ConditioningZeroOut

from motion_guidance.harness import sampling
from motion_guidance.harness.random_wan import random_wan
from motion_guidance.nodes.boxes.box_prior import BoxPrior
from motion_guidance.nodes.boxes.syntax_attention_guidance import SyntaxAttentionGuidance
from motion_guidance.nodes.motion.motion_amount import MotionAmount
from motion_guidance.nodes.motion.motion_cfg import MotionCFG
from motion_guidance.nodes.motion.motion_cfg_guider import MotionCFGGuider
from motion_guidance.nodes.motion.perturbed_conditioning import PerturbedConditioning
from motion_guidance.nodes.motion.piecewise_schedule import PiecewiseSchedule
from motion_guidance.nodes.words.motion_token_extract import MotionTokenExtract

PROMPT = "a dog runs and a cat jumps"
# Two latent frames on a grid of 3 x 4 tokens.
SHAPE = (1, 16, 2, 6, 8)
SEED = 7
METHODS = ("bias", "gradient", "paper")
LAYOUT = "dog: 0 0 0.5 0.6\ncat: 0.5 0.4 0.5 0.6"


@cache
def wan(variant="t2v"):
    return random_wan(variant, num_layers=2)


@cache
@torch.inference_mode()
def marked(clip, text=PROMPT, **inputs):
    return MotionTokenExtract.execute(clip, text, **inputs).args[0]


@cache
@torch.inference_mode()
def plain(clip, text="blurry"):
    return clip.encode_from_tokens_scheduled(clip.tokenize(text))


def motion_cfg(model, noise_strength=0.5, omega=6.0, tau=0.5, variant="paper"):
    return MotionCFG.execute(model, noise_strength, omega, tau, variant).args[0]


def motion_amount(model, amount=1.0, camera="free"):
    return MotionAmount.execute(model, amount, camera).args[0]


def perturbed(conditioning, noise_strength=0.5, variation=0):
    return PerturbedConditioning.execute(conditioning, noise_strength, variation).args[0]


def guider(model, positive, negative, perturbed, cfg=3.0, tau=0.5, omega=6.0, **schedule):
    """MotionCFG Guider's two outputs."""
    schedule = PiecewiseSchedule.execute(tau, omega, **schedule).args[0]
    return MotionCFGGuider.execute(model, positive, negative, perturbed, cfg, schedule).args


def boxes(conditioning, layout=LAYOUT):
    return BoxPrior.execute(conditioning, layout, 64, 48, 1).args[0]


def box_guidance(model, method, strength=1.0, **inputs):
    return SyntaxAttentionGuidance.execute(model, method, strength, **inputs).args[0]


def ksample(model, positive, negative, latent=None, steps=4, seed=SEED, **options):
    latent = torch.zeros(SHAPE) if latent is None else latent
    return sampling.sample(model, positive, negative, latent, seed, steps, **options)


@torch.inference_mode()
def guider_sample(guider, sigmas, sampler="euler"):
    noise, sampler = custom.Noise_RandomNoise(SEED), comfy.samplers.sampler_object(sampler)
    latent = {"samples": torch.zeros(SHAPE)}
    output = custom.SamplerCustomAdvanced.execute(noise, guider, sampler, sigmas.clone(), latent)
    return output.args[0]["samples"]


def sigmas_of(model, steps, scheduler="simple"):
    return custom.BasicScheduler.execute(model, scheduler, steps, 1.0).args[0]


def start_noise(shape=SHAPE):
    return torch.randn(shape, generator=torch.Generator().manual_seed(SEED))


@torch.inference_mode()
def velocity(model, x, sigma, text):
    """The bare network's output, without the host's guider."""
    return model.model.diffusion_model(x, 1000 * sigma.expand(len(x)), text, transformer_options={})


def rows_of(clip, word, text=PROMPT):
    """The rows of a word that occurs once, found by its tokens alone."""

    def ids(text):
        row = [token for token, *_ in clip.tokenize(text)["umt5xxl"][0]]
        return row[: row.index(1)]

    whole, pieces = ids(text), ids(word)
    (start,) = (i for i in range(len(whole)) if whole[i : i + len(pieces)] == pieces)
    return list(range(start, start + len(pieces)))


def watched(model):
    """A clone of `model`, and a list that gets (sigma, texts) for each call of its network."""
    calls = []

    def note(executor, x, timestep, context, *args, **kwargs):
        calls.append((float(timestep[0]) / 1000, context.clone()))
        return executor(x, timestep, context, *args, **kwargs)

    model = model.clone()
    model.add_wrapper(WrappersMP.DIFFUSION_MODEL, note)
    return model, calls


def reports(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "motion_guidance"]


def batch_sizes(calls):
    return [len(texts) for _, texts in calls]


def distance(a, b):
    return float((a - b).norm() / b.norm())


@cache
def vae():
    """Wan's real VAE, narrow and with random weights."""
    network = WanVAE(dim=4, z_dim=16, temperal_downsample=[False, True, True])
    generator = torch.Generator().manual_seed(0)
    weights = {name: torch.zeros_like(value) for name, value in network.state_dict().items()}
    for name, value in weights.items():
        if name.endswith("gamma"):
            value.fill_(1)
        elif name.endswith("weight"):
            torch.nn.init.kaiming_normal_(value, nonlinearity="linear", generator=generator)
    return VAE(weights)


@torch.inference_mode()
def with_picture(variant, positive, negative, length=5):
    """(positive, negative, latent) from the host's node that gives this variant its picture."""
    picture = torch.rand(1, 48, 64, 3, generator=torch.Generator().manual_seed(0))
    inputs = (positive, negative, vae(), 64, 48, length, 1)
    if variant == "vace":
        output = nodes_wan.WanVaceToVideo.execute(*inputs, 1.0, reference_image=picture)
    elif variant == "reference":
        output = nodes_wan.Wan22FunControlToVideo.execute(*inputs, ref_image=picture)
    else:
        output = nodes_wan.WanImageToVideo.execute(*inputs, start_image=picture)
    return *output.args[:2], output.args[2]["samples"]


def in_range(conditioning, start, end):
    return ConditioningSetTimestepRange().set_range(conditioning, start, end)[0]


def windowed(model, length=3, schedule="standard_static", dim=2, overlap=1, **more):
    if "freenoise" in inspect.signature(ContextWindowsManualNode.execute).parameters:
        more = {"freenoise": False, **more}
    return ContextWindowsManualNode.execute(
        model, length, overlap, schedule, 1, True, "flat", dim, **more
    )[0]


def zeroed(conditioning):
    return ConditioningZeroOut().zero_out(conditioning)[0]


def two_stages(first, second, positive, negative, switch, steps=8, **options):
    """Wan 2.2's pair of KSampler (Advanced) nodes."""
    options |= {"steps": steps}
    middle = ksample(first, positive, negative, last_step=switch, **options)
    silence = torch.zeros_like(middle)
    return ksample(second, positive, negative, middle, noise=silence, start_step=switch, **options)
