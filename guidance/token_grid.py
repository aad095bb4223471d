"""The places of a video's tokens in an attention layer."""

import math
from dataclasses import dataclass

import torch.nn.functional as F
from torch import Tensor


@dataclass(frozen=True)
class TokenGrid:
    """Where the video's tokens are in an attention layer's queries. They run frame, y, x."""

    frames: int
    height: float
    width: float
    """Fractional where an odd latent is padded to whole patches."""
    frame_stride: int
    """Video frames to one of the grid's, after the first."""
    tokens_before: int = 0
    text_start: int | None = None
    """In joint attention, the key that is the prompt's first token. None in cross-attention."""
    tokens: int | None = None
    """The length of the whole sequence, where the places in it depend on that."""
    uneven_spans: tuple[int, ...] | None = None
    """Video frames to each of the grid's, where `frame_stride` does not describe them."""

    @property
    def spans(self) -> tuple[int, ...]:
        return self.uneven_spans or (1, *[self.frame_stride] * (self.frames - 1))

    def check(self, batch: int, tokens: int) -> None:
        """Raises RuntimeError unless a layer's queries, for one cond, are laid out as expected."""
        if self.tokens not in (None, tokens):
            raise RuntimeError(
                f"An attention layer has {tokens} tokens instead of {self.tokens}, so the "
                "boxes cannot be placed. Remove nodes that add or merge tokens, and keep the "
                "negative prompt short enough to be padded to the positive's length."
            )

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.frames, math.ceil(self.height), math.ceil(self.width)

    def unflatten(self, values: Tensor) -> Tensor:
        """[..., token] as [..., frame, y, x], without the tokens of references."""
        video = values.narrow(-1, self.tokens_before, math.prod(self.shape))
        return video.unflatten(-1, self.shape)

    def flatten(self, values: Tensor, tokens: int) -> Tensor:
        """The inverse of `unflatten`, with 0 for the tokens of references."""
        after = tokens - self.tokens_before - math.prod(self.shape)
        if after < 0:
            raise RuntimeError(
                "The model sees only a part of the clip at a time, so the boxes cannot be placed. "
                "Remove nodes that sample in tiles, or use Motion Amount alone."
            )
        return F.pad(values.flatten(-3), (self.tokens_before, after))
