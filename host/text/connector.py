"""LTX-2's connector, where the text encoder runs it. It mixes words, so noise must come first."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ..compat import host


@dataclass(frozen=True, eq=False)
class Connector:
    """The connector and its input, so that it can be run again on a perturbed prompt."""

    halves: tuple[torch.nn.Module, ...]
    """For video and for audio. The host's layers fetch their weights from wherever they are."""
    source: Tensor
    """The embedding that went in."""

    def __call__(self, embedding: Tensor) -> Tensor:
        embedding = embedding.to(host.get_torch_device(), self.source.dtype)
        return torch.cat([half(embedding)[0] for half in self.halves], dim=-1)


@contextmanager
def connectors_run_by(clip: Any) -> Iterator[list[Connector]]:
    """One for each encoding in the `with` block; none if the diffusion model has the connector."""
    found: list[Connector] = []
    encoder = clip.cond_stage_model
    if not getattr(encoder, "compat_mode", False):
        yield found
        return
    halves = encoder.video_embeddings_connector, encoder.audio_embeddings_connector
    with halves[0].register_forward_pre_hook(
        lambda _, args: found.append(Connector(halves, args[0].to("cpu", copy=True)))
    ):
        yield found
