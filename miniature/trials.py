"""Sample and score scenes in this process, with the host's own nodes and sampler."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import comfy.sd
import torch
import torch.nn.functional as F
from comfy_extras.nodes_wan import WanFirstLastFrameToVideo, WanImageToVideo

from ..harness.sampling import sample, shifted
from ..host.scoped import replaced
from ..host.text.encoding import encode
from ..host.text.marked_prompt import Conditioning
from ..host.text.word_choice import WordChoice
from .metrics import mean_and_error, measure
from .models import MODELS, Miniature, Start
from .scene import Scene
from .scenes import scene
from .text_encoder import load_clip
from .vae import StandInVAE, model_scale, video_of

Scores = dict[str, float]
FUSED_ATTENTION = F.scaled_dot_product_attention
shared_clip = cache(load_clip)


@dataclass(frozen=True)
class Run:
    """What KSampler is given for one scene. A method under test replaces some of it."""

    scene: Scene
    model: Any
    positive: Conditioning
    negative: Conditioning
    latent: torch.Tensor
    steps: int
    cfg: float
    is_fast: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)
    """Further arguments of `harness.sampling.sample`."""

    def sample(self) -> torch.Tensor:
        """The clips [clip, 16, frame, y, x], in the model's scale."""
        given = (self.model, self.positive, self.negative, self.latent, self.scene.seed)
        with ExitStack() as stack:
            if self.is_fast:
                stack.enter_context(replaced(F, scaled_dot_product_attention=plain_attention))
            return model_scale(sample(*given, self.steps, self.cfg, **self.options))


def plain_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    attn_mask: torch.Tensor | None = None,
    **options: Any,
) -> torch.Tensor:
    """At this size and in bfloat16, plain products beat torch's fused CPU kernel threefold."""
    if any(options.values()) or (attn_mask is not None and attn_mask.dtype == torch.bool):
        return FUSED_ATTENTION(q, k, v, attn_mask, **options)
    logits = (q * q.shape[-1] ** -0.5) @ k.mT
    return torch.softmax(logits if attn_mask is None else logits + attn_mask, -1).to(v.dtype) @ v


@cache
def load(miniature: Miniature, fast: bool = False) -> Any:
    model = shifted(comfy.sd.load_diffusion_model(str(miniature.path)), miniature.shift)
    model.set_model_compute_dtype(torch.bfloat16 if fast else torch.float32)
    return model


@lru_cache(512)
@torch.inference_mode()
def encoded(prompt: str) -> Conditioning:
    """As Motion Token Extract gives it. The empty prompt is CLIP Text Encode's."""
    clip = shared_clip()
    if prompt:
        return encode(clip, prompt, WordChoice())
    return list(clip.encode_from_tokens_scheduled(clip.tokenize("")))


def prepare(
    model: str,
    drawn: Scene,
    start: Start = "text",
    clips: int = 2,
    fast: bool = False,
) -> Run:
    """A plain run of one of `MODELS`. `fast` halves the time on a CPU that has bfloat16."""
    miniature = MODELS[model]
    given = {"vae": StandInVAE(drawn.world), "batch_size": clips, **drawn.world.video}
    if start != "text":
        given["start_image"] = video_of(drawn.picture())
    if start == "ends":
        given["end_image"] = video_of(drawn.picture(-1))
    node = WanFirstLastFrameToVideo if start == "ends" else WanImageToVideo
    positive, negative, latent = node.execute(encoded(drawn.prompt), encoded(""), **given).args
    prepared = (load(miniature, fast), positive, negative, latent["samples"])
    return Run(drawn, *prepared, miniature.steps, miniature.cfg, fast)


def trial(
    model: str,
    kind: str,
    seeds: Iterable[int],
    method: Callable[[Run], Run] = lambda run: run,
    start: Start = "text",
    clips: int = 2,
    fast: bool = False,
) -> list[Scores]:
    """The scores of every clip, with one scene of that kind for each seed."""
    scores = []
    for seed in seeds:
        drawn = scene(kind, seed, MODELS[model].world)
        latents = method(prepare(model, drawn, start, clips, fast)).sample()
        scores += [measure(latent, drawn, start != "text") for latent in latents]
    return scores


def summary(scores: Sequence[Scores], names: Sequence[str] = ()) -> str:
    """Means and standard errors on one line: of the named scores, or of all that apply."""
    means = {name: mean_and_error([each[name] for each in scores]) for name in names or scores[0]}
    return ", ".join(
        f"{name} {mean:.3f} ± {error:.3f}" for name, (mean, error) in means.items() if error >= 0
    )
