"""What can go wrong on a device only: tensors left behind, its kernels, and offloaded weights."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache, partial
from typing import Any

import comfy.model_management as manager
import torch
import torch.nn.functional as F
from comfy.ldm.modules import attention
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ...guidance.key_bias import KeyBias
from ...harness import random_wan
from ...harness.random_families import TEXT_WIDTH, TINY, random_model
from ...host.attention.intercept import OVERRIDE, TextAttention
from ...host.attention.joint_bias import JointBias
from ...host.attention.survey import survey
from ...host.families import family_of
from ...host.scoped import replaced
from ..guided_scene import LAYOUT, TEXT_ROWS, random_prompt
from .methods import TRIALS, Case, Trial, video_of

Check = Callable[[], str]
"""Returns what it found, or raises."""
CPU = torch.device("cpu")
# What `--small` keeps: joint attention, and audio in the latent. Wan gets every method.
FEW = {
    "MiniMax H3": ("more motion", "dragged picture", "events"),
    "HunyuanVideo 1.5": ("gradient",),
    "LTX-2": ("locked camera", "dragged picture"),
}
MASKED = ("LTX-Video", "Mochi")
# These take a start picture by the noise mask.
FROM_PICTURE = ("Wan", "LTX-Video", "LTX-2", "MiniMax H3")
FUSED = (SDPBackend.FLASH_ATTENTION, SDPBackend.CUDNN_ATTENTION, SDPBackend.EFFICIENT_ATTENTION)


@cache
@torch.inference_mode()
def case_of(name: str, dtype: torch.dtype = torch.float32, where: str = "device") -> Case:
    """Each `where` gets a model of its own, since the host moves a model's weights."""
    if name == "Wan":
        weights = random_wan.random_weights(num_layers=2)
        model = random_wan.load(weights, {"dtype": dtype}, num_layers=2)
        case = Case(model, torch.zeros(1, 16, 3, 6, 8), random_wan.TINY["text_dim"], {})
    else:
        mask = {"attention_mask": (torch.arange(TEXT_ROWS) < 40).long()[None]}
        extras = TINY[name].extras | (mask if name in MASKED else {})
        case = Case(random_model(name, dtype), TINY[name].latent(), TEXT_WIDTH, extras)
    if where == "cpu":
        case.model.load_device = CPU
        options = case.model.model_options["transformer_options"]
        options[OVERRIDE] = lambda _, *args, **kwargs: attention.attention_pytorch(*args, **kwargs)
    return case


def within(limit: float, actual: Tensor, expected: Tensor) -> str:
    error = float((actual.cpu().float() - expected).norm() / expected.norm())
    if not error < limit:
        raise AssertionError(f"off by {error:.2g}, where {limit:g} is allowed")
    return f"off by {error:.1g}"


@cache
def effect(trial: Trial, *case: Any) -> Tensor:
    """What the method changes in one step with CFG."""
    guided, stock = (trial.run(case_of(*case), 1, 3.0, each) for each in (True, False))
    return guided - stock


def as_on_cpu(trial: Trial, name: str, dtype: torch.dtype = torch.float32) -> str:
    limit = 0.05 if dtype == torch.float32 else 0.5
    return within(limit, effect(trial, name, dtype), effect(trial, name, torch.float32, "cpu"))


def offloaded(trial: Trial, dtype: torch.dtype) -> str:
    """The host streams every weight through buffers that it reuses."""
    expected = effect(trial, "Wan", dtype)
    with replaced(manager, vram_state=manager.VRAMState.NO_VRAM):
        return within(0.05, effect(trial, "Wan", dtype, "offloaded"), expected)


def carried_between_steps() -> str:
    """A gradient's move is read off the sampler's latents, which one step does not show."""
    device, cpu = (
        TRIALS["gradient"].run(case_of("Wan", torch.float32, where), 3, 1.0)
        for where in ("device", "cpu")
    )
    return within(0.01, device, cpu)


@torch.inference_mode()
def maps_as_on_cpu(name: str) -> str:
    def maps(case: Case) -> Tensor:
        positive, _ = random_prompt(case.text_width, **case.extras)
        return survey(case.model, positive, case.latent, LAYOUT, [0.9], range(2), ()).maps

    return within(0.01, maps(case_of(name)), maps(case_of(name, where="cpu")))


@torch.inference_mode()
def joint_bias_in(kernel: SDPBackend | None, dtype: torch.dtype, tokens: int) -> str:
    """One of torch's kernels, or with None the host's choice, against plain biased attention."""

    def only_torchs(q: Tensor, k: Tensor, v: Tensor, *_: Any, **__: Any) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)

    device, random = manager.get_torch_device(), torch.Generator().manual_seed(0)
    q, k, v = qkv = torch.randn(3, 1, 4, tokens, 128, generator=random).to(dtype)
    keys, values = torch.arange(4), torch.rand(tokens, 4, generator=random) * 16 - 12
    mask = F.pad(values, (0, tokens - 4))
    expected = F.scaled_dot_product_attention(q.float(), k.float(), v.float(), mask)
    bias = KeyBias(keys.to(device), torch.eye(4).to(device), values.to(device), tokens // 2)
    backend, joint = only_torchs if kernel else attention.optimized_attention, JointBias()
    block: Any = None
    q, k, v = qkv.to(device)
    call = TextAttention(block, range(1), q, k, v, None, backend, None, {})
    with sdpa_kernel(kernel) if kernel else nullcontext():
        try:
            call.as_stock()
        except RuntimeError:
            return "this device lacks the kernel"
        output = joint.attend(call, {range(1): bias})
    # Sage's own error is a few hundredths.
    found = within(0.02 if kernel else 0.1, output, expected.transpose(1, 2).flatten(2))
    return f"{found}, {'in one call' if joint.trusts_kernel else 'with a second call'}"


def applies(trial: Trial, name: str) -> bool:
    case = case_of(name)
    if trial.from_picture:
        return name in FROM_PICTURE
    if trial.takes_gradients and family_of(case.model.model).no_gradient:
        return False
    # A U-Net's latent is one frame, which has no time to move or to order anything in.
    return video_of(case.latent).ndim == 5 or trial.says in ("steps guided", "moved the latent")


def checks(small: bool) -> Iterator[tuple[str, Check]]:
    families = [name for name in (FEW if small else TINY) if TINY[name].is_in_host]
    for name in ("Wan", *families):
        for method in FEW.get(name, TRIALS) if small else TRIALS:
            if applies(TRIALS[method], name):
                yield f"{name}, {method}", partial(as_on_cpu, TRIALS[method], name)
        yield f"{name}, Attention Maps", partial(maps_as_on_cpu, name)
    yield "Wan, gradient over three steps", carried_between_steps
    for dtype in (torch.bfloat16,) if small else (torch.float32, torch.float8_e4m3fn):
        yield f"Wan offloaded in {dtype}, gradient", partial(offloaded, TRIALS["gradient"], dtype)
    for dtype in (torch.float16, torch.bfloat16):
        for name in () if small else ("Wan", "HunyuanVideo 1.5"):
            yield (
                f"{name} in {dtype}, gradient",
                partial(as_on_cpu, TRIALS["gradient"], name, dtype),
            )
        for kernel in (None, *FUSED) if manager.get_torch_device().type == "cuda" else (None,):
            check = partial(joint_bias_in, kernel, dtype, 100 if small else 2500)
            yield (
                f"Joint bias in {dtype}, {kernel.name if kernel else 'as the host attends'}",
                check,
            )
