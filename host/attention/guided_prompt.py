"""A sampler's positive cond with its words and boxes laid onto the model's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ...guidance.events import Action
from ...guidance.losses import Region
from ...guidance.maps import fold_padding, word_selector
from ...guidance.token_grid import TokenGrid
from ...layout.model import Layout
from ...layout.regions import actions, regions, timed_words, tracks_by_word
from ...prompt.reading import Word
from ..families.family import Family
from ..sampling.run import is_active
from ..text.marked_prompt import Cond, MarkedPrompt


@dataclass(frozen=True)
class GuidedPrompt:
    """What the bias and the losses need of one prompt."""

    cond: Cond
    layout: Layout
    grid: TokenGrid
    words: tuple[Word, ...]
    """The words that have maps. Regions, pairs and actions hold indices into it."""
    selector: Tensor
    padding_bias: Tensor
    regions: tuple[Region, ...]
    """Nouns and verbs, which the box loss acts on."""
    phrase_regions: tuple[Region, ...]
    """Those and the rest of each noun phrase, which the bias acts on."""
    pairs: tuple[tuple[int, int], ...]
    actions: tuple[Action, ...]
    """Those that take only a part of the clip."""

    def is_active(self, timestep: Tensor) -> bool:
        return is_active(self.cond, float(timestep[0]))


def guided_prompt(
    family: Family,
    cond: Cond,
    mark: MarkedPrompt,
    layout: Layout,
    latent: Tensor,
    more_words: Sequence[Word] = (),
    in_order: bool = False,
) -> GuidedPrompt:
    """The words that have boxes get maps, and so do `more_words` and actions `in_order`."""
    reading, grid = mark.reading, family.grid(latent.shape, cond)
    timed = timed_words(reading, family.seconds(grid, cond)) if in_order and grid.frames > 1 else {}
    if "area" in cond and (layout or more_words or timed):
        raise ValueError(
            "The positive has an area (Conditioning Set Area), which crops the frame that the "
            "boxes refer to. Remove it, or use Conditioning Set Mask."
        )
    core, phrases = (tracks_by_word(layout, reading, whole) for whole in (False, True))
    mark.require_tokens(core)
    candidates = {*phrases, *more_words, *timed}
    words = tuple(sorted(word for word in candidates if mark.token_indices.get(word)))
    index = {word: place for place, word in enumerate(words)}

    text = cond["model_conds"]["c_crossattn"].cond
    padding_bias = fold_padding(text) if family.folds_padding else torch.zeros(text.shape[1])
    selector = word_selector([mark.token_indices[word] for word in words], len(padding_bias))
    return GuidedPrompt(
        cond=cond,
        layout=layout,
        grid=grid,
        words=words,
        selector=selector.to(latent.device),
        padding_bias=padding_bias.to(latent.device),
        regions=regions(core, words, grid, latent.device),
        phrase_regions=regions(phrases, words, grid, latent.device),
        pairs=tuple((index[n], index[v]) for n, v in reading.pairs if n in index and v in index),
        actions=actions(timed, words),
    )
